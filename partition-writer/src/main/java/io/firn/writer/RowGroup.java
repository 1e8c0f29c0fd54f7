package io.firn.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.FixedColumn;
import io.firn.core.MessageColumn;
import io.firn.core.RowOrigin;
import io.firn.core.ValueType;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.IntUnaryOperator;

/** A batch encoded and compressed, on any thread, for a {@link PartitionWriter} to append. */
public final class RowGroup implements AutoCloseable {
  /** Chunks, and the bytes that their offsets count from. */
  record Part(OutputBlocks bytes, List<Chunk> chunks) {
    Part(BufferPool pool) {
      this(new OutputBlocks(pool), new ArrayList<>());
    }
  }

  final int rows;
  final long rawBytes;
  final boolean typed;
  final boolean dense;
  final Part records;
  final Part columns;
  final Map<Integer, ColumnSummary> summaries = new HashMap<>();
  final Map<Integer, IntBuffer> bloomFilters = new HashMap<>();

  private RowGroup(Batch batch, boolean typed, Packing packing, BufferPool pool) {
    this.rows = batch.rows();
    this.rawBytes = batch.rawBytes();
    this.typed = typed;
    this.dense = packing.isDense();
    this.records = new Part(pool);
    this.columns = new Part(pool);
  }

  /**
   * Encodes a batch of at least one row, whose builder may then be closed.
   *
   * @param typed false leaves the typed columns out, though the zone map still describes them
   */
  public static RowGroup encode(Batch batch, boolean typed, BufferPool pool) {
    return encode(batch, typed, Packing.QUICK, pool);
  }

  public static RowGroup encode(Batch batch, boolean typed, Packing packing, BufferPool pool) {
    return encode(batch, typed, packing, pool, task -> {});
  }

  /** The {@code helpers} are offered parts of the work, which they need never start. */
  public static RowGroup encode(
      Batch batch, boolean typed, Packing packing, BufferPool pool, Executor helpers) {
    RowGroup group = new RowGroup(batch, typed, packing, pool);
    try (RecordChunk raw = new RecordChunk(batch.raw(), packing, pool);
        ChunkEncoder encoder =
            new ChunkEncoder(batch.rows(), packing, pool, group.columns.bytes())) {
      raw.offerTo(helpers);
      group.addFixedColumns(batch, encoder, pool);
      for (Batch.TypedColumn column : batch.typed()) {
        if (typed) {
          group.add(
              encoder.encode(
                  ColumnSpec.of(column.fieldId(), column.key()).sized(column.values().digits()),
                  column.values()));
        } else {
          group.summaries.put(column.fieldId(), encoder.summarise(column.values()));
        }
      }
      if (typed) {
        group.bloomFilters.putAll(BloomFilters.build(batch, group.summaries));
      }
      group.add(group.records, raw.writeTo(group.records.bytes()));
      return group;
    } catch (RuntimeException e) {
      group.close();
      throw e;
    }
  }

  private void addFixedColumns(Batch batch, ChunkEncoder encoder, BufferPool pool) {

    if (batch.source().count() > 0) {
      add(encoder.encodeRecords(ColumnSpec.of(FixedColumn.SOURCE), batch.source()));
    }
    add(encoder.encode(ColumnSpec.of(FixedColumn.FILE_ROW_NUMBER), batch.rowNumbers()));
    if (!batch.topics().isEmpty()) {
      addTopics(batch.topics(), encoder, pool);
    }
    batch.messages().forEach((name, column) -> add(encoder.encode(ColumnSpec.of(name), column)));
    List<Batch.OriginRun> runs = batch.origins();
    try (BytesColumn names = new BytesColumn(ValueType.VARCHAR, pool, 0);
        WordColumn times = new WordColumn(ValueType.TIMESTAMP_TZ, pool);
        WordColumn ids = new WordColumn(ValueType.BIGINT, pool)) {
      for (int run = 0; run < runs.size(); run++) {
        RowOrigin origin = runs.get(run).origin();
        String fileName = origin.fileName();
        if (fileName != null) {
          byte[] name = fileName.getBytes(UTF_8);
          names.add(run, name, 0, name.length);
        }
        times.add(run, origin.loadTimeMicros());
        ids.add(run, origin.loadId());
      }
      IntUnaryOperator firstRow = run -> run < runs.size() ? runs.get(run).firstRow() : rows;
      addRuns(FixedColumn.FILENAME, names, firstRow, encoder);
      addRuns(FixedColumn.LOAD_TIME, times, firstRow, encoder);
      addRuns(FixedColumn.LOAD_ID, ids, firstRow, encoder);
    }
  }

  /** Each odd run is the rows after a topic's that have none, if there are any. */
  private void addTopics(List<Batch.TopicRun> runs, ChunkEncoder encoder, BufferPool pool) {
    try (BytesColumn names = new BytesColumn(ValueType.VARCHAR, pool, 0)) {
      for (int run = 0; run < runs.size(); run++) {
        byte[] name = runs.get(run).topic().getBytes(UTF_8);
        names.add(2 * run, name, 0, name.length);
      }
      add(
          encoder.encodeRuns(
              ColumnSpec.of(MessageColumn.TOPIC),
              names,
              run -> run % 2 == 0 ? runs.get(run / 2).firstRow() : runs.get(run / 2).endRow()));
    }
  }

  private void addRuns(
      FixedColumn column, Column perRun, IntUnaryOperator firstRow, ChunkEncoder encoder) {
    ColumnSpec spec = ColumnSpec.of(column);
    add(
        perRun.count() > 0
            ? encoder.encodeRuns(spec, perRun, firstRow)
            : encoder.encodeNulls(spec));
  }

  private void add(Chunk chunk) {
    add(columns, chunk);
  }

  private void add(Part part, Chunk chunk) {
    part.chunks().add(chunk);
    if (chunk.summary().count() > 0) {
      summaries.put(chunk.spec().fieldId(), chunk.summary());
    }
  }

  /** May be called again. */
  @Override
  public void close() {
    records.bytes().close();
    columns.bytes().close();
  }
}
