package io.firn.typeinfer.connect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.KeyPath;
import io.firn.core.LoadOptions;
import io.firn.core.SchemaOptions;
import io.firn.typeinfer.avro.AvroSchema;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.JsonOutput;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import io.firn.typeinfer.typed.RowWriter;
import io.firn.typeinfer.typed.Scales;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Takes the payloads out of Kafka Connect's envelopes. For one thread. */
final class Envelopes {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int KEPT_SCHEMAS = 32;

  /** Each record repeats its schema, so comparing bytes saves parsing it. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Known(byte[] text, boolean fits, ConnectSchema schema, Conversion conversion) {}

  private final boolean forced;
  private final SliceParser parser;
  private final RowWriter row;
  private final PayloadWriter payloads;
  private final Deque<Known> known = new ArrayDeque<>();

  Envelopes(LoadOptions options, Settings.Limits limits) {
    forced = options.schemas().connectEnvelope() == SchemaOptions.Unwrap.TRUE;
    parser = new SliceParser(limits.nesting());
    row = new RowWriter(options, limits);
    payloads = new PayloadWriter(parser, row);
  }

  /** The last payload. */
  JsonOutput json() {
    return row.json();
  }

  /** Has the reader read the payload of this well-formed object, if it is an envelope. */
  boolean read(byte[] text, int start, int end, RecordReader reader) throws IOException {
    Known schema = null;
    int payload = -1;
    for (int at = start; text[at] != '}'; ) {
      int key = ByteSearch.skipWhitespace(text, at + 1, end);
      if (text[key] == '}') {
        return false;
      }
      int colon = ByteSearch.skipWhitespace(text, ByteSearch.afterString(text, key + 1, end), end);
      int value = ByteSearch.skipWhitespace(text, colon + 1, end);
      if (schema == null && UnwrappingReader.startsWith(text, key, UnwrappingReader.SCHEMA)) {
        schema = schemaAt(text, value, end);
        at = value + schema.text.length;
      } else if (payload < 0 && UnwrappingReader.startsWith(text, key, UnwrappingReader.PAYLOAD)) {
        payload = value;
        at = endOfValue(text, value, end);
      } else {
        return false;
      }
      at = ByteSearch.skipWhitespace(text, at, end);
    }
    if (schema == null || !schema.fits || payload < 0) {
      return false;
    }
    row.json().truncate(0);
    payloads.write(parser.startValue(text, payload, end), schema.schema);
    reader.convertedBy(schema.conversion);
    reader.read(parser, parser.startValue(json().bytes(), 0, json().length()));
    return true;
  }

  private int endOfValue(byte[] text, int start, int end) throws IOException {
    if (parser.startValue(text, start, end) == JsonToken.VALUE_STRING) {
      parser.readString();
    }
    parser.skipChildren();
    return parser.position();
  }

  private Known schemaAt(byte[] text, int start, int end) throws IOException {
    for (Known each : known) {
      if (each.text.length < end - start && UnwrappingReader.startsWith(text, start, each.text)) {
        return each;
      }
    }
    byte[] written = Arrays.copyOfRange(text, start, endOfValue(text, start, end));
    if (text[start] != '{' || written.length > AvroSchema.MAX_BYTES) {
      return new Known(written, forced && text[start] == 'n', ConnectSchema.ANY, Conversion.NONE);
    }
    Known parsed = parse(written);
    if (known.size() == KEPT_SCHEMAS) {
      known.removeLast();
    }
    known.addFirst(parsed);
    return parsed;
  }

  private Known parse(byte[] written) throws IOException {
    try {
      JsonNode tree = JSON.readTree(written);
      Scales scales = new Scales();
      ConnectSchema schema = ConnectSchema.of(tree, KeyPath.ROOT, scales);
      return new Known(
          written, forced || ConnectSchema.isUnmistakable(tree), schema, scales.conversion());
    } catch (JsonProcessingException notConnects) {
      return new Known(written, false, ConnectSchema.ANY, Conversion.NONE);
    }
  }
}
