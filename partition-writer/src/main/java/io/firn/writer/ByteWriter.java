package io.firn.writer;

import io.firn.core.Words;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing, reusable byte array with Parquet's little-endian numbers and bit packing. */
final class ByteWriter extends OutputStream {

  private byte[] bytes = new byte[1024];
  private int size;

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  /** Adds {@code length} bytes for the caller to fill, and returns where they start. */
  int extend(int length) {
    // The spare word lets every number be written as a whole one.
    if (size + length + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length + Long.BYTES, bytes.length * 2));
    }
    size += length;
    return size - length;
  }

  @Override
  public void write(int value) {
    littleEndian(value, 1);
  }

  @Override
  public void write(byte[] source, int start, int length) {
    int at = extend(length);
    System.arraycopy(source, start, bytes, at, length);
  }

  void littleEndian(long value, int length) {
    int at = extend(length);
    Words.put(bytes, at, value);
  }

  void setInt(int at, int value) {
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(at, value);
  }

  void varint(long value) {
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      write((int) rest | 0x80);
      rest >>>= 7;
    }
    write((int) rest);
  }

  void zigzag(long value) {
    varint((value << 1) ^ (value >> 63));
  }

  /** Packs {@code count} values, a multiple of eight, into {@code width} bits each. */
  void pack(long[] values, int from, int count, int width) {
    if (width == 0) {
      return;
    }
    int at = extend(count / Byte.SIZE * width);
    long word = 0;
    int used = 0;
    for (int i = from; i < from + count; i++) {
      word |= values[i] << used;
      used += width;
      if (used >= Long.SIZE) {
        Words.put(bytes, at, word);
        at += Long.BYTES;
        used -= Long.SIZE;
        word = used == 0 ? 0 : values[i] >>> (width - used);
      }
    }
    Words.put(bytes, at, word);
  }
}
