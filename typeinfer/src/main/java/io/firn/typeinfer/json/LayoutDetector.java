package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.ByteSearch;
import io.firn.core.LoadOptions;
import java.io.IOException;
import java.util.Optional;

/** Chooses a {@link JsonLayout} from the options and the first bytes of an input. */
final class LayoutDetector {
  private static final String AWS_EVENTS = "Records";
  private static final String GEO_FEATURES = "features";

  private LayoutDetector() {}

  /**
   * Decides the layout.
   *
   * @param lineDelimited whether the input's name or media type says that each line is a record
   */
  static JsonLayout detect(
      LoadOptions options, boolean lineDelimited, SliceParser parser, byte[] text) {
    if (options.recordPath().isPresent()) {
      return new JsonLayout.Envelope(options.recordPath().get(), true);
    }
    if (options.stripOuterArray().isPresent() || options.format().isPresent()) {
      return options.stripOuterArray().orElse(false)
          ? new JsonLayout.Elements()
          : new JsonLayout.Values();
    }
    int end = text.length;
    int start = afterRemarks(text);
    if (start < end && text[start] == '[') {
      return holdsRecords(parser, text, start, end, lineDelimited)
          ? new JsonLayout.Elements()
          : new JsonLayout.Values();
    }
    return start == end || !mayNameEnvelope(text)
        ? new JsonLayout.Values()
        : knownEnvelope(parser, text, start, end).orElseGet(JsonLayout.Values::new);
  }

  /** Searching is much quicker than parsing, which counts where the input is one record. */
  private static boolean mayNameEnvelope(byte[] head) {
    String text = new String(head, ISO_8859_1);
    return text.contains(AWS_EVENTS) || text.contains(GEO_FEATURES) || text.contains("\\u00");
  }

  /** Comment lines and a Markdown fence are rejects, which say nothing of what follows them. */
  private static int afterRemarks(byte[] text) {
    int at = ByteSearch.skipWhitespace(text, 0, text.length);
    while (at < text.length && "/#`".indexOf(text[at]) >= 0) {
      while (at < text.length && text[at] != '\n') {
        at++;
      }
      at = ByteSearch.skipWhitespace(text, at, text.length);
    }
    return at;
  }

  /**
   * {@code [1,2]} followed by more is a row itself. Arrays of objects, however many, are batches.
   */
  private static boolean holdsRecords(
      SliceParser parser, byte[] text, int start, int end, boolean lineDelimited) {
    try {
      parser.startValue(text, start, end);
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT || token == JsonToken.END_ARRAY) {
        return true;
      }
      for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
        parser.skipChildren();
      }
      return !lineDelimited && ByteSearch.skipWhitespace(text, parser.position(), end) == end;
    } catch (IOException longOrBroken) {
      // A log line such as "[INFO] started" is no array, and one that closes on its line shows it.
      return !lineDelimited
          && ByteSearch.skipWhitespace(
                  text, Boundaries.endOfBadRecord(text, start, end, false), end)
              == end;
    }
  }

  /** Whether the document at {@code start} is one that the envelope applies to. */
  static boolean opens(
      JsonLayout.Envelope envelope, SliceParser parser, byte[] text, int start, int end) {
    return envelope.required()
        || knownEnvelope(parser, text, start, end).equals(Optional.of(envelope));
  }

  /**
   * Recognises a CloudTrail log or a GeoJSON collection, reading no further than its first record.
   */
  private static Optional<JsonLayout> knownEnvelope(
      SliceParser parser, byte[] text, int start, int end) {
    try {
      if (parser.startValue(text, start, end) != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      boolean isCollection = false;
      boolean isFirstKey = true;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
        if (isArray && (key.equals(AWS_EVENTS) || key.equals(GEO_FEATURES))) {
          boolean recognised =
              key.equals(GEO_FEATURES)
                  ? isCollection || firstElementHas(parser, "geometry")
                  : isFirstKey && isAwsEvents(parser);
          return recognised ? Optional.of(new JsonLayout.Envelope(key, false)) : Optional.empty();
        }
        isCollection |= key.equals("type") && "FeatureCollection".equals(parser.getText());
        isFirstKey = false;
        parser.skipChildren();
      }
      return Optional.empty();
    } catch (IOException longOrBroken) {
      return Optional.empty();
    }
  }

  private static boolean isAwsEvents(SliceParser parser) throws IOException {
    return firstElementHas(parser, "eventVersion")
        || (parser.currentToken() == JsonToken.END_ARRAY
            && parser.nextToken() == JsonToken.END_OBJECT);
  }

  private static boolean firstElementHas(SliceParser parser, String wantedKey) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      return false;
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (key.equals(wantedKey)) {
        return true;
      }
      parser.nextToken();
      parser.skipChildren();
    }
    return false;
  }
}
