package io.firn.typeinfer.column;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.ValueType;
import io.firn.core.Words;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/** A column of byte strings: UTF-8 text, JSON, or 16-byte big-endian decimals. */
public final class BytesColumn extends Column {
  public static final int DECIMAL_BYTES = 16;

  private static final int SHORT = 2 * Long.BYTES;

  private final BufferPool pool;
  private ArrowBuf offsets;
  private ArrowBuf bytes;
  // Copies of the buffers' own, which a wide table would miss the cache for at every value.
  private long offsetsAddress;
  private long bytesAddress;
  private long valuesRoom;
  private long bytesRoom;
  private int used;

  public BytesColumn(ValueType type, BufferPool pool, long expectedBytes) {
    super(type);
    this.pool = pool;
    offsets = pool.take(0);
    offsets.setInt(0, 0);
    bytes = pool.take(expectedBytes + SHORT);
    noteBuffers();
  }

  public static byte[] decimalBytes(BigInteger value) {
    byte[] digits = value.toByteArray();
    byte[] padded = new byte[DECIMAL_BYTES];
    Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
    return padded;
  }

  /** Makes room for so many more bytes at once, which saves copying them as the column grows. */
  public void reserve(long more) {
    makeRoom(count(), offset(count()) + more);
  }

  @Override
  public void expectGrowth(double factor) {
    makeRoom((long) (count() * factor), (long) (offset(count()) * factor));
  }

  public void add(int row, byte[] source, int start, int end) {
    int offset = used;
    int length = end - start;
    if (count() == valuesRoom || (long) offset + length > bytesRoom) {
      makeRoomForOne((long) offset + length);
    }
    long target = bytesAddress + offset;
    if (length <= SHORT && start + SHORT <= source.length) {
      // Two words cost less than a call to copy, and the next value overwrites the excess.
      MemoryUtil.putLong(target, Words.at(source, start));
      MemoryUtil.putLong(target + Long.BYTES, Words.at(source, start + Long.BYTES));
    } else {
      Objects.checkFromToIndex(start, end, source.length);
      MemoryUtil.copyToMemory(source, start, target, length);
    }
    used = offset + length;
    MemoryUtil.putInt(offsetsAddress + (claim(row) + 1L) * Integer.BYTES, used);
  }

  @Override
  public void truncate(int firstRow) {
    super.truncate(firstRow);
    used = offset(count());
  }

  private void makeRoomForOne(long length) {
    if (length > Integer.MAX_VALUE) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "A column of one row group would pass 2 GB; lower ingest.row_group_bytes");
    }
    makeRoom(count() + 1L, length);
  }

  private void makeRoom(long values, long length) {
    if (length > bytesRoom) {
      bytes = pool.grow(bytes, offset(count()), length + SHORT);
    }
    if (values > valuesRoom) {
      offsets = pool.grow(offsets, (count() + 1L) * Integer.BYTES, (values + 1) * Integer.BYTES);
    }
    noteBuffers();
  }

  private void noteBuffers() {
    offsetsAddress = offsets.memoryAddress();
    bytesAddress = bytes.memoryAddress();
    valuesRoom = offsets.capacity() / Integer.BYTES - 1;
    bytesRoom = Math.min(bytes.capacity() - SHORT, Integer.MAX_VALUE);
  }

  /** Where a value starts in {@link #bytes}; {@code offset(count())} is where the last one ends. */
  public int offset(int index) {
    return offsets.getInt((long) index * Integer.BYTES);
  }

  /**
   * How many values from {@code first} on fit so many bytes: at least one, at most {@code most}.
   */
  public int valuesWithin(int limit, int first, int most) {
    int fitting = 1;
    for (int step = Integer.highestOneBit(most); step > 0; step >>>= 1) {
      if (fitting + step <= most && offset(first + fitting + step) - offset(first) <= limit) {
        fitting += step;
      }
    }
    return fitting;
  }

  /** For a column with at least one value. */
  public int meanLength() {
    return offset(count()) / count();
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

  @Override
  void release() {
    pool.give(offsets);
    pool.give(bytes);
  }
}
