package io.firn.writer;

import io.firn.core.ValueType;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.format.Encoding;

/** Writes a range of a column's values into the current page. */
final class ValueEncoder {
  static final int PAGE_VALUES = 32 * 1024;

  private final PageWriter pages;
  private final ByteWriter out;
  private long[] numbers = new long[0];

  ValueEncoder(PageWriter pages) {
    this.pages = pages;
    this.out = pages.body;
  }

  /** Any encoding but the dictionary's. */
  void write(Column column, Encoding encoding, int from, int count) {
    if (encoding == Encoding.DELTA_BINARY_PACKED) {
      IntegerEncodings.delta(words((WordColumn) column, from, count), count, out);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
      lengthsThenBytes((BytesColumn) column, from, count);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT) {
      splitBytes(words((WordColumn) column, from, count), count);
    } else if (column.type().isMarker()) {
      int length = (count + Byte.SIZE - 1) / Byte.SIZE;
      int at = out.extend(length);
      Arrays.fill(out.array(), at, at + length, (byte) -1);
    } else if (column.type() == ValueType.BOOLEAN) {
      int padded = (count + Byte.SIZE - 1) / Byte.SIZE * Byte.SIZE;
      Arrays.fill(words((WordColumn) column, from, count), count, padded, 0);
      out.pack(numbers, 0, padded, 1);
    } else {
      plain(column, count, i -> from + i);
    }
  }

  /** PLAIN, of the {@code count} values whose indexes {@code index} gives. */
  void plain(Column column, int count, IntUnaryOperator index) {
    if (column instanceof WordColumn words) {
      int width = column.type() == ValueType.DATE ? Integer.BYTES : Long.BYTES;
      for (int i = 0; i < count; i++) {
        out.littleEndian(words.get(index.applyAsInt(i)), width);
      }
      return;
    }
    BytesColumn texts = (BytesColumn) column;
    for (int i = 0; i < count; i++) {
      int value = index.applyAsInt(i);
      int length = texts.length(value);
      if (column.type() != ValueType.DECIMAL) {
        out.littleEndian(length, Integer.BYTES);
      }
      int at = out.extend(length);
      texts.bytes().getBytes(texts.offset(value), out.array(), at, length);
    }
  }

  void codes(Dictionary dictionary, int from, int count) {
    long[] codes = numbers(count);
    for (int i = 0; i < count; i++) {
      codes[i] = dictionary.code(from + i);
    }
    IntegerEncodings.hybrid(codes, count, codeWidth(dictionary.entries()), out);
  }

  /** Starts a page of dictionary codes, and returns how many bits each takes. */
  int codeWidth(int entries) {
    int width = Math.max(1, IntegerEncodings.bitWidth(entries - 1L));
    out.write(width);
    return width;
  }

  private void lengthsThenBytes(BytesColumn column, int from, int count) {
    long[] lengths = numbers(count);
    for (int i = 0; i < count; i++) {
      lengths[i] = column.length(from + i);
    }
    IntegerEncodings.delta(lengths, count, out);
    pages.append(
        column.bytes(), column.offset(from), column.offset(from + count) - column.offset(from));
  }

  private void splitBytes(long[] words, int count) {
    int at = out.extend(count * Long.BYTES);
    byte[] target = out.array();
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      for (int i = 0; i < count; i++) {
        target[at++] = (byte) (words[i] >>> shift);
      }
    }
  }

  private long[] words(WordColumn column, int from, int count) {
    long[] words = numbers(count);
    for (int i = 0; i < count; i++) {
      words[i] = column.get(from + i);
    }
    return words;
  }

  private long[] numbers(int count) {
    if (numbers.length < count + Byte.SIZE) {
      numbers = new long[Math.min(count * 2, PAGE_VALUES) + Byte.SIZE];
    }
    return numbers;
  }
}
