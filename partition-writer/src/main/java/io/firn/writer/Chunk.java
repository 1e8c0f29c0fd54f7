package io.firn.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.Bounds;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.typeinfer.column.BytesColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;

/**
 * The pages of one column in one row group. Offsets count from the start of the encoded bytes.
 *
 * @param dataOffset after {@code offset} if a dictionary page comes first
 */
record Chunk(
    ColumnSpec spec,
    ColumnSummary summary,
    Encoding encoding,
    int offset,
    int dataOffset,
    long uncompressedBytes) {

  ColumnChunk footerEntry(int rows, long filePosition) {
    boolean hasDictionary = dataOffset > offset;
    ColumnMetaData column =
        new ColumnMetaData(
            spec.physicalType(),
            hasDictionary
                ? List.of(Encoding.RLE, Encoding.PLAIN, encoding)
                : List.of(Encoding.RLE, encoding),
            List.of(spec.name()),
            CompressionCodec.ZSTD,
            rows,
            uncompressedBytes,
            summary.storedBytes(),
            filePosition + dataOffset);
    if (hasDictionary) {
      column.setDictionary_page_offset(filePosition + offset);
    }
    return new ColumnChunk(0).setMeta_data(column.setStatistics(statistics(rows)));
  }

  private Statistics statistics(int rows) {
    Statistics statistics = new Statistics().setNull_count(rows - summary.count());
    Bounds bounds = summary.bounds();
    if (bounds instanceof Bounds.Longs range) {
      // The zone map rounds a cut timestamp up; the footer describes the values as stored.
      boolean roundedUp =
          spec.type() != ValueType.BIGINT && summary.traits().contains(Trait.INEXACT);
      return limit(
          statistics, integer(range.min()), integer(range.max() - (roundedUp ? 1 : 0)), true);
    }
    if (bounds instanceof Bounds.Doubles range && !Double.isNaN(range.max())) {
      // The format asks for the outer zero, since the two compare as equal.
      return limit(
          statistics,
          real(range.min() == 0 ? -0.0 : range.min()),
          real(range.max() == 0 ? 0.0 : range.max()),
          true);
    }
    if (bounds instanceof Bounds.Decimals range) {
      return limit(
          statistics,
          BytesColumn.decimalBytes(range.min()),
          BytesColumn.decimalBytes(range.max()),
          true);
    }
    if (bounds instanceof Bounds.Texts range) {
      return limit(
          statistics, range.min().getBytes(UTF_8), range.max().getBytes(UTF_8), !range.cut());
    }
    return statistics;
  }

  private static Statistics limit(Statistics statistics, byte[] min, byte[] max, boolean exact) {
    return statistics
        .setMin_value(min)
        .setMax_value(max)
        .setIs_min_value_exact(exact)
        .setIs_max_value_exact(exact);
  }

  private byte[] integer(long value) {
    int length =
        spec.type() == ValueType.BOOLEAN
            ? 1
            : spec.type() == ValueType.DATE ? Integer.BYTES : Long.BYTES;
    return Arrays.copyOf(littleEndian().putLong(value).array(), length);
  }

  private static byte[] real(double value) {
    return littleEndian().putDouble(value).array();
  }

  private static ByteBuffer littleEndian() {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }
}
