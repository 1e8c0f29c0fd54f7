package io.firn.typeinfer.column;

import io.firn.core.ValueType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;

/** A column of 64-bit values: integers, booleans, days, microseconds, or the bits of doubles. */
public final class WordColumn extends Column {
  private static final int FIRST_CAPACITY = 30;

  private final BaseFixedWidthVector vector;

  // The vector's own setters check capacity and set a validity bit for every value.
  private ArrowBuf words;
  private int capacity;

  public WordColumn(ValueType type, BufferAllocator allocator) {
    super(type);
    vector =
        type == ValueType.DOUBLE
            ? new Float8Vector("", allocator)
            : new BigIntVector("", allocator);
    vector.allocateNew(FIRST_CAPACITY);
    words = vector.getDataBuffer();
    capacity = vector.getValueCapacity();
  }

  public void add(int row, long word) {
    int index = claim(row);
    if (index == capacity) {
      grow();
    }
    set(index, word);
  }

  public long get(int index) {
    return words.getLong((long) index * Long.BYTES);
  }

  public void set(int index, long word) {
    words.setLong((long) index * Long.BYTES, word);
  }

  private void grow() {
    vector.reAlloc();
    words = vector.getDataBuffer();
    capacity = vector.getValueCapacity();
  }

  @Override
  public void close() {
    vector.close();
  }
}
