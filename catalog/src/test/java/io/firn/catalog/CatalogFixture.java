package io.firn.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.config.SettingsLoader;
import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.FixedColumn;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import io.firn.core.Trait;
import io.firn.core.ZoneMap;
import io.firn.storage.LocalObjectStore;
import io.firn.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A catalog with one table, on each database. A test partition holds the rows {@code first..last}.
 */
@ParameterizedClass
@EnumSource(Backend.class)
abstract class CatalogFixture {
  static final String AWKWARD = "a\0b'\"; -- \\ :x <y> ? \uD83D\uDE00 \uD800";
  static final int ROW = FixedColumn.FILE_ROW_NUMBER.fieldId();

  @Parameter Backend backend;
  @TempDir Path folder;

  final SteppedClock clock = new SteppedClock();
  LocalObjectStore store;
  Database database;
  SqlCatalog catalog;
  Table table;

  private final List<AutoCloseable> opened = new ArrayList<>();
  private Supplier<Database> databases;

  @BeforeEach
  void openCatalog() {
    store = new LocalObjectStore(folder.resolve("store"));
    databases = backend.newDatabase(folder);
    database = databases.get();
    opened.add(database);
    catalog = anotherProcess();
    table = catalog.tables().create(TableName.of("events"));
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  SqlCatalog anotherProcess() {
    return anotherProcess(store);
  }

  SqlCatalog anotherProcess(ObjectStore objects) {
    return anotherProcess(objects, newHost(folder));
  }

  SqlCatalog anotherProcess(ObjectStore objects, Host host) {
    SqlCatalog another = SqlCatalog.open(databases.get(), objects, clock, host);
    opened.add(another);
    return another;
  }

  static Host newHost(Path folder) {
    return new Host(
        UUID.randomUUID().toString(),
        false,
        new StoreLocation("the data folder", ""),
        new CredentialCipher(Optional.empty(), folder.resolve("secret.key")),
        Host.Keeping.of(SettingsLoader.forData(folder, Map.of("history.retention", "0s"))),
        () -> {});
  }

  long count(String from) {
    return database.read(
        handle -> handle.select("SELECT count(*) FROM " + from).mapTo(long.class).one());
  }

  static ColumnZone zone(long first, long last, Trait... traits) {
    return new ColumnZone(last - first + 1, 1, 10, new Bounds.Longs(first, last), Set.of(traits));
  }

  static NewPartition inline(long first, long last) {
    return inline(first, last, Map.of());
  }

  static NewPartition inline(long first, long last, Map<Integer, ColumnZone> typed) {
    Map<Integer, ColumnZone> zones = new HashMap<>(typed);
    zones.put(ROW, zone(first, last));
    return new NewPartition(
        new NewPartition.Inline(ByteBuffer.wrap(content(first, last))),
        false,
        100,
        10,
        new ZoneMap(last - first + 1, zones));
  }

  NewPartition stored(Catalog writer, Table into, long first, long last) {
    String key = writer.writes().newPartitionKey(into);
    put(key, content(first, last));
    return new NewPartition(
        new NewPartition.Stored(key), true, 100, 10, inline(first, last).zones());
  }

  NewPartition stored(long first, long last) {
    return stored(catalog, table, first, last);
  }

  void put(String key, byte[] content) {
    store.put(key, content);
  }

  static Commit.Append append(Table into, NewPartition... added) {
    return new Commit.Append(
        UUID.randomUUID(), into, List.of(added), Map.of(), List.of(), List.of());
  }

  Commit.Append append(Load load, RejectSet rejects, Progress... progress) {
    return new Commit.Append(
        UUID.randomUUID(),
        table,
        List.of(inline(1, 1)),
        Map.of(),
        List.of(new Commit.FinishedLoad(load, rejects)),
        List.of(progress));
  }

  static Commit.Rewrite rewrite(Table of, List<Partition> removed, NewPartition... added) {
    return new Commit.Rewrite(
        UUID.randomUUID(), of, removed.stream().map(Partition::id).toList(), List.of(added), true);
  }

  Load newLoad() {
    return new Load(
        new RowOrigin(catalog.writes().nextLoadIds(1), 123, AWKWARD),
        Load.Status.PARTIALLY_LOADED,
        Load.Change.GROWN,
        Optional.of(clock.instant()),
        1L << 40,
        2,
        3,
        Optional.of(AWKWARD),
        Optional.of(""),
        Optional.empty());
  }

  void apply(Commit commit) {
    assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Applied.class);
  }

  void assertRefused(Commit commit, CommitOutcome.Reason reason) {
    assertThat(catalog.writes().commit(commit)).isEqualTo(new CommitOutcome.Refused(reason));
  }

  static void assertFails(ErrorCode code, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            FirnException.class, failure -> assertThat(failure.code()).isEqualTo(code));
  }

  static List<Partition> all(Snapshot snapshot) {
    return snapshot.partitions(Set.of(ROW), zones -> true);
  }

  List<Partition> partitions() {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      return all(snapshot);
    }
  }

  List<String> contents() {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      return contents(snapshot);
    }
  }

  /** Reads every partition's bytes, wherever they are. */
  List<String> contents(Snapshot snapshot) {
    List<String> contents = new ArrayList<>();
    for (Partition partition : all(snapshot)) {
      try (InputStream in =
          partition
              .objectKey()
              .map(store::read)
              .orElseGet(() -> new ByteArrayInputStream(snapshot.inlineBytes(partition)))) {
        contents.add(new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return contents;
  }

  List<Load> loads() {
    List<Load> loads = new ArrayList<>();
    catalog.history().loads(table, loads::add);
    return loads;
  }

  private static byte[] content(long first, long last) {
    return (first + ".." + last).getBytes(UTF_8);
  }
}
