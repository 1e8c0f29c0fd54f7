package io.firn.writer;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;

/** Numbers the distinct values of a column, and gives up early where too few repeat. Reusable. */
final class Dictionary {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final long HASHED = 0xffL << 56;
  private static final int FIRST_CHECK = 2048;
  private static final int MAX_ENTRIES = 1 << 17;
  private static final int MAX_BYTES = 4 << 20;

  /** Chains this long come only from values chosen to collide. */
  private static final int MAX_PROBES = 256;

  private int[] slots = new int[0];
  private int slotBits;
  private long[] keys = new long[64];
  private int[] firstValues = new int[64];
  private int[] codes = new int[0];
  private int entries;
  private long entryBytes;
  private int seen;

  /** Returns whether every value got a code. */
  boolean build(Column column) {
    entries = 0;
    entryBytes = 0;
    if (codes.length < column.count()) {
      codes = new int[column.count()];
    }
    resize(6);
    seen = 0;
    for (int check = FIRST_CHECK; seen < column.count(); check *= 2) {
      int end = Math.min(check, column.count());
      seen =
          column instanceof WordColumn words
              ? addWords(words, seen, end)
              : addTexts((BytesColumn) column, seen, end);
      // Values drawn from a large set look unique at first, so the demand rises with the sample.
      if (seen < end
          || (end < column.count() && entries > seen * (check == FIRST_CHECK ? 0.95 : 0.8))) {
        return false;
      }
    }
    return true;
  }

  int entries() {
    return entries;
  }

  /** The index in the column of the first value that has this code. */
  int firstValue(int code) {
    return firstValues[code];
  }

  int code(int valueIndex) {
    return codes[valueIndex];
  }

  /**
   * The values that {@link #build} met, as a sketch, with an estimate of those it did not reach.
   */
  DistinctValues distinctValues(int count) {
    UltraLogLog sketch = DistinctValues.newSketch();
    for (int code = 0; code < entries; code++) {
      sketch.add(DistinctValues.hash(keys[code]));
    }
    return DistinctValues.ofSample(sketch, entries, seen, count);
  }

  private int addWords(WordColumn column, int from, int end) {
    long last = 0;
    int code = -1;
    for (int index = from; index < end; index++) {
      long word = column.get(index);
      // Sorted and slowly changing columns come in runs, which need no lookup.
      code = code >= 0 && word == last ? code : codeOf(word, index);
      last = word;
      if (code < 0) {
        return index;
      }
      codes[index] = code;
    }
    return end;
  }

  private int addTexts(BytesColumn column, int from, int end) {
    ArrowBuf bytes = column.bytes();
    int offset = column.offset(from);
    for (int index = from; index < end; index++) {
      int length = column.offset(index + 1) - offset;
      int code = codeOf(key(bytes, offset, length), index);
      if (code < 0) {
        return index;
      }
      int first = firstValues[code];
      if (first == index) {
        entryBytes += length;
      }
      if (first == index
          ? entryBytes > MAX_BYTES
          : length >= Long.BYTES && !equal(column, first, offset, length)) {
        return index;
      }
      codes[index] = code;
      offset += length;
    }
    return end;
  }

  /** A short text is its own key; a longer one's is a hash, so a match must be confirmed. */
  private static long key(ArrowBuf bytes, int offset, int length) {
    if (length < Long.BYTES) {
      return (bytes.getLong(offset) & ((1L << (length * Byte.SIZE)) - 1)) | (long) length << 56;
    }
    long hash = length * MIXER;
    int last = offset + length - Long.BYTES;
    int at = offset;
    for (; at < last - Long.BYTES; at += 2 * Long.BYTES) {
      hash = mix(hash, bytes.getLong(at), bytes.getLong(at + Long.BYTES));
    }
    return mix(hash, bytes.getLong(Math.min(at, last)), bytes.getLong(last)) | HASHED;
  }

  private static long mix(long hash, long word, long nextWord) {
    long left = word ^ hash;
    long right = nextWord ^ MIXER;
    return Math.multiplyHigh(left, right) ^ (left * right);
  }

  private static boolean equal(BytesColumn column, int other, int offset, int length) {
    if (column.length(other) != length) {
      return false;
    }
    ArrowBuf bytes = column.bytes();
    long distance = (long) column.offset(other) - offset;
    int last = offset + length - Long.BYTES;
    long difference = bytes.getLong(last) ^ bytes.getLong(last + distance);
    for (int at = offset; at < last; at += Long.BYTES) {
      difference |= bytes.getLong(at) ^ bytes.getLong(at + distance);
    }
    return difference == 0;
  }

  private int codeOf(long key, int valueIndex) {
    int mask = (1 << slotBits) - 1;
    int slot = slotOf(key);
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      int code = slots[slot] - 1;
      if (code < 0) {
        return add(key, valueIndex, slot);
      }
      if (keys[code] == key) {
        return code;
      }
      slot = (slot + 1) & mask;
    }
    return -1;
  }

  private int slotOf(long key) {
    return (int) (((key ^ (key >>> 29)) * MIXER) >>> (Long.SIZE - slotBits));
  }

  private int add(long key, int valueIndex, int slot) {
    if (entries == MAX_ENTRIES) {
      return -1;
    }
    if (entries == keys.length) {
      keys = Arrays.copyOf(keys, entries * 2);
      firstValues = Arrays.copyOf(firstValues, entries * 2);
    }
    keys[entries] = key;
    firstValues[entries] = valueIndex;
    slots[slot] = ++entries;
    if (entries * 4 > 1 << slotBits) {
      resize(slotBits + 2);
    }
    return entries - 1;
  }

  private void resize(int bits) {
    slotBits = bits;
    if (slots.length < 1 << bits) {
      slots = new int[1 << bits];
    } else {
      Arrays.fill(slots, 0, 1 << bits, 0);
    }
    for (int code = 0; code < entries; code++) {
      int slot = slotOf(keys[code]);
      while (slots[slot] != 0) {
        slot = (slot + 1) & ((1 << bits) - 1);
      }
      slots[slot] = code + 1;
    }
  }
}
