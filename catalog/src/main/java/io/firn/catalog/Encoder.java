package io.firn.catalog;

import io.firn.core.TableName;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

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

  void flag(boolean value) {
    unsigned(value ? 1 : 0);
  }

  <T> void list(Collection<T> values, Consumer<T> each) {
    unsigned(values.size());
    values.forEach(each);
  }

  <T> void optional(Optional<T> value, Consumer<T> present) {
    flag(value.isPresent());
    value.ifPresent(present);
  }

  void options(Map<String, String> options) {
    list(
        options.entrySet(),
        option -> {
          text(option.getKey());
          text(option.getValue());
        });
  }

  void name(TableName name) {
    text(name.database());
    text(name.schema());
    text(name.table());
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
