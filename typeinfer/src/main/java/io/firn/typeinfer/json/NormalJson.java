package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Bytes;
import io.firn.core.ByteSearch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record that every JSON reader understands in the same way: of repeated keys only the last is
 * left, NaN and the infinities are quoted, and lone surrogates are U+FFFD. All else is unchanged.
 *
 * @param numberEnds the positions that follow the strings which stand for numbers
 */
public record NormalJson(ByteBuffer text, BitSet numberEnds, boolean hadRepeatedKey) {
  private static final byte[] NAN = "\"NaN\"".getBytes(UTF_8);
  private static final byte[] INFINITY = "Infinity\"".getBytes(UTF_8);

  /** Normalises a record that is known to parse. */
  public static NormalJson of(SliceParser parser, byte[] input, int start, int end)
      throws IOException {
    Edits edits = new Edits(parser, start, end);
    edits.findIn(parser.startValue(input, start, end));
    parser.releaseString();
    return edits.applyTo(input);
  }

  /** Where the strings of a stored record stand for numbers; null unless its source was JSON. */
  public static @Nullable BitSet numberEnds(SliceParser parser, byte[] raw, byte[] source)
      throws IOException {
    int start = ByteSearch.skipWhitespace(source, 0, source.length);
    if (start == source.length
        || (Bytes.indexOf(raw, NAN) < 0 && Bytes.indexOf(raw, INFINITY) < 0)) {
      return null;
    }
    try {
      NormalJson normal = of(parser, source, start, source.length);
      return normal.text().equals(ByteBuffer.wrap(raw)) ? normal.numberEnds() : null;
    } catch (JsonProcessingException otherFormat) {
      return null;
    }
  }

  /** Positions count from the record's start. */
  private static final class Edits {
    private record Span(int start, int end) {}

    private final SliceParser parser;
    private final int first;
    private final int limit;
    private final BitSet dropped = new BitSet();
    private final BitSet numberStarts = new BitSet();
    private int growth;

    Edits(SliceParser parser, int first, int limit) {
      this.parser = parser;
      this.first = first;
      this.limit = limit;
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
        numberStarts.set(parser.position() - parser.getTextLength() - first);
        growth += Math.max(0, quotedNumber().length - parser.getTextLength());
      }
    }

    private void findInObject() throws IOException {
      Map<String, Span> members = new HashMap<>();
      int start = parser.position() - first;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        findIn(parser.nextToken());
        // A member that a later one replaces is followed by a comma, which goes with it.
        int end = ByteSearch.skipWhitespace(parser.input(), parser.position(), limit) + 1 - first;
        Span replaced = members.put(key, new Span(start, end));
        if (replaced != null) {
          dropped.set(replaced.start, replaced.end);
        }
        start = end;
      }
    }

    private byte[] quotedNumber() throws IOException {
      return ("\"" + parser.getDoubleValue() + "\"").getBytes(UTF_8);
    }

    NormalJson applyTo(byte[] input) throws IOException {
      ByteBuffer normal = ByteBuffer.allocate(limit - first + growth);
      BitSet numberEnds = new BitSet();
      int at = 0;
      while (first + at < limit) {
        if (dropped.get(at)) {
          at = dropped.nextClearBit(at);
        } else if (numberStarts.get(at)) {
          parser.startValue(input, first + at, limit);
          numberEnds.set(normal.put(quotedNumber()).position());
          at = parser.position() - first;
        } else {
          normal.put(input[first + at++]);
        }
      }
      Escapes.mendSurrogates(normal.array(), 0, normal.position());
      return new NormalJson(normal.flip(), numberEnds, !dropped.isEmpty());
    }
  }
}
