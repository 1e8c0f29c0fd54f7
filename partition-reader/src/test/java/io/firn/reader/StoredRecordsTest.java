package io.firn.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.catalog.Snapshot;
import io.firn.core.FirnException;
import io.firn.core.RowOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredRecordsTest {
  private record Row(RowOrigin origin, long number, String text) {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain",
        "it's \"quoted\" 100%s",
        "d[a]t?*",
        "**",
        "{a,b}",
        "back\\slash",
        "b\\[s]",
        "_raw=x",
        "é☃"
      })
  void rowsComeBackInOrderFromAnyFolder(String name) throws Exception {
    try (ReaderFixture fixture = new ReaderFixture(folder.resolve(name))) {
      fixture.addStored(parquet(2, "'{\"n\":' || n || '}'", "NULL"), 2);
      fixture.addInline(parquet(1, "'{}'", "'NaN ' || chr(0) || 'é'"), 1);
      fixture.addStored(parquet(1, "'[]'", "NULL"), 1);

      RowOrigin first = new RowOrigin(7, 1_000_001, "a\\é.json");
      List<Row> expected =
          List.of(
              new Row(first, 1, "{\"n\":0}"),
              new Row(new RowOrigin(8, 1_000_001, null), 2, "{\"n\":1}"),
              new Row(first, 1, "NaN \0é"),
              new Row(first, 1, "[]"));
      assertThat(read(fixture, 100)).isEqualTo(expected);
      assertThat(read(fixture, 3)).isEqualTo(expected.subList(0, 3));
    }
  }

  @Test
  void readsRecordsOfTheLargestSize() throws Exception {
    try (ReaderFixture fixture = new ReaderFixture(folder.resolve("data"))) {
      long size = fixture.settings.limits().recordBytes();
      byte[] file = parquet(1, "repeat('x', " + size + ")", "repeat('y', " + size + ")");
      IntStream.range(0, 2).forEach(copy -> fixture.addStored(file, 1, size));

      List<Long> sizes = new ArrayList<>();
      scan(fixture, (origin, number, text, message) -> sizes.add((long) text.length));
      assertThat(sizes).containsExactly(size, size);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"damaged", "short", "missing"})
  void aBadFileIsNeverTakenForTheEnd(String fault) throws Exception {
    try (ReaderFixture fixture = new ReaderFixture(folder.resolve("data"))) {
      byte[] file = parquet(200_000, "md5(n::VARCHAR)", "NULL");
      fixture.addInline(file, 200_000);
      if (fault.equals("damaged")) {
        Arrays.fill(file, file.length / 2, file.length * 9 / 10, (byte) -1);
      }
      fixture.addStored(file, fault.equals("short") ? 200_001 : 200_000);
      if (fault.equals("missing")) {
        fixture.store.list("").forEach(fixture.store::delete);
      }

      assertThatThrownBy(() -> scan(fixture, (origin, number, text, message) -> true))
          .isInstanceOf(FirnException.class)
          .hasMessageStartingWith("Cannot read the records of table events");
    }
  }

  private static List<Row> read(ReaderFixture fixture, int limit) {
    List<Row> rows = new ArrayList<>();
    scan(
        fixture,
        (origin, number, text, message) ->
            rows.add(new Row(origin, number, new String(text, UTF_8))) && rows.size() < limit);
    return rows;
  }

  private static void scan(ReaderFixture fixture, StoredRecords.Visitor visitor) {
    try (StoredRecords records =
            new StoredRecords(
                fixture.settings, new PartitionFiles(fixture.settings, fixture.store));
        Snapshot snapshot = fixture.snapshot()) {
      records.scan(snapshot, ReaderFixture.all(snapshot), visitor);
    }
  }

  /** A file whose columns only their field ids identify. It has no source column for NULL. */
  private byte[] parquet(int rows, String raw, String source) throws SQLException, IOException {
    Path file = folder.resolve("written.parquet");
    String sql =
        """
        COPY (SELECT %s AS a, %s::VARCHAR AS b, CASE n WHEN 0 THEN 'a\\é.json' END AS c, n + 1 AS d,
            TIMESTAMPTZ '1970-01-01 00:00:01.000001Z' AS e, 7 + n AS f, 1 AS _raw FROM range(%d) t(n))
        TO '%s' (COMPRESSION zstd, FIELD_IDS {a: 1, b: %d, c: 3, d: 4, e: 5, f: 6, _raw: 100})"""
            .formatted(raw, source, rows, file, source.equals("NULL") ? 101 : 2);
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return Files.readAllBytes(file);
  }
}
