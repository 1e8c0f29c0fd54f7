package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.firn.catalog.Backups;
import io.firn.config.Settings;
import io.firn.storage.TableStore;
import io.firn.testing.Postgres;
import io.firn.testing.S3Server;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A busy server is backed up, and the backup restored beside it, in its bucket. */
class BackupTest {
  private static final String SUM = "SELECT count(*), count(DISTINCT id), max(id) + 1 FROM t";

  @TempDir Path root;

  @ParameterizedTest(name = "PostgreSQL to SQLite: {0}")
  @ValueSource(booleans = {true, false})
  void theCopyHasEverythingAndLeavesTheOriginalAlone(boolean fromPostgres) {
    Map<String, String> bucket = S3Server.shared().storageSettings(S3Server.shared().newBucket());
    Settings original = settings("original", bucket, fromPostgres);
    Settings restored = settings("restored", bucket, !fromPostgres);
    Path backup = root.resolve("backup");
    try (FirnServer first = FirnServer.start(original);
        TableStore store = TableStore.open(original)) {
      Api api = new Api(first.port());
      api.load("t", Api.records(0, 10), "Idempotency-Key", "first");
      api.load("old", "{\"a\":1}\n{\"a\":2}\nbad");
      String then = api.rows("SELECT CURRENT_TIMESTAMP()").replaceAll("[\\[\\]\"]", "");
      api.rows("DELETE FROM old WHERE a = 1");
      api.rows("CREATE VIEW v AS SELECT a FROM old");

      int sent = 10;
      CompletableFuture<?> done = CompletableFuture.runAsync(() -> backUp(original, backup));
      while (!done.isDone()) {
        api.load("t", Api.records(sent, sent + 10));
        sent += 10;
      }
      done.join();
      try (TableStore target = TableStore.open(restored)) {
        Backups.restore(backup, restored, target);
        assertThatThrownBy(() -> Backups.restore(backup, restored, target))
            .hasMessageContaining("is in use");
      }

      try (FirnServer second = FirnServer.start(restored)) {
        Api copy = new Api(second.port());
        assertThat(copy.rows(SUM)).matches("\\[\\[(\\d+0),\\1,\\1]]");
        String before = copy.rows(SUM);
        copy.load("t", Api.records(0, 10), "Idempotency-Key", "first");
        assertThat(copy.rows(SUM)).isEqualTo(before);
        assertThat(copy.rows("SELECT a FROM v")).isEqualTo("[[2]]");
        assertThat(copy.rows("SELECT sum(a) FROM old AT(TIMESTAMP => '" + then + "')"))
            .isEqualTo("[[3]]");
        assertThat(copy.rows("SELECT record FROM system.rejects")).isEqualTo("[[\"bad\"]]");

        for (String table : List.of("t", "old")) {
          copy.rows("ALTER TABLE " + table + " SET DATA_RETENTION_TIME_IN_DAYS = 0");
          copy.rows("DROP TABLE " + table);
        }
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    store.list("").stream()
                            .map(key -> key.substring(0, key.indexOf('/')))
                            .distinct()
                            .count()
                        == 1);
      }
      // A backup reads every file that the catalog lists, and none from a cache.
      backUp(original, root.resolve("again"));
      assertThat(api.rows(SUM)).isEqualTo("[[%1$d,%1$d,%1$d]]".formatted(sent));
    }
  }

  private Settings settings(String name, Map<String, String> bucket, boolean postgres) {
    Map<String, String> given = new HashMap<>(bucket);
    given.putAll(Map.of("ingest.inline_bytes", "0"));
    if (postgres) {
      given.putAll(
          Map.of("catalog.url", Postgres.shared().newDatabase(), "catalog.user", Postgres.USER));
    }
    return Api.settings(root.resolve(name), given);
  }

  private static void backUp(Settings settings, Path folder) {
    try (TableStore store = TableStore.open(settings)) {
      Backups.backUp(settings, store, folder, Clock.systemUTC());
    }
  }
}
