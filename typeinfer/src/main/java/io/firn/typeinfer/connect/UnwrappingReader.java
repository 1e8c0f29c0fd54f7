package io.firn.typeinfer.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonToken;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.core.SchemaOptions;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.JsonOutput;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Passes JSON records on, and of an envelope its payload. Other records cost a look at their first
 * key. For one thread.
 */
final class UnwrappingReader implements RecordReader {
  static final byte[] SCHEMA = "\"schema\"".getBytes(UTF_8);
  static final byte[] PAYLOAD = "\"payload\"".getBytes(UTF_8);

  private final LoadOptions options;
  private final Settings.Limits limits;
  private final boolean forced;
  private @Nullable Envelopes envelopes;
  private @Nullable RecordReader next;
  private @Nullable JsonOutput payload;

  /** Told only for a record that is no envelope, so that a run of envelopes stays one run. */
  private Conversion plain = Conversion.NONE;

  UnwrappingReader(LoadOptions options, Settings.Limits limits) {
    this.options = options;
    this.limits = limits;
    this.forced = options.schemas().connectEnvelope() == SchemaOptions.Unwrap.TRUE;
  }

  /** This reader, passing on to another from now on. */
  RecordReader before(RecordReader reader) {
    next = reader;
    return this;
  }

  static boolean startsWith(byte[] text, int at, byte[] start) {
    return at + start.length <= text.length
        && text[at + 1] == start[1]
        && Arrays.equals(text, at, at + start.length, start, 0, start.length);
  }

  @Override
  public void convertedBy(Conversion conversion) {
    plain = conversion;
  }

  @Override
  public void read(SliceParser parser, JsonToken first) throws IOException {
    RecordReader reader = requireNonNull(next);
    payload = null;
    byte[] text = parser.input();
    int start = parser.position() - 1;
    if (first != JsonToken.START_OBJECT || !mayBeEnvelope(text, start)) {
      reader.convertedBy(plain);
      reader.read(parser, first);
      return;
    }
    parser.skipChildren();
    int end = parser.position();
    if (envelopes == null) {
      envelopes = new Envelopes(options, limits);
    }
    try {
      payload = envelopes.read(text, start, end, reader) ? envelopes.json() : null;
    } catch (FirnException badPayload) {
      parser.startValue(text, start, end); // a fault at the end would be taken for a cut record
      throw new JsonParseException(parser, badPayload.getMessage(), badPayload);
    }
    if (payload == null) {
      reader.convertedBy(plain);
      reader.read(parser, parser.startValue(text, start, end));
    }
  }

  /** It may look past the record's end, which can only cost a closer look. */
  private boolean mayBeEnvelope(byte[] text, int start) {
    int key = ByteSearch.skipWhitespace(text, start + 1, text.length);
    if (!startsWith(text, key, SCHEMA)) {
      return forced && startsWith(text, key, PAYLOAD);
    }
    int colon = ByteSearch.skipWhitespace(text, key + SCHEMA.length, text.length);
    int value = ByteSearch.skipWhitespace(text, colon + 1, text.length);
    return forced || (value < text.length && text[value] == '{');
  }

  @Override
  public void accept(byte[] json, int start, int end, @Nullable ByteBuffer original, long number)
      throws IOException {
    RecordReader reader = requireNonNull(next);
    if (payload == null) {
      reader.accept(json, start, end, original, number);
    } else {
      ByteBuffer source = original != null ? original : ByteBuffer.wrap(json, start, end - start);
      reader.accept(payload.bytes(), 0, payload.length(), source, number);
    }
  }

  @Override
  public void discard() {
    requireNonNull(next).discard();
  }
}
