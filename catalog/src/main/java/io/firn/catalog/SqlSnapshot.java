package io.firn.catalog;

import io.firn.core.TableSchema;
import io.firn.core.ZoneMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A table's state, with the pin that keeps its partitions from being collected. */
final class SqlSnapshot implements Snapshot {
  private final TableState state;
  private final Database database;
  private final ZoneReader zones;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  SqlSnapshot(TableState state, Database database, ZoneReader zones, Runnable release) {
    this.state = state;
    this.database = database;
    this.zones = zones;
    this.release = release;
  }

  @Override
  public Table table() {
    return state.table();
  }

  @Override
  public long version() {
    return state.version();
  }

  @Override
  public TableSchema schema() {
    return state.schema().get();
  }

  @Override
  public Totals totals() {
    return state.totals();
  }

  @Override
  public List<Partition> partitions(Set<Integer> fieldIds, Predicate<ZoneMap> mayMatch) {
    return zones.matching(state.partitions(), fieldIds, mayMatch);
  }

  @Override
  public byte[] inlineBytes(Partition partition) {
    return database
        .readRow(
            "SELECT inline_bytes FROM partition_contents WHERE partition_id = ? AND inline_bytes IS NOT NULL",
            partition.id(),
            row -> row.getBytes(1))
        .orElseThrow(() -> ZoneReader.gone("partition " + partition.id()));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
