package io.firn.catalog;

import com.google.common.collect.ImmutableMap;
import io.firn.core.TableName;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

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

  boolean flag() {
    return unsigned() != 0;
  }

  <T> List<T> list(Supplier<T> each) {
    List<T> values = new ArrayList<>();
    for (int left = small(); left > 0; left--) {
      values.add(each.get());
    }
    return List.copyOf(values);
  }

  <T> Optional<T> optional(Supplier<T> present) {
    return flag() ? Optional.of(present.get()) : Optional.empty();
  }

  /** In the order in which they were written. */
  Map<String, String> options() {
    return ImmutableMap.copyOf(list(() -> Map.entry(text(), text())));
  }

  TableName name() {
    return new TableName(text(), text(), text());
  }

  String text() {
    return StoredText.decode(bytes());
  }
}
