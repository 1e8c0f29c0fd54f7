package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * A record that every JSON reader understands in the same way: of repeated keys only the last is
 * left, NaN and the infinities are quoted, and lone surrogates are U+FFFD. All else is unchanged.
 *
 * @param numberEnds the positions that follow the strings which stand for numbers
 */
public record NormalJson(ByteBuffer text, BitSet numberEnds, boolean hadRepeatedKey) {
  /** Normalises a record that is known to parse. */
  public static NormalJson of(SliceParser parser, byte[] input, int start, int end)
      throws IOException {
    byte[] text = Arrays.copyOfRange(input, start, end);
    Escapes.mendSurrogates(text, 0, text.length);
    Edits edits = new Edits(parser);
    edits.findIn(parser.startValue(text, 0, text.length));
    return edits.applyTo(text);
  }

  private static final class Edits {
    private record Span(int start, int end) {}

    private final SliceParser parser;
    private final BitSet dropped = new BitSet();
    private final BitSet numberStarts = new BitSet();

    Edits(SliceParser parser) {
      this.parser = parser;
    }

    void findIn(JsonToken token) throws IOException {
      if (token == JsonToken.START_OBJECT) {
        findInObject();
      } else if (token == JsonToken.START_ARRAY) {
        for (JsonToken next = parser.nextToken();
            next != JsonToken.END_ARRAY;
            next = parser.nextToken()) {
          findIn(next);
        }
      } else if (token == JsonToken.VALUE_STRING) {
        parser.readString();
      } else if (parser.isNaN()) {
        numberStarts.set(parser.position() - parser.getTextLength());
      }
    }

    private void findInObject() throws IOException {
      Map<String, Span> members = new HashMap<>();
      int start = parser.position();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        findIn(parser.nextToken());
        // A member that a later one replaces is followed by a comma, which goes with it.
        int end =
            ByteSearch.skipWhitespace(parser.input(), parser.position(), parser.input().length) + 1;
        Span replaced = members.put(key, new Span(start, end));
        if (replaced != null) {
          dropped.set(replaced.start, replaced.end);
        }
        start = end;
      }
    }

    NormalJson applyTo(byte[] text) throws IOException {
      ByteArrayOutputStream normal = new ByteArrayOutputStream(text.length);
      BitSet numberEnds = new BitSet();
      int at = 0;
      while (at < text.length) {
        if (dropped.get(at)) {
          at = dropped.nextClearBit(at);
        } else if (numberStarts.get(at)) {
          parser.startValue(text, at, text.length);
          normal.writeBytes(("\"" + parser.getDoubleValue() + "\"").getBytes(UTF_8));
          numberEnds.set(normal.size());
          at = parser.position();
        } else {
          normal.write(text[at++]);
        }
      }
      return new NormalJson(ByteBuffer.wrap(normal.toByteArray()), numberEnds, !dropped.isEmpty());
    }
  }
}
