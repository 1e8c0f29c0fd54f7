package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.ByteSearch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** STRIP_NULL_VALUES: takes the nulls out of a record's objects and arrays. */
public final class NullStripper {
  private final SliceParser parser;
  private final ByteArrayOutputStream stripped = new ByteArrayOutputStream();

  private NullStripper(SliceParser parser) {
    this.parser = parser;
  }

  /** Strips a well-formed record. Keys and other values keep their bytes. */
  public static ByteBuffer strip(SliceParser parser, ByteBuffer json) throws IOException {
    NullStripper stripper = new NullStripper(parser);
    int start = json.arrayOffset() + json.position();
    stripper.copy(parser.startValue(json.array(), start, start + json.remaining()), start);
    return ByteBuffer.wrap(stripper.stripped.toByteArray());
  }

  /** Copies the current value along with its key, which starts at {@code from}. */
  private void copy(JsonToken token, int from) throws IOException {
    if (token == JsonToken.VALUE_STRING) {
      parser.readString();
    }
    byte[] text = parser.input();
    stripped.write(text, from, parser.position() - from);
    if (!token.isStructStart()) {
      return;
    }
    boolean first = true;
    while (true) {
      int next = ByteSearch.skipWhitespace(text, parser.position(), text.length);
      int member =
          text[next] == ',' ? ByteSearch.skipWhitespace(text, next + 1, text.length) : next;
      JsonToken value = parser.nextValue();
      if (value.isStructEnd()) {
        stripped.write(text[member]);
        return;
      }
      if (value != JsonToken.VALUE_NULL) {
        if (!first) {
          stripped.write(',');
        }
        first = false;
        copy(value, member);
      }
    }
  }
}
