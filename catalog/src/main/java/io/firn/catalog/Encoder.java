package io.firn.catalog;

import java.nio.ByteBuffer;

/** Writes the catalog's binary values; {@link Decoder} reads them. */
final class Encoder {
  private static final int MAX_NUMBER_BYTES = 10;

  private ByteBuffer buffer = ByteBuffer.allocate(128);

  /** Seven bits to a byte, lowest first. */
  void unsigned(long value) {
    reserve(MAX_NUMBER_BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      buffer.put((byte) (rest | 0x80));
    }
    buffer.put((byte) rest);
  }

  void signed(long value) {
    unsigned((value << 1) ^ (value >> 63));
  }

  void real(double value) {
    reserve(Double.BYTES);
    buffer.putDouble(value);
  }

  void bytes(byte[] value) {
    unsigned(value.length);
    reserve(value.length);
    buffer.put(value);
  }

  void text(String value) {
    bytes(StoredText.encode(value));
  }

  int size() {
    return buffer.position();
  }

  byte[] toBytes() {
    byte[] bytes = new byte[size()];
    buffer.get(0, bytes);
    return bytes;
  }

  private void reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
  }
}
