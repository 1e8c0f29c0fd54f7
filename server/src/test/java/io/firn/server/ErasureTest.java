package io.firn.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.luben.zstd.ZstdInputStream;
import io.firn.config.Settings;
import io.firn.testing.S3Server;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After a change and the retention, no byte of the data folder or the bucket has the old text. */
class ErasureTest {
  private static final String ZSTD_FRAME =
      new String(new byte[] {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD}, ISO_8859_1);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path root;

  @Test
  void theOldTextIsNowhere() throws IOException {
    try (S3Server s3 = S3Server.inFolder(Files.createDirectory(root.resolve("s3")))) {
      Map<String, String> given = new HashMap<>(s3.storageSettings(s3.newBucket()));
      given.putAll(Map.of("maintenance.flush_after", "1d", "ingest.max_inline_partitions", "8"));
      Settings settings = Api.settings(root.resolve("data"), given);
      try (FirnServer server = FirnServer.start(settings)) {
        Api api = new Api(server.port());
        // The least and greatest texts, so that they are bounds as well as values.
        api.load(
            "t",
            "{\"id\":1,\"who\":\"!deleted-secret\",\"keyed-secret\":1}\n{\"id\":2,\"who\":\"kept-text\"}");
        api.load("t", "{\"id\":3,\"who\":\"first\",\"who\":\"~redacted-secret\"}");
        api.rows("SELECT * FROM t");
        api.load("t", Api.records(10, 20));
        api.load("t", Api.records(20, 30));
        await()
            .atMost(PATIENCE)
            .until(() -> api.rows("SELECT count(*) FROM system.partitions").equals("[[1]]"));
        api.load("t", "{\"id\":4,\"who\":\"inline-secret\"}");
        api.load("gone", "{\"who\":\"dropped-secret\"}");
        api.rows("SELECT _raw, who FROM t UNION ALL SELECT _raw, who FROM gone");
        api.rows("CREATE TABLE twin CLONE t");

        api.rows("DELETE FROM t WHERE id IN (1, 4)");
        api.rows("UPDATE t SET who = '' WHERE id = 3");
        assertThat(places("-secret", settings))
            .contains("s3", "data/cache/inline", "data/cache/objects", "catalog rows");

        api.rows("ALTER TABLE t SET DATA_RETENTION_TIME_IN_SECONDS = 0.2");
        api.rows("ALTER TABLE gone SET DATA_RETENTION_TIME_IN_DAYS = 0");
        api.rows("DROP TABLE gone");
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(places("dropped-secret", settings)).isEmpty());
        assertThat(api.rows("SELECT count(*) FROM twin WHERE who LIKE '%-secret'"))
            .isEqualTo("[[3]]");

        api.rows("ALTER TABLE twin SET DATA_RETENTION_TIME_IN_DAYS = 0");
        api.rows("TRUNCATE TABLE twin");
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(places("-secret", settings)).isEmpty());
        assertThat(places("kept-text", settings)).isNotEmpty();
        assertThat(api.rows("SELECT id, who FROM t WHERE id < 10 ORDER BY id"))
            .isEqualTo("[[2,\"kept-text\"],[3,\"\"]]");
      }
    }
  }

  @Test
  void onlyTheScanCopiesOfErasedRowsGo() throws IOException {
    Settings settings =
        Api.settings(
            root.resolve("data"), Map.of("ingest.inline_bytes", "0", "ingest.raw_only_bytes", "0"));
    try (FirnServer server = FirnServer.start(settings)) {
      Api api = new Api(server.port());
      for (String table : List.of("kept", "gone")) {
        api.load(table, "{\"who\":\"%1$s-text\"}\n{\"who\":\"other\"}".formatted(table));
        for (int scan = 0; scan < 2; scan++) {
          assertThat(api.rows("SELECT count(DISTINCT who) FROM " + table)).isEqualTo("[[2]]");
        }
        assertThat(places(table + "-text", settings)).contains("data/cache/scans");
      }

      api.rows("ALTER TABLE gone SET DATA_RETENTION_TIME_IN_DAYS = 0");
      api.rows("DROP TABLE gone");
      await()
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(places("gone-text", settings)).isEmpty());
      assertThat(places("kept-text", settings)).contains("data/cache/scans");
    }
  }

  /** The folders with the text in a file, and the catalog, whose values can span pages. */
  private Set<String> places(String text, Settings settings) {
    Set<String> places = new TreeSet<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (holds(Files.readAllBytes(file), text)) {
          Path relative = root.relativize(file);
          places.add(
              relative.startsWith("s3")
                  ? "s3"
                  : relative.subpath(0, Math.min(3, relative.getNameCount())).toString());
        }
      }
      if (inRows(text, settings.catalogFile())) {
        places.add("catalog rows");
      }
    } catch (IOException | UncheckedIOException | SQLException e) {
      places.add("unread: " + e);
    }
    return places;
  }

  private static boolean inRows(String text, Path catalog) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + catalog);
        ResultSet rows =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT inline_bytes FROM partition_contents WHERE inline_bytes IS NOT NULL")) {
      while (rows.next()) {
        if (holds(rows.getBytes(1), text)) {
          return true;
        }
      }
      return false;
    }
  }

  /** As it is, or in any zstd frame that starts anywhere. */
  static boolean holds(byte[] bytes, String text) {
    String plain = new String(bytes, ISO_8859_1);
    boolean found = plain.contains(text);
    for (int at = plain.indexOf(ZSTD_FRAME);
        at >= 0 && !found;
        at = plain.indexOf(ZSTD_FRAME, at + 1)) {
      found = decompressed(bytes, at).contains(text);
    }
    return found;
  }

  private static String decompressed(byte[] bytes, int start) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (InputStream in =
        new ZstdInputStream(new ByteArrayInputStream(bytes, start, bytes.length - start))) {
      for (int next; (next = in.read()) >= 0; ) {
        out.write(next);
      }
    } catch (IOException pastTheFrame) {
      // What follows a frame is not another.
    }
    return out.toString(ISO_8859_1);
  }
}
