package io.firn.writer;

import io.firn.core.ValueType;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import org.apache.parquet.format.Encoding;

/** Picks a column's encoding from cheap estimates of what each would take. */
final class EncodingChoice {
  private static final int SAMPLE_BLOCKS = 16;
  private static final int SAMPLE_BLOCK = 32;

  /** Past this, packing saves nothing and only slows readers. */
  private static final int MAX_DELTA_BITS = 56;

  private EncodingChoice() {}

  static boolean mayUseDictionary(Column column) {
    return !column.type().isMarker() && column.type() != ValueType.BOOLEAN;
  }

  /** Whether a complete dictionary of this many entries is the better choice. */
  static boolean prefersDictionary(Column column, int entries) {
    if (column instanceof BytesColumn || column.type() == ValueType.DOUBLE) {
      return entries * 3L <= column.count() * 2L;
    }
    // zstd leaves about half of each entry.
    double bitsPerValue = IntegerEncodings.bitWidth(entries - 1L) + 32.0 * entries / column.count();
    return bitsPerValue < deltaBits((WordColumn) column);
  }

  static Encoding withoutDictionary(Column column) {
    return switch (column.type()) {
      case NULL, HUGE_INTEGER, OBJECT, BOOLEAN, DECIMAL -> Encoding.PLAIN;
      case VARCHAR, ARRAY -> Encoding.DELTA_LENGTH_BYTE_ARRAY;
      case DOUBLE -> column.count() < SAMPLE_BLOCK ? Encoding.PLAIN : Encoding.BYTE_STREAM_SPLIT;
      case BIGINT, DATE, TIMESTAMP, TIMESTAMP_TZ ->
          column.count() < SAMPLE_BLOCK || deltaBits((WordColumn) column) > MAX_DELTA_BITS
              ? Encoding.PLAIN
              : Encoding.DELTA_BINARY_PACKED;
    };
  }

  /** The mean width of packed differences, over blocks spread through the column. */
  private static double deltaBits(WordColumn column) {
    int step = Math.max(SAMPLE_BLOCK, column.count() / SAMPLE_BLOCKS);
    int blocks = 0;
    int bits = 0;
    for (int start = 1; start < column.count(); start += step) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int i = start; i < Math.min(start + SAMPLE_BLOCK, column.count()); i++) {
        long delta = column.get(i) - column.get(i - 1);
        min = Math.min(min, delta);
        max = Math.max(max, delta);
      }
      bits += IntegerEncodings.bitWidth(max - min);
      blocks++;
    }
    return (double) bits / Math.max(blocks, 1);
  }
}
