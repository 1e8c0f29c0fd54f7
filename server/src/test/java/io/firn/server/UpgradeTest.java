package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.firn.catalog.Backups;
import io.firn.config.Settings;
import io.firn.server.http.HttpLimits;
import io.firn.storage.TableStore;
import io.firn.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens what earlier releases wrote. */
@Timeout(60)
class UpgradeTest {
  private static final String TOTALS =
      "SELECT count(*), sum(id), count(DISTINCT user.name), max(at), max(k), count_if(price = 'NaN'::double) FROM events";
  private static final Instant BEFORE_DELETE = Instant.parse("2027-01-02T14:42:53.251631Z");
  private static final String EXPECTED = "[[403,83801,7,\"2024-05-28T10:00:00Z\",2,1]]";

  /** Two inbox files, one request with a reject, a declared table, a stage, a format and a pipe. */
  @Test
  void aDataFolderOfSchemaOneGoesOn(@TempDir Path data) throws IOException {
    unpack("/released-format-1.zip", data);
    try (FirnServer server =
        FirnServer.start(Api.settings(data, Map.of("maintenance.flush_after", "1ms")))) {
      Api api = new Api(server.port());

      assertThat(api.rows(TOTALS)).isEqualTo(EXPECTED);
      assertThat(api.rows("SELECT id, total, v:a[0] FROM sales.eu.orders"))
          .isEqualTo("[[1,12.5,1]]");
      assertThat(api.rows("SHOW SCHEMAS IN DATABASE sales")).contains("\"eu\"");
      assertThat(api.rows("DESCRIBE STAGE landing")).contains("s3compat://bucket/in/", "lines");
      assertThat(api.rows("SHOW PIPES")).contains("loader");

      String body = "{\"id\":2000,\"price\":NaN,\"k\":1,\"k\":2}\n{\"id\":2001,}\n";
      assertThat(api.load("events", body, "Idempotency-Key", "first").statusCode()).isEqualTo(200);
      await()
          .until(
              () -> api.rows("SELECT count_if(in_catalog) FROM system.partitions").equals("[[0]]"));
      assertThat(api.rows(TOTALS)).as("after a repeated request and a merge").isEqualTo(EXPECTED);
      assertThat(api.rows("SELECT METADATA$SOURCE FROM events WHERE id = 2000")).contains("NaN,");

      Files.writeString(
          data.resolve("inbox/events/big.ndjson"), "{\"id\":400}\n", StandardOpenOption.APPEND);
      api.rows("ALTER TABLE events REPLAY REJECTS USING replace(record, ',}', '}')");
      await().until(() -> api.rows("SELECT count(*) FROM events WHERE id = 400").equals("[[1]]"));
      assertThat(api.rows("SELECT count(*), count(DISTINCT id) FROM events"))
          .isEqualTo("[[405,405]]");
    }
  }

  /**
   * A pin, a clone, a deleted row, a view, a dropped table, and a hybrid table with a fresh row.
   */
  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"data folder", "backup", "backup into PostgreSQL"})
  void whatSchemaTwoStoredGoesOn(String source, @TempDir Path root) throws IOException {
    unpack("/released-schema-2.zip", root);
    // The past is kept only for a while.
    Clock clock =
        Clock.offset(
            Clock.systemUTC(), Duration.between(Instant.now(), BEFORE_DELETE.plusSeconds(600)));
    Settings settings =
        Api.settings(
            root.resolve(source.startsWith("backup") ? "restored" : "data"),
            source.endsWith("PostgreSQL")
                ? Map.of(
                    "catalog.url", Postgres.shared().newDatabase(), "catalog.user", Postgres.USER)
                : Map.of());
    if (source.startsWith("backup")) {
      try (TableStore store = TableStore.open(settings)) {
        Backups.restore(root.resolve("backup"), settings, store);
      }
    }

    try (FirnServer server = FirnServer.start(settings, HttpLimits.DEFAULT, clock)) {
      Api api = new Api(server.port());
      assertThat(api.rows("SELECT * FROM revenue")).isEqualTo("[[5.5]]");
      assertThat(api.rows("SELECT sum(total) FROM copied")).isEqualTo("[[7.75]]");
      assertThat(api.rows("SELECT sum(total) FROM orders AT(TIMESTAMP => '" + BEFORE_DELETE + "')"))
          .isEqualTo("[[7.75]]");
      assertThat(api.rows("SELECT record FROM system.rejects WHERE table_name = 'orders'"))
          .isEqualTo("[[\"bad\"]]");
      api.rows("UNDROP TABLE gone");
      assertThat(api.rows("SELECT n FROM gone")).isEqualTo("[[7]]");

      api.load("orders", "{\"id\":4,\"total\":\"0.25\"}");
      assertThat(api.rows("SELECT * FROM revenue")).isEqualTo("[[5.75]]");
      assertThat(Api.failure(api.query("INSERT INTO users VALUES (1, 'x')")))
          .isEqualTo("409 DUPLICATE_KEY");
      assertThat(api.rows("SELECT name FROM users ORDER BY id")).isEqualTo("[[\"a\"],[\"c\"]]");
    }
  }

  private static void unpack(String resource, Path data) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(UpgradeTest.class.getResourceAsStream(resource))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (!entry.isDirectory()) {
          Path file = data.resolve(entry.getName());
          Files.createDirectories(file.getParent());
          Files.copy(zip, file);
        }
      }
    }
  }
}
