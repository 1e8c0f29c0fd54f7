package io.firn.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.catalog.Commit;
import io.firn.catalog.CommitOutcome;
import io.firn.catalog.NewPartition;
import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.TableName;
import io.firn.core.ZoneMap;
import io.firn.storage.TableStore;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A catalog with one table. */
final class ReaderFixture implements AutoCloseable {
  final Settings settings;
  final TableStore store;
  private final Catalog catalog;
  private final Table table;

  ReaderFixture(Path data) {
    this(data, Map.of());
  }

  ReaderFixture(Path data, Map<String, String> overrides) {
    settings = SettingsLoader.forData(data, overrides);
    store = TableStore.open(settings);
    catalog = Catalogs.open(settings, store, Clock.systemUTC());
    table = catalog.tables().create(TableName.of("events"));
  }

  void addInline(byte[] bytes, long rows) {
    add(new NewPartition.Inline(ByteBuffer.wrap(bytes)), rows, 1, bytes.length);
  }

  void addStored(byte[] bytes, long rows) {
    addStored(bytes, rows, 1);
  }

  void addStored(byte[] bytes, long rows, long rawBytes) {
    String key = catalog.writes().newPartitionKey(table);
    store.put(key, bytes);
    add(new NewPartition.Stored(key), rows, rawBytes, bytes.length);
  }

  Snapshot snapshot() {
    return catalog.tables().snapshot(table);
  }

  static List<Partition> all(Snapshot snapshot) {
    return snapshot.partitions(Set.of(), zones -> true);
  }

  private void add(NewPartition.Content content, long rows, long rawBytes, long storedBytes) {
    NewPartition partition =
        new NewPartition(content, false, rawBytes, storedBytes, new ZoneMap(rows, Map.of()));
    Commit commit =
        new Commit.Append(
            UUID.randomUUID(), table, List.of(partition), Map.of(), List.of(), List.of());
    assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Applied.class);
  }

  @Override
  public void close() {
    catalog.close();
    store.close();
  }
}
