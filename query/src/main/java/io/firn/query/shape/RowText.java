package io.firn.query.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.RowShaper;
import io.firn.query.value.JsonText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds the JSON object of one row. */
final class RowText {
  private byte[] bytes;
  private int length;

  RowText(int expectedBytes) {
    bytes = new byte[expectedBytes + 2];
    bytes[length++] = '{';
  }

  /** A key as {@link #add} takes it. */
  static byte[] key(String name) {
    return (JsonText.quote(name) + ':').getBytes(UTF_8);
  }

  void add(byte[] key, ByteBuffer value) {
    int needed = length + key.length + value.remaining() + 2;
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, needed + needed / 2);
    }
    if (!isEmpty()) {
      bytes[length++] = ',';
    }
    System.arraycopy(key, 0, bytes, length, key.length);
    value.get(value.position(), bytes, length + key.length, value.remaining());
    length += key.length + value.remaining();
  }

  boolean isEmpty() {
    return length == 1;
  }

  RowShaper.Row finish() {
    bytes[length++] = '}';
    return new RowShaper.Row(ByteBuffer.wrap(bytes, 0, length));
  }

  /** The values of an object's members, in order. */
  static List<ByteBuffer> values(ByteBuffer object) {
    List<ByteBuffer> values = new ArrayList<>();
    if (object.get(object.position()) == '{') {
      JsonText.members(object, (key, value) -> values.add(value));
    }
    return values;
  }

  static ByteBuffer utf8(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
