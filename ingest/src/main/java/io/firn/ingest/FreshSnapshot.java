package io.firn.ingest;

import com.google.common.collect.Sets;
import io.firn.catalog.HybridRows;
import io.firn.catalog.HybridSnapshot;
import io.firn.catalog.NewPartition;
import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.core.BloomFilter;
import io.firn.core.ColumnZone;
import io.firn.core.Digits;
import io.firn.core.Field;
import io.firn.core.FixedColumn;
import io.firn.core.Pin;
import io.firn.core.RowId;
import io.firn.core.StoredRow;
import io.firn.core.TableSchema;
import io.firn.core.ZoneMap;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.PathRegistry;
import io.firn.writer.PartitionWriter;
import io.firn.writer.RowGroup;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A hybrid table's partitions, and after them one that is made of its row store. */
final class FreshSnapshot implements HybridSnapshot {
  private static final PartitionWriter.Sizes IN_MEMORY =
      new PartitionWriter.Sizes(Long.MAX_VALUE, Long.MAX_VALUE);

  private record Fresh(Partition partition, ByteBuffer bytes, TableSchema schema) {}

  private final Snapshot stored;
  private final Optional<Fresh> fresh;
  private final Map<Long, List<RowId>> deadByPartition = new HashMap<>();

  FreshSnapshot(Services services, HybridRows.Contents contents) {
    stored = contents.snapshot();
    List<RowId> dead = new ArrayList<>(contents.dead());
    contents.pending().forEach(row -> row.hides().ifPresent(dead::add));
    Collections.sort(dead);

    MergedRows.candidates(stored, dead)
        .forEach((partition, ids) -> deadByPartition.put(partition.id(), ids));
    List<StoredRow> rows = contents.pending().stream().flatMap(row -> row.row().stream()).toList();
    fresh =
        rows.isEmpty() ? Optional.empty() : Optional.of(encode(services, stored.schema(), rows));
  }

  /** New paths get ids that only this snapshot knows. */
  private static Fresh encode(Services services, TableSchema schema, List<StoredRow> rows) {
    AtomicInteger lastFieldId =
        new AtomicInteger(
            IntStream.concat(
                    schema.fields().stream().mapToInt(Field::id),
                    schema.pins().stream().mapToInt(Pin::number))
                .max()
                .orElse(FixedColumn.FIRST_TYPED_FIELD_ID));
    PathRegistry registry =
        new PathRegistry(
            schema,
            services.settings().inference(),
            keys -> keys.stream().map(key -> lastFieldId.incrementAndGet()).toList());
    KeptDecimals decimals = new KeptDecimals(schema);
    try (BatchBuilder builder = new BatchBuilder(registry, services.pool(), 0);
        PartitionWriter writer =
            new PartitionWriter(services.store(), () -> "", IN_MEMORY, services.pool())) {
      for (StoredRow row : rows) {
        builder.convertedBy(decimals.of(row.raw()));
        builder.add(row);
      }
      Batch batch = builder.finish();
      try (RowGroup rowGroup = RowGroup.encode(batch, true, services.pool())) {
        writer.append(rowGroup);
      }
      NewPartition written = writer.finish().get(0);
      return new Fresh(
          new Partition(
              Partition.newUnstoredId(),
              Optional.empty(),
              true,
              written.rawBytes(),
              written.storedBytes(),
              services.clock().instant(),
              written.zones()),
          ((NewPartition.Inline) written.content()).bytes(),
          widened(schema, batch, written.zones()));
    }
  }

  private static TableSchema widened(TableSchema schema, Batch batch, ZoneMap zones) {
    Map<Integer, Field> fields = new HashMap<>();
    schema.fields().forEach(field -> fields.put(field.id(), field));
    for (Batch.TypedColumn column : batch.typed()) {
      ColumnZone zone = zones.column(column.fieldId());
      if (zone != null && column.fieldId() < Pin.FIRST_FIELD_ID) {
        fields.merge(
            column.fieldId(),
            new Field(column.fieldId(), column.key(), zone.count(), zone.traits(), zone.digits()),
            (old, added) ->
                new Field(
                    old.id(),
                    old.key(),
                    old.count() + added.count(),
                    Sets.union(old.traits(), added.traits()),
                    Digits.union(old.digits(), added.digits())));
      }
    }
    return new TableSchema(fields.values(), List.copyOf(schema.pins()));
  }

  @Override
  public List<RowId> deadRows(Partition partition) {
    return deadByPartition.getOrDefault(partition.id(), List.of());
  }

  @Override
  public Table table() {
    return stored.table();
  }

  @Override
  public long version() {
    return stored.version();
  }

  @Override
  public TableSchema schema() {
    return fresh.map(Fresh::schema).orElseGet(stored::schema);
  }

  /** Dead rows count here, as they do in the schema. */
  @Override
  public Totals totals() {
    Totals totals = stored.totals();
    List<Partition> added = fresh.stream().map(Fresh::partition).toList();
    return new Totals(
        totals.partitions() + added.size(),
        totals.inlinePartitions() + added.size(),
        totals.rows() + added.stream().mapToLong(each -> each.zones().rows()).sum(),
        totals.rawBytes() + added.stream().mapToLong(Partition::rawBytes).sum(),
        totals.storedBytes() + added.stream().mapToLong(Partition::storedBytes).sum());
  }

  @Override
  public void visit(Set<Integer> fieldIds, boolean newestFirst, Visitor visitor) {
    Optional<Partition> newest = fresh.map(Fresh::partition);
    newest.filter(any -> newestFirst).ifPresent(visitor::visit);
    stored.visit(fieldIds, newestFirst, visitor);
    newest.filter(any -> !newestFirst).ifPresent(visitor::visit);
  }

  @Override
  public List<Partition> withZones(List<Partition> partitions, Set<Integer> fieldIds) {
    Iterator<Partition> others = stored.withZones(withoutFresh(partitions), fieldIds).iterator();
    return partitions.stream().map(each -> isFresh(each) ? each : others.next()).toList();
  }

  @Override
  public Map<Long, Map<Integer, List<BloomFilter>>> bloomFilters(List<Partition> partitions) {
    return stored.bloomFilters(withoutFresh(partitions));
  }

  @Override
  public byte[] inlineBytes(Partition partition) {
    if (!isFresh(partition)) {
      return stored.inlineBytes(partition);
    }
    ByteBuffer file = fresh.orElseThrow().bytes().duplicate();
    byte[] bytes = new byte[file.remaining()];
    file.get(bytes);
    return bytes;
  }

  private static List<Partition> withoutFresh(List<Partition> partitions) {
    return partitions.stream().filter(each -> !isFresh(each)).toList();
  }

  private static boolean isFresh(Partition partition) {
    return partition.id() < 0;
  }

  @Override
  public void close() {
    stored.close();
  }
}
