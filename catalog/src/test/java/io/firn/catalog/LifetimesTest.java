package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.config.SettingsLoader;
import io.firn.core.Bounds;
import io.firn.core.FieldKey;
import io.firn.core.KeyPath;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import io.firn.core.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The records that go with age, and what must outlast them. */
class LifetimesTest extends CatalogFixture {
  private static final Duration PAST_LOADS = Duration.ofDays(15);
  private static final Duration PAST_REJECTS = Duration.ofDays(91);

  @Test
  void loadsGoByAgeAndThoseWithRejectsLater() {
    record(Load.Status.LOADED, "clean");
    Load partial = record(Load.Status.PARTIALLY_LOADED, "partial");
    Load failed = record(Load.Status.LOAD_FAILED, "failed");

    assertThat(after(Duration.ofDays(13))).hasSize(3);
    assertThat(after(Duration.ofDays(2))).containsExactly(partial, failed);
    assertThat(store.list("")).hasSize(2);
    assertThat(after(PAST_REJECTS)).as("RETRY still finds the file").containsExactly(failed);
    assertThat(count("reject_batches")).isZero();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void theReplaysOfAFileStayKnownToItsTableAndItsClones() {
    long file = record(Load.Status.PARTIALLY_LOADED, "file").origin().loadId();
    long batch = record(Load.Status.PARTIALLY_LOADED, null).origin().loadId();
    Load replay = load(Load.Status.LOADED, null);
    long by = replay.origin().loadId();
    apply(
        append(
            replay,
            RejectSet.NONE,
            new Progress.RejectsReplayed(file, List.of(1L, 2L, 3L), by),
            new Progress.RejectsReplayed(batch, List.of(1L), by)));

    assertThat(after(PAST_REJECTS)).isEmpty();
    assertThat(count("replayed_rejects")).isEqualTo(1);
    Table clone = catalog.timeTravel().clone(table, Optional.empty(), TableName.of("clone"), false);
    assertThat(catalog.ledger().replaysOf(clone, List.of(file))).containsExactly(by);
  }

  @Test
  void aFailureDoesNotOutlastTheLoadThatMadeUpForIt() {
    record(Load.Status.LOAD_FAILED, "file");
    record(Load.Status.LOADED, "file");

    assertThat(after(PAST_LOADS)).isEmpty();
  }

  @Test
  void surplusBatchesGoUnlessAnIdempotencyKeyNeedsThem() {
    catalog.close();
    catalog = openWith(Map.of("history.max_batches", "2"), false);
    Load keyed = load(Load.Status.LOADED, null);
    apply(
        append(
            keyed,
            RejectSet.NONE,
            new Progress.RequestAnswered("key", "hash", keyed.origin().loadId())));
    Load file = record(Load.Status.LOADED, "file");
    record(Load.Status.LOADED, null);
    List<Load> newest = List.of(record(Load.Status.LOADED, null), record(Load.Status.LOADED, null));

    assertThat(after(Duration.ofMinutes(5)))
        .containsExactly(keyed, file, newest.get(0), newest.get(1));
    assertThat(catalog.ledger().answer(table, "key").orElseThrow().load()).isEqualTo(keyed);
    after(Duration.ofDays(8));
    assertThat(after(Duration.ZERO)).doesNotContain(keyed);
  }

  @Test
  void aBusyTableLosesItsSurplusAtOnce() {
    catalog.close();
    catalog = openWith(Map.of("history.max_batches", "1000"), false);
    Load file = record(Load.Status.LOADED, "file");
    Load partial = record(Load.Status.PARTIALLY_LOADED, null);
    List<Load> keyed = recordBatches(100, true);
    recordBatches(900, false);
    List<Load> newest = new ArrayList<>(recordBatches(999, false));
    catalog.upkeep().forgetSurplusLoads();
    assertThat(count("loads")).isEqualTo(2001);

    newest.addAll(recordBatches(1, false));
    catalog.upkeep().forgetSurplusLoads();
    List<Load> left = new ArrayList<>();
    catalog.history().loads(table, left::add);
    assertThat(left)
        .isEqualTo(Stream.of(List.of(file, partial), keyed, newest).flatMap(List::stream).toList());
    List<String> keys = keyed.stream().map(LifetimesTest::key).toList();
    assertThat(
            catalog
                .ledger()
                .usedKeys(table, Stream.concat(Stream.of("new"), keys.stream()).toList()))
        .hasSameElementsAs(keys);
  }

  private List<Load> recordBatches(int count, boolean keyed) {
    List<Load> loads = Stream.generate(() -> load(Load.Status.LOADED, null)).limit(count).toList();
    apply(
        new Commit.Append(
            UUID.randomUUID(),
            table,
            List.of(),
            Map.of(),
            loads.stream().map(load -> new Commit.FinishedLoad(load, RejectSet.NONE)).toList(),
            loads.stream()
                .filter(load -> keyed)
                .<Progress>map(
                    load -> new Progress.RequestAnswered(key(load), "hash", load.origin().loadId()))
                .toList()));
    return loads;
  }

  private static String key(Load load) {
    return "key " + load.origin().loadId();
  }

  @Test
  void aSchemaChangeStillNamesItsLoad() {
    int field =
        catalog
            .writes()
            .fieldIds(table, List.of(new FieldKey(new KeyPath(List.of("a")), ValueType.BIGINT)))
            .get(0);
    Load load = load(Load.Status.LOADED, "first");
    apply(
        new Commit.Append(
            UUID.randomUUID(),
            table,
            List.of(inline(1, 1, Map.of(field, zone(1, 1)))),
            Map.of(field, load.origin().loadId()),
            List.of(new Commit.FinishedLoad(load, RejectSet.NONE)),
            List.of()));

    assertThat(after(PAST_LOADS)).isEmpty();
    List<History.SchemaChange> changes = new ArrayList<>();
    catalog.history().schemaChanges(table, changes::add);
    assertThat(changes).singleElement().asString().contains(load.origin().toString());
  }

  @Test
  void aDropIsRememberedOnlyWhileTheInboxCouldUndoIt() throws IOException {
    Table fed = catalog.tables().create(TableName.of("fed"));
    Files.createDirectories(folder.resolve("inbox/FED"));
    catalog.tables().drop(fed.name());
    catalog.tables().drop(table.name());
    catalog.upkeep().collectRetired();

    after(PAST_LOADS);

    assertThat(catalog.tables().droppedAt(fed.name())).isPresent();
    assertThat(catalog.tables().droppedAt(table.name())).isEmpty();
  }

  @Test
  void aSegmentLosesTheBoundsOfACollectedPartition() {
    apply(
        append(
            table,
            LongStream.range(0, 2L * ZoneGrouper.SEGMENT_PARTITIONS)
                .mapToObj(row -> listed(row))
                .toArray(NewPartition[]::new)));
    catalog.upkeep().groupZones(table);
    apply(rewrite(table, partitions().subList(0, 1)));

    catalog.upkeep().collectRetired();

    for (String rows : List.of("zone_segments", "zone_segment_columns")) {
      ZoneBlock block =
          new ZoneBlock(
              database.read(
                  handle -> handle.select("SELECT zones FROM " + rows).mapTo(byte[].class).one()));
      assertThat(
              block
                  .numbers()
                  .mapToLong(number -> ((Bounds.Longs) block.zone(number).bounds()).min())
                  .min())
          .as(rows)
          .hasValue(1);
    }
    assertThat(partitions()).hasSize(2 * ZoneGrouper.SEGMENT_PARTITIONS - 1);
  }

  @Test
  void aCopiedCatalogDeletesNoFileOfTheOriginalUntilItAdoptsThem() {
    apply(append(table, stored(1, 1)));
    stored(2, 2);
    catalog.close();
    database.change(handle -> handle.execute("UPDATE catalog_store SET home = 'elsewhere'"));

    catalog = openWith(Map.of("history.retention", "0s"), false);
    List<String> inherited = store.list("");
    apply(append(table, stored(3, 3)));
    catalog.tables().drop(table.name());
    after(Duration.ZERO);
    assertThat(store.list("")).hasSize(2).hasSameElementsAs(inherited);

    catalog.close();
    catalog = openWith(Map.of(), true);
    after(Duration.ZERO);
    assertThat(store.list("")).isEmpty();
  }

  private SqlCatalog openWith(Map<String, String> settings, boolean adopts) {
    Host host = newHost(folder);
    Host.Keeping keeping =
        new Host.Keeping(
            SettingsLoader.forData(folder, settings).history(),
            folder.resolve("inbox"),
            true,
            adopts);
    return anotherProcess(
        store,
        new Host(host.holder(), false, host.store(), host.cipher(), keeping, host.release()));
  }

  /** Stored, as far as the catalog knows. */
  private NewPartition listed(long row) {
    return new NewPartition(
        new NewPartition.Stored(catalog.writes().newPartitionKey(table)),
        true,
        100,
        10,
        inline(row, row).zones());
  }

  private List<Load> after(Duration time) {
    clock.advance(time);
    catalog.upkeep().collectAbandoned();
    catalog.upkeep().collectRetired();
    return loads();
  }

  private Load load(Load.Status status, @Nullable String file) {
    return new Load(
        new RowOrigin(catalog.writes().nextLoadIds(1), 123, file),
        status,
        Load.Change.NEW,
        Optional.of(clock.instant()),
        1,
        1,
        status == Load.Status.LOADED ? 0 : 1,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  private Load record(Load.Status status, @Nullable String file) {
    Load load = load(status, file);
    RejectSet rejects = RejectSet.NONE;
    if (status != Load.Status.LOADED) {
      String key = catalog.leases().current().rejectsKey(table, load.origin().loadId());
      put(key, new byte[1]);
      rejects = new RejectSet(List.of(new Reject(1, 1, "bad", "{")), List.of(key));
    }
    apply(append(load, rejects));
    return load;
  }
}
