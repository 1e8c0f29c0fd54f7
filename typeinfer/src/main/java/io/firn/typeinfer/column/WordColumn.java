package io.firn.typeinfer.column;

import io.firn.core.ValueType;
import org.apache.arrow.memory.ArrowBuf;

/** A column of 64-bit values: integers, booleans, days, microseconds, or the bits of doubles. */
public final class WordColumn extends Column {
  private final BufferPool pool;
  private ArrowBuf words;

  public WordColumn(ValueType type, BufferPool pool) {
    super(type);
    this.pool = pool;
    words = pool.take(0);
  }

  public void add(int row, long word) {
    long at = (long) claim(row) * Long.BYTES;
    if (at == words.capacity()) {
      words = pool.grow(words, at, 0);
    }
    words.setLong(at, word);
  }

  public long get(int index) {
    return words.getLong((long) index * Long.BYTES);
  }

  public void set(int index, long word) {
    words.setLong((long) index * Long.BYTES, word);
  }

  @Override
  void release() {
    pool.give(words);
  }
}
