package io.firn.catalog;

import static io.firn.catalog.CatalogFixture.append;
import static io.firn.catalog.CatalogFixture.assertFails;
import static io.firn.catalog.CatalogFixture.inline;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.RowOrigin;
import io.firn.core.Secret;
import io.firn.core.TableName;
import io.firn.storage.LocalObjectStore;
import io.firn.testing.Postgres;
import io.firn.testing.TcpProxy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a database across a network can suffer. */
class PostgresTest {
  private static final TableName NAME = TableName.of("events");
  private static final Map<String, String> BUCKET = Map.of("storage.url", "s3://shared");

  @TempDir Path folder;

  private final TcpProxy network = new TcpProxy(Postgres.shared().port());

  /** Unprepared, so that the proxy sees each COMMIT as text. */
  private final String url = Backend.newSchema(network.port()) + "&prepareThreshold=0";

  @AfterEach
  void closeNetwork() {
    network.close();
  }

  @Test
  void aCommitWhoseReplyIsLostIsAppliedOnce() {
    try (Catalog catalog = open("data", Map.of())) {
      Table table = catalog.tables().create(NAME);
      catalog.writes().commit(append(table, inline(1, 1)));
      Commit commit = append(table, inline(2, 2));
      network.swallowReplyTo("COMMIT");

      assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Unknown.class);
      await().until(() -> rows(catalog, table) == 2);
      assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Applied.class);
      assertThat(rows(catalog, table)).isEqualTo(2);
    }
  }

  @Test
  void noClaimOrRunningLoadIsStrandedByTheNetwork() {
    try (Catalog catalog = open("data", Map.of())) {
      FileQueue queue = catalog.fileQueue();
      queue.add(NAME, List.of("a"));
      network.swallowReplyTo("COMMIT");
      assertFails(ErrorCode.CATALOG_UNAVAILABLE, () -> queue.claim(NAME, 1));
      List<FileQueue.Claimed> claimed = queue.claim(NAME, 1);
      assertThat(claimed).hasSize(1);

      network.swallowReplyTo("DELETE FROM queued_files");
      assertFails(ErrorCode.CATALOG_UNAVAILABLE, () -> queue.finish(NAME, claimed));
      assertThat(queue.backlog(NAME).files()).isZero();

      Table table = catalog.tables().create(NAME);
      catalog.writes().beginLoad(table, new RowOrigin(1, 1, null));
      network.swallowReplyTo("DELETE FROM running_loads");
      assertFails(ErrorCode.CATALOG_UNAVAILABLE, () -> catalog.writes().abandonLoad(1));
      catalog.upkeep().collectAbandoned();
      assertThat(runningLoads(catalog, table)).isEmpty();
    }
  }

  @Test
  void workGoesOnAfterTheDatabaseRestarts() {
    try (Catalog catalog = open("data", Map.of())) {
      Table table = catalog.tables().create(NAME);
      Commit commit = append(table, inline(1, 1));
      Postgres.shared().stop();
      try {
        assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Unknown.class);
      } finally {
        Postgres.shared().start();
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> catalog.writes().commit(commit) instanceof CommitOutcome.Applied);
      // A connection used in the last half second is not checked, so a read may still fail once.
      await().ignoreException(FirnException.class).until(() -> rows(catalog, table) == 1);
    }
  }

  @Test
  void aDatabaseThatDoesNotAnswerIsGivenUpOn() {
    Secret impatient = new Secret(url + "&socketTimeout=1");
    try (Database database = Databases.postgres(impatient, Optional.empty(), Optional.empty())) {
      assertFails(
          ErrorCode.CATALOG_UNAVAILABLE,
          () -> database.change(handle -> handle.execute("SELECT pg_sleep(3)")));
      int one = database.write(handle -> handle.select("SELECT 1").mapTo(int.class).one());
      assertThat(one).isOne();
    }
  }

  @Test
  void aRestartEndsItsOwnFormerLeaseAndNoOther() {
    Table table;
    try (Catalog live = open("live", BUCKET)) {
      table = live.tables().create(NAME);
      live.fileQueue().add(NAME, List.of("a", "b"));
      live.fileQueue().claim(NAME, 1);
      live.writes().beginLoad(table, new RowOrigin(1, 1, null));
      try (Catalog crashed = open("crashed", BUCKET)) {
        crashed.fileQueue().claim(NAME, 1);
        crashed.writes().beginLoad(table, new RowOrigin(2, 1, null));
        network.swallowReplyTo("UPDATE leases SET ended_at");
      }
      assertThat(runningLoads(live, table)).containsExactly(1L, 2L);

      try (Catalog restarted = open("crashed", BUCKET)) {
        assertThat(runningLoads(restarted, table)).containsExactly(1L);
        assertThat(restarted.fileQueue().claim(NAME, 2))
            .extracting(FileQueue.Claimed::path)
            .containsExactly("b");
      }
    }
  }

  @Test
  void twoDataFoldersAreTwoLocalStores() {
    try (Catalog first = open("first", Map.of())) {
      assertThatThrownBy(() -> open("second", Map.of()))
          .hasMessageStartingWith("This catalog keeps its files in the data folder whose firn.id");
      assertThat(first.writes().commit(append(first.tables().create(NAME), inline(1, 1))))
          .isInstanceOf(CommitOutcome.Applied.class);
    }
  }

  @Test
  void aSchemaThatHoldsOtherTablesIsLeftAlone() {
    Jdbi.create(url).useHandle(handle -> handle.execute("CREATE TABLE theirs (id INTEGER)"));
    assertThatThrownBy(() -> open("data", Map.of())).hasMessageContaining("currentSchema");
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:PORT/absent?user=postgres&password=hunter2, does not exist",
    "127.0.0.1:99999/firn?password=hunter2, not a valid PostgreSQL URL",
    "127.0.0.1:PORT/firn?password=hunter2%zz, not a valid PostgreSQL URL",
    "me:hunter2@127.0.0.1:PORT/firn, catalog.url is not valid"
  })
  void noErrorShowsThePassword(String address, String expected) {
    String wrong = "jdbc:postgresql://" + address.replace("PORT", "" + network.port());
    Throwable failure = catchThrowable(() -> open("data", Map.of("catalog.url", wrong)));

    assertThat(failure).isInstanceOf(FirnException.class).hasMessageContaining(expected);
    assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("hunter2");
  }

  private Catalog open(String data, Map<String, String> overrides) {
    Map<String, String> all = new HashMap<>(overrides);
    all.putIfAbsent("catalog.url", url);
    return Catalogs.open(
        SettingsLoader.forData(folder.resolve(data), all),
        new LocalObjectStore(folder.resolve("store")),
        Clock.systemUTC());
  }

  private static long rows(Catalog catalog, Table table) {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      return snapshot.totals().rows();
    }
  }

  private static List<Long> runningLoads(Catalog catalog, Table table) {
    List<Long> ids = new ArrayList<>();
    catalog.history().loads(table, load -> ids.add(load.origin().loadId()));
    return ids;
  }
}
