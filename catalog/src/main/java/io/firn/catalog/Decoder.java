package io.firn.catalog;

import java.nio.ByteBuffer;
import java.util.Objects;

/** Reads what {@link Encoder} wrote. */
final class Decoder {
  private final ByteBuffer buffer;

  Decoder(byte[] bytes, int offset) {
    this.buffer = ByteBuffer.wrap(bytes).position(offset);
  }

  boolean hasMore() {
    return buffer.hasRemaining();
  }

  long unsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  int small() {
    return Math.toIntExact(unsigned());
  }

  long signed() {
    long value = unsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  double real() {
    return buffer.getDouble();
  }

  byte[] bytes() {
    int length = small();
    Objects.checkFromIndexSize(buffer.position(), length, buffer.limit());
    byte[] value = new byte[length];
    buffer.get(value);
    return value;
  }

  String text() {
    return StoredText.decode(bytes());
  }
}
