package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.firn.core.ErrorCode;
import io.firn.core.FieldKey;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import io.firn.core.Reject;
import io.firn.core.ValueType;
import io.firn.storage.ObjectStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CollectionTest extends CatalogFixture {
  @Test
  void replacedPartitionsGoOnceTheirLastSnapshotCloses() {
    apply(append(table, inline(1, 1), stored(2, 2)));
    Snapshot old = catalog.tables().snapshot(table);
    Snapshot closedTwice = catalog.tables().snapshot(table);
    closedTwice.close();
    closedTwice.close();
    apply(rewrite(table, partitions(), stored(1, 2)));

    assertThat(catalog.upkeep().collectRetired()).isTrue();
    assertThat(contents(old)).containsExactly("1..1", "2..2");

    try (Snapshot newer = catalog.tables().snapshot(table)) {
      old.close();
      assertThat(catalog.upkeep().collectRetired()).isFalse();
      assertThat(contents(newer)).containsExactly("1..2");
    }
    assertThat(store.list("")).hasSize(1);
    assertThat(count("partition_contents")).isOne();
  }

  @Test
  void largeInlinePartitionsGoAFewAtATime() {
    for (int row = 1; row <= 6; row++) {
      NewPartition small = inline(row, row);
      apply(append(table, new NewPartition(small.content(), false, 100, 600_000, small.zones())));
    }
    apply(rewrite(table, partitions(), stored(1, 6)));
    Set<Long> left = new TreeSet<>();
    catalog
        .database()
        .aroundEachCommit(() -> left.add(count("partitions WHERE object_key IS NULL")));

    catalog.upkeep().collectRetired();
    assertThat(left).containsExactly(0L, 2L, 4L, 6L);
  }

  @Test
  void anotherProcessHoldsBackCollectionUntilItsHeartbeatSaysOtherwise() {
    apply(append(table, inline(1, 1), stored(2, 2)));
    SqlCatalog reader = anotherProcess();
    Snapshot old = reader.tables().snapshot(table);
    apply(rewrite(table, partitions(), stored(1, 2)));

    reader.leases().heartbeat();
    assertThat(catalog.upkeep().collectRetired()).isTrue();
    assertThat(contents(old)).containsExactly("1..1", "2..2");

    old.close();
    reader.leases().heartbeat();
    assertThat(catalog.upkeep().collectRetired()).isFalse();
    try (Snapshot latest = reader.tables().snapshot(table)) {
      assertThat(contents(latest)).containsExactly("1..2");
    }
  }

  @Test
  void aDroppedTableLeavesOnlyItsName() {
    catalog.writes().fieldIds(table, List.of(new FieldKey(KeyPath.ROOT, ValueType.OBJECT)));
    RejectCollector rejects = catalog.writes().newRejectCollector(table);
    IntStream.range(0, 1001).forEach(line -> rejects.add(new Reject(line, 1, "bad", "{")));
    Load load = newLoad();
    apply(
        append(
            load,
            rejects.finish(),
            new Progress.FileSeen(
                "f",
                0,
                "",
                Optional.of(new LoadedContent(1, OptionalLong.empty(), "values", 1, 1, 1))),
            new Progress.RequestAnswered("key", "hash", load.origin().loadId())));
    apply(append(table, stored(2, 2)));

    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      catalog.tables().drop(table.name());
      assertThat(catalog.upkeep().collectRetired()).isTrue();
      assertThat(contents(snapshot)).containsExactly("1..1", "2..2");
    }
    assertThat(catalog.upkeep().collectRetired()).isFalse();

    assertThat(store.list("")).isEmpty();
    assertThat(
            List.of(
                "fields",
                "partitions",
                "partition_contents",
                "table_partitions",
                "loads",
                "reject_batches",
                "source_files",
                "source_file_contents",
                "answered_requests",
                "pending_deletes"))
        .allSatisfy(rows -> assertThat(count(rows)).as(rows).isZero());
  }

  @Test
  void anEndedLeaseLosesOnlyWhatItWroteAndDidNotCommit() {
    SqlCatalog ended = anotherProcess();
    NewPartition committed = stored(ended, table, 1, 1);
    RejectCollector rejects = ended.writes().newRejectCollector(table);
    rejects.add(new Reject(1, 1, "bad", "x".repeat(2_000_000)));
    RejectSet committedRejects = rejects.finish();
    ended.writes().commit(append(table, committed));
    ended.writes().commit(append(newLoad(), committedRejects));
    stored(2, 2);
    put(ended.leases().current().keyPrefix() + "notes.txt", new byte[1]);
    put(Lease.newToken() + "/t1-1.parquet", new byte[1]);
    List<String> kept = store.list("");
    stored(ended, table, 3, 3);

    try (ObjectStore.Upload unfinished = store.create(ended.writes().newPartitionKey(table))) {
      unfinished.write(ByteBuffer.allocate(1));
      ended.close();
      catalog.upkeep().collectAbandoned();
      assertThat(store.list("")).hasSize(5).isEqualTo(kept);
    }
    assertThat(count("leases")).isOne();
  }

  @Test
  void aReservedFieldGoesOnlyWhenEveryoneWhoHadItsIdHasGone() {
    List<FieldKey> keys =
        Stream.of("used", "unused")
            .map(key -> new FieldKey(KeyPath.of(key), ValueType.BIGINT))
            .toList();
    List<Integer> ids = catalog.writes().fieldIds(table, keys);
    apply(append(table, inline(1, 1, Map.of(ids.get(0), zone(1, 1)))));
    SqlCatalog second = anotherProcess();
    assertThat(second.writes().fieldIds(table, keys)).isEqualTo(ids);
    SqlCatalog third = anotherProcess();

    catalog.close();
    third.upkeep().collectAbandoned();
    assertThat(count("fields")).isEqualTo(2);

    second.close();
    third.upkeep().collectAbandoned();
    assertThat(count("fields")).isOne();
    assertThat(third.writes().fieldIds(table, keys))
        .startsWith(ids.get(0))
        .doesNotContain(ids.get(1));
  }

  @Test
  void anOutageOfTheStoreDelaysCollectionAndIdleCollectionNeverCallsIt() {
    AtomicBoolean down = new AtomicBoolean(true);
    ObjectStore unreliable =
        Reflection.newProxy(
            ObjectStore.class,
            (self, method, values) -> {
              // The keys are settings, and take no request.
              if (down.get() && !method.getName().equals("keyring")) {
                throw new FirnException(ErrorCode.STORAGE_UNAVAILABLE, "down");
              }
              return method.invoke(store, values);
            });
    stored(1, 1);
    catalog.close();
    Upkeep upkeep = anotherProcess(unreliable).upkeep();
    assertFails(ErrorCode.STORAGE_UNAVAILABLE, upkeep::collectAbandoned);

    down.set(false);
    upkeep.collectAbandoned();
    assertThat(store.list("")).isEmpty();

    down.set(true);
    upkeep.collectAbandoned();
    assertThat(upkeep.collectRetired()).isFalse();
  }

  @Test
  void aDeletionThatFailsIsRepeated() throws IOException {
    apply(append(table, stored(1, 1)));
    Path file = store.localPath(store.list("").get(0));
    Files.delete(file);
    Path obstacle = Files.createDirectories(file.resolve("obstacle"));
    catalog.tables().drop(table.name());
    assertFails(ErrorCode.STORAGE_UNAVAILABLE, catalog.upkeep()::collectRetired);

    Files.delete(obstacle);
    catalog.upkeep().collectRetired();
    assertThat(file).doesNotExist();
  }
}
