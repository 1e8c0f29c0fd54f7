package io.firn.reader.pick;

import io.firn.core.BloomFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What is needed of a micropartition's footer. Columns go by field id. */
record Footer(List<Group> groups) {
  private static final int CHUNK_BYTES = 280;

  record Group(int rows, Map<Integer, Chunk> chunks) {
    /** Null unless some row has a value in the column. */
    @Nullable Chunk values(int fieldId) {
      Chunk chunk = chunks.get(fieldId);
      return chunk == null || chunk.count() == 0 ? null : chunk;
    }
  }

  /**
   * One column of one row group.
   *
   * @param plainLength at most what it takes in a {@link NarrowCopy}
   * @param count of the rows that are not NULL
   * @param min a limit of the values in Parquet's plain encoding, if one is known
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed, and never compared
  record Chunk(
      SchemaElement element,
      long offset,
      long length,
      long plainLength,
      long count,
      byte @Nullable [] min,
      byte @Nullable [] max,
      @Nullable BloomFilter bloomFilter) {
    Type type() {
      return element.type;
    }

    long lowestWord() {
      return min == null ? Long.MIN_VALUE : word(min);
    }

    long highestWord() {
      return max == null ? Long.MAX_VALUE : word(max);
    }

    private static long word(byte[] plain) {
      ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
      return plain.length == Long.BYTES
          ? bytes.getLong()
          : plain.length == Integer.BYTES ? bytes.getInt() : bytes.get();
    }
  }

  static Footer of(FileMetaData file) {
    List<Group> groups = new ArrayList<>();
    for (RowGroup group : file.row_groups) {
      Map<Integer, Chunk> chunks = new HashMap<>();
      for (int i = 0; i < group.columns.size(); i++) {
        SchemaElement element = file.schema.get(i + 1);
        chunks.put(element.field_id, chunk(element, group.columns.get(i).meta_data));
      }
      groups.add(new Group(Math.toIntExact(group.num_rows), chunks));
    }
    return new Footer(groups);
  }

  private static Chunk chunk(SchemaElement element, ColumnMetaData column) {
    Statistics statistics = column.statistics;
    long count = column.num_values - statistics.null_count;
    // A filter's header is shorter than one of its blocks.
    int bloomBytes = column.bloom_filter_length;
    return new Chunk(
        element,
        start(column),
        column.total_compressed_size,
        column.total_uncompressed_size
            + (column.isSetDictionary_page_offset() || column.type == Type.BOOLEAN
                ? 0
                : count * Long.BYTES),
        count,
        statistics.getMin_value(),
        statistics.getMax_value(),
        bloomBytes == 0
            ? null
            : new BloomFilter(
                column.bloom_filter_offset + bloomBytes % BloomFilter.BLOCK_BYTES,
                bloomBytes / BloomFilter.BLOCK_BYTES));
  }

  static long start(ColumnMetaData column) {
    return column.isSetDictionary_page_offset()
        ? column.dictionary_page_offset
        : column.data_page_offset;
  }

  int heapBytes() {
    return groups.stream().mapToInt(group -> CHUNK_BYTES * group.chunks().size()).sum();
  }
}
