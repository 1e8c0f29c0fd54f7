package io.firn.typeinfer.column;

import io.firn.core.ValueType;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VarBinaryVector;

/** A column of byte strings: UTF-8 text, JSON, or 16-byte big-endian decimals. */
public final class BytesColumn extends Column {
  public static final int DECIMAL_BYTES = 16;

  private static final int FIRST_CAPACITY = 30;
  private static final int FIRST_BYTES = 256;

  private final VarBinaryVector vector;

  // The vector's own setters fill holes, check capacity and set a validity bit for every value.
  private ArrowBuf offsets;
  private ArrowBuf bytes;
  private int capacity;

  public BytesColumn(ValueType type, BufferAllocator allocator, long expectedBytes) {
    super(type);
    vector = new VarBinaryVector("", allocator);
    vector.allocateNew(Math.max(expectedBytes + Long.BYTES, FIRST_BYTES), FIRST_CAPACITY);
    offsets = vector.getOffsetBuffer();
    bytes = vector.getDataBuffer();
    capacity = vector.getValueCapacity();
  }

  public static byte[] decimalBytes(BigInteger value) {
    byte[] digits = value.toByteArray();
    byte[] padded = new byte[DECIMAL_BYTES];
    Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
    return padded;
  }

  public void add(int row, byte[] source, int start, int end) {
    int index = claim(row);
    int offset = offset(index);
    int length = end - start;
    long needed = (long) offset + length + Long.BYTES;
    if (index == capacity || needed > bytes.capacity()) {
      grow(index, needed);
    }
    bytes.setBytes(offset, source, start, length);
    offsets.setInt((index + 1L) * Integer.BYTES, offset + length);
  }

  /** Where a value starts in {@link #bytes}; {@code offset(count())} is where the last one ends. */
  public int offset(int index) {
    return offsets.getInt((long) index * Integer.BYTES);
  }

  public int length(int index) {
    return offset(index + 1) - offset(index);
  }

  /**
   * All values end to end. Eight more bytes are readable, so a value can be read by whole words.
   */
  public ArrowBuf bytes() {
    return bytes;
  }

  /** A copy of a value's first {@code limit} bytes. */
  public byte[] get(int index, int limit) {
    byte[] value = new byte[Math.min(length(index), limit)];
    bytes.getBytes(offset(index), value);
    return value;
  }

  private void grow(int index, long neededBytes) {
    if (index == capacity) {
      vector.reallocValidityAndOffsetBuffers();
    }
    if (neededBytes > bytes.capacity()) {
      vector.reallocDataBuffer(Math.max(neededBytes, bytes.capacity() * 2));
    }
    offsets = vector.getOffsetBuffer();
    bytes = vector.getDataBuffer();
    capacity = vector.getValueCapacity();
  }

  @Override
  public void close() {
    vector.close();
  }
}
