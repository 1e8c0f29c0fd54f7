package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.LoadOptions;
import java.io.IOException;
import java.util.Optional;

/** Chooses a {@link Layout} from the options and the first bytes of an input. */
final class LayoutDetector {
  /** Detection sees no further than this, so the choice does not depend on how an input is cut. */
  static final int HEAD_BYTES = 64 * 1024;

  private LayoutDetector() {}

  /**
   * Decides the layout.
   *
   * @param lineDelimited whether the input's name or media type says that each line is a record
   */
  static Layout detect(
      LoadOptions options, boolean lineDelimited, SliceParser parser, byte[] text, int length) {
    if (options.recordPath().isPresent()) {
      return new Layout.Envelope(options.recordPath().get(), true);
    }
    if (options.stripOuterArray().isPresent() || options.format().isPresent()) {
      return options.stripOuterArray().orElse(false) ? new Layout.Elements() : new Layout.Values();
    }
    int end = Math.min(length, HEAD_BYTES);
    int start = ByteSearch.skipWhitespace(text, 0, end);
    if (start == end || lineDelimited) {
      return new Layout.Values();
    }
    if (text[start] == '[') {
      return isFirstOfSeveralRows(parser, text, start, end)
          ? new Layout.Values()
          : new Layout.Elements();
    }
    return knownEnvelope(parser, text, start, end).orElseGet(Layout.Values::new);
  }

  /**
   * {@code [1,2]} followed by more is a row, while arrays of objects one after another are batches.
   */
  private static boolean isFirstOfSeveralRows(SliceParser parser, byte[] text, int start, int end) {
    try {
      parser.startValue(text, start, end);
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT || token == JsonToken.END_ARRAY) {
        return false;
      }
      for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
        parser.skipChildren();
      }
      return ByteSearch.skipWhitespace(text, parser.position(), end) < end;
    } catch (IOException longOrBroken) {
      return false;
    }
  }

  /** Recognises CloudTrail logs and GeoJSON feature collections. */
  private static Optional<Layout> knownEnvelope(
      SliceParser parser, byte[] text, int start, int end) {
    try {
      if (parser.startValue(text, start, end) != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      boolean isCollection = false;
      boolean hasFeatures = false;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (key.equals("Records") && value == JsonToken.START_ARRAY) {
          return startsWithAwsEvent(parser)
              ? Optional.of(new Layout.Envelope(key, false))
              : Optional.empty();
        }
        isCollection |= key.equals("type") && "FeatureCollection".equals(parser.getText());
        hasFeatures |= key.equals("features") && value == JsonToken.START_ARRAY;
        if (isCollection && hasFeatures) {
          return Optional.of(new Layout.Envelope("features", false));
        }
        parser.skipChildren();
      }
      return Optional.empty();
    } catch (IOException longOrBroken) {
      return Optional.empty();
    }
  }

  private static boolean startsWithAwsEvent(SliceParser parser) throws IOException {
    JsonToken first = parser.nextToken();
    if (first != JsonToken.START_OBJECT) {
      return first == JsonToken.END_ARRAY;
    }
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (key.equals("eventVersion")) {
        return true;
      }
      parser.nextToken();
      parser.skipChildren();
    }
    return false;
  }
}
