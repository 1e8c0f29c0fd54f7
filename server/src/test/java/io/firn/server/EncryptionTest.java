package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.firn.catalog.Backups;
import io.firn.config.Settings;
import io.firn.storage.Keyring;
import io.firn.storage.TableStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One installation's life: in clear, encrypted, rotated, backed up, damaged and decrypted. */
class EncryptionTest {
  private static final String FIRST = "A".repeat(43) + "=";
  private static final String SECOND = "E".repeat(43) + "=";
  private static final String FIRST_ID = "k629557343aee465";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** It is never the least or greatest text of a column, which zone maps hold in clear. */
  private static final String SECRET = "middle-secret";

  private static final String ROWS =
      "{\"id\":1,\"who\":\"a\"}\n{\"id\":2,\"who\":\"" + SECRET + "\"}\n{\"id\":3,\"who\":\"z\"}\n";

  @TempDir Path root;
  private Instant beforeDelete = Instant.EPOCH;

  private Settings settings(String folder, String key, String oldKeys, String... more) {
    Map<String, String> given = new HashMap<>();
    given.putAll(Map.of("encryption.key", key, "encryption.old_keys", oldKeys));
    given.putAll(Map.of("maintenance.merge", "false", "ingest.max_inline_partitions", "1"));
    for (int i = 0; i < more.length; i += 2) {
      given.put(more[i], more[i + 1]);
    }
    return Api.settings(root.resolve(folder), given);
  }

  private static void with(Settings settings, Consumer<Api> work) {
    try (FirnServer server = FirnServer.start(settings)) {
      work.accept(new Api(server.port()));
    }
  }

  @Test
  void dataFollowsTheKeys() throws IOException {
    with(settings("data", "", ""), api -> fill(api, "early"));
    assertThat(filesWithTheSecret()).contains("catalog.db").hasSizeGreaterThan(3);

    with(
        settings("data", FIRST, ""),
        api -> {
          fill(api, "late");
          awaitOnly(api, FIRST_ID);
          assertWhole(api);
        });
    assertThat(filesWithTheSecret()).isEmpty();
    assertRefused(settings("data", "", ""), "has no key");
    assertRefused(settings("data", SECOND, ""), "has only k");
    with(
        settings("data", SECOND, FIRST, "encryption.rekey", "false"),
        api -> assertThat(needed(api)).contains(FIRST_ID));
    try (TableStore store = TableStore.open(settings("data", FIRST, ""))) {
      Settings settings = settings("data", FIRST, "");
      assertThat(
              Backups.backUp(settings, store, root.resolve("backup"), Clock.systemUTC()).keyIds())
          .containsExactly(FIRST_ID);
    }
    assertThat(filesWithTheSecret()).isEmpty();

    String secondId = new Keyring(settings("data", SECOND, "").encryption()).currentId();
    with(settings("data", SECOND, FIRST), api -> awaitOnly(api, secondId));
    with(
        settings("data", SECOND, ""),
        api -> {
          assertWhole(api);
          assertThat(
                  api.rows(
                      "SELECT key_id, status, needed FROM system.encryption_keys WHERE last_backup_at IS NOT NULL"))
              .isEqualTo("[[\"" + FIRST_ID + "\",\"ABSENT\",false]]");
        });

    assertThatThrownBy(() -> restore(settings("restored", SECOND, "")))
        .hasMessageContaining(FIRST_ID);
    restore(settings("restored", "none", FIRST));
    with(settings("restored", "none", FIRST), api -> awaitOnly(api, "none"));
    with(settings("restored", "", ""), this::assertWhole);
  }

  @Test
  void aDamagedFileOrALostKeyCostsOnlyItsTable() throws IOException {
    with(
        settings("data", FIRST, "", "ingest.inline_bytes", "0"),
        api -> List.of("a", "b").forEach(table -> api.load(table, ROWS)));
    Path file = files(root.resolve("data/store")).get(0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[100] ^= 1;
    Files.write(file, bytes);
    with(
        settings("data", SECOND, FIRST),
        api -> {
          await()
              .atMost(PATIENCE)
              .until(
                  () -> api.rows("SELECT files FROM system.encryption_keys").equals("[[1],[1]]"));
          assertThat(Api.failure(api.query("SELECT who FROM a"))).isEqualTo("500 DAMAGED_FILE");
        });
    with(
        settings("data", SECOND, "", "encryption.lost_keys", FIRST_ID),
        api -> {
          assertThat(api.query("SELECT who FROM a").body()).contains("MISSING_KEY", FIRST_ID);
          assertThat(api.rows("SELECT who FROM b")).contains(SECRET);
          api.rows("DROP TABLE a");
        });
  }

  /** A partition in the catalog, files, a clone, a past, both kinds of rejects and a fresh row. */
  private void fill(Api api, String table) {
    api.load(table, ROWS);
    api.load(table, ROWS);
    api.rows("CREATE TABLE %1$s_twin CLONE %1$s".formatted(table));
    if (table.equals("early")) {
      beforeDelete = Instant.now();
    }
    api.rows("DELETE FROM " + table + " WHERE id = 2");
    api.send(
        "POST",
        "/v1/tables/" + table + "/rows?on_error=continue",
        "{\"id\":4}\n" + ("{,\"" + SECRET + "\"}\n").repeat(1500));
    api.rows("CREATE HYBRID TABLE " + table + "_keyed (id INT PRIMARY KEY, who VARCHAR)");
    api.rows("INSERT INTO " + table + "_keyed VALUES (1, '" + SECRET + "')");
  }

  private void assertWhole(Api api) {
    String count = "SELECT count(*) FROM %s WHERE who = '" + SECRET + "'";
    assertThat(
            api.rows(
                count.formatted("early AT (TIMESTAMP => '" + beforeDelete + "'::TIMESTAMP_TZ)")))
        .isEqualTo("[[2]]");
    for (String table : List.of("early", "late")) {
      assertThat(api.rows("SELECT sum(id * id) FROM " + table)).isEqualTo("[[36]]");
      assertThat(api.rows(count.formatted(table + "_twin"))).isEqualTo("[[2]]");
      assertThat(api.rows(count.formatted(table + "_keyed"))).isEqualTo("[[1]]");
      assertThat(api.rows("SELECT who FROM " + table + "_keyed WHERE id = 1")).contains(SECRET);
    }
    assertThat(api.rows("SELECT count(*) FROM system.rejects WHERE record LIKE '%" + SECRET + "%'"))
        .isEqualTo("[[3000]]");
  }

  private static String needed(Api api) {
    return api.rows("SELECT key_id FROM system.encryption_keys WHERE needed");
  }

  private static void awaitOnly(Api api, String keyId) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(needed(api)).isEqualTo("[[\"" + keyId + "\"]]"));
  }

  private static void assertRefused(Settings settings, String words) {
    assertThatThrownBy(() -> FirnServer.start(settings).close())
        .hasMessageContainingAll(FIRST_ID, words)
        .hasMessageNotContainingAny(FIRST, SECOND);
  }

  private void restore(Settings settings) {
    try (TableStore store = TableStore.open(settings)) {
      Backups.restore(root.resolve("backup"), settings, store);
    }
  }

  private List<String> filesWithTheSecret() throws IOException {
    List<String> found = new ArrayList<>();
    for (Path file : files(root)) {
      if (ErasureTest.holds(Files.readAllBytes(file), SECRET)) {
        found.add(String.valueOf(file.getFileName()));
      }
    }
    return found;
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
