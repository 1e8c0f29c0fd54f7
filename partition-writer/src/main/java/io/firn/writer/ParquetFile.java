package io.firn.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.firn.core.BloomFilter;
import io.firn.core.FormatVersion;
import io.firn.core.ZoneMap;
import io.firn.typeinfer.column.BufferPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Lays row groups out as one Parquet file, whose schema is the union of their columns. */
public final class ParquetFile {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  /** Readers parse this to decide whether to trust statistics and delta pages. */
  private static final String CREATED_BY =
      "firn version " + FormatVersion.CURRENT + ".0.0 (build firn)";

  /** The footer entries of a row group, by field id. */
  private record Group(int rows, Map<Integer, ColumnChunk> columns) {}

  private final Consumer<ByteBuffer> output;
  private final BufferPool pool;
  private final Map<Integer, ColumnSpec> schema = new TreeMap<>();
  private final Map<Integer, ColumnSummary> summaries = new HashMap<>();
  private final List<Group> groups = new ArrayList<>();
  private final BloomSection bloomSection = new BloomSection();
  private Map<Integer, List<BloomFilter>> bloomFilters = Map.of();
  private boolean begun;
  private long position = MAGIC.length;
  private long rows;
  private long rawBytes;

  public ParquetFile(Consumer<ByteBuffer> output, BufferPool pool) {
    this.output = output;
    this.pool = pool;
  }

  long rawBytes() {
    return rawBytes;
  }

  long storedBytes() {
    return position;
  }

  /** Known once the file is finished. */
  Map<Integer, List<BloomFilter>> bloomFilters() {
    return bloomFilters;
  }

  public void append(RowGroup rowGroup) {
    Group group = new Group(rowGroup.rows, new TreeMap<>());
    groups.add(group);
    addChunks(group, rowGroup.records.chunks(), rowGroup.records.bytes());
    addChunks(group, rowGroup.columns.chunks(), rowGroup.columns.bytes());
    bloomSection.add(rowGroup, group.columns());
    rowGroup.summaries.forEach((id, summary) -> summaries.merge(id, summary, ColumnSummary::union));
    rows += rowGroup.rows;
    rawBytes += rowGroup.rawBytes;
  }

  /** Writes the footer. */
  public ZoneMap finish() {
    groups.forEach(this::addMissingColumns);
    ByteWriter footer = new ByteWriter();
    try {
      bloomFilters = bloomSection.write(position, this::write);
      Util.writeFileMetaData(metadata(), footer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    footer.littleEndian(footer.size(), Integer.BYTES);
    footer.write(MAGIC, 0, MAGIC.length);
    write(ByteBuffer.wrap(footer.array(), 0, footer.size()));
    return new ZoneMap(rows, Maps.transformValues(summaries, ColumnSummary::zone));
  }

  private void addMissingColumns(Group group) {
    if (group.columns().size() == schema.size()) {
      return;
    }
    try (OutputBlocks bytes = new OutputBlocks(pool);
        ChunkEncoder encoder = new ChunkEncoder(group.rows(), Packing.QUICK, pool, bytes)) {
      List<Chunk> nulls =
          schema.values().stream()
              .filter(spec -> !group.columns().containsKey(spec.fieldId()))
              .map(encoder::encodeNulls)
              .toList();
      addChunks(group, nulls, bytes);
    }
  }

  private void addChunks(Group group, List<Chunk> chunks, OutputBlocks bytes) {
    for (Chunk chunk : chunks) {
      schema.putIfAbsent(chunk.spec().fieldId(), chunk.spec());
      group.columns().put(chunk.spec().fieldId(), chunk.footerEntry(group.rows(), position));
    }
    bytes.writeTo(this::write);
  }

  private FileMetaData metadata() {
    List<SchemaElement> elements = new ArrayList<>();
    elements.add(new SchemaElement("firn").setNum_children(schema.size()));
    schema.values().forEach(spec -> elements.add(spec.schemaElement()));
    return new FileMetaData(
            1, elements, rows, groups.stream().map(ParquetFile::footerEntry).toList())
        .setCreated_by(CREATED_BY)
        .setKey_value_metadata(
            List.of(
                new KeyValue(FormatVersion.FOOTER_KEY)
                    .setValue(String.valueOf(FormatVersion.CURRENT))))
        .setColumn_orders(
            Collections.nCopies(schema.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
  }

  private static org.apache.parquet.format.RowGroup footerEntry(Group group) {
    List<ColumnChunk> columns = List.copyOf(group.columns().values());
    long uncompressed =
        columns.stream().mapToLong(column -> column.meta_data.total_uncompressed_size).sum();
    long compressed =
        columns.stream().mapToLong(column -> column.meta_data.total_compressed_size).sum();
    return new org.apache.parquet.format.RowGroup(columns, uncompressed, group.rows())
        .setFile_offset(columns.get(0).meta_data.data_page_offset)
        .setTotal_compressed_size(compressed);
  }

  private void write(ByteBuffer bytes) {
    // Not in the constructor, whose failure would leave its caller nothing to close.
    if (!begun) {
      begun = true;
      output.accept(ByteBuffer.wrap(MAGIC));
    }
    position += bytes.remaining();
    output.accept(bytes);
  }
}
