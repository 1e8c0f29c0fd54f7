package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the case files cannot say: parameters, statistics, and statements of extreme size. */
class QueryServiceTest {
  private static final int HOURS = 48;

  @TempDir static Path data;
  private static Warehouse warehouse;

  @BeforeAll
  static void loadOnePartitionPerHour() {
    warehouse = new Warehouse(data, Warehouse.Mode.TYPED, Map.of());
    for (int hour = 0; hour < HOURS; hour++) {
      StringBuilder records = new StringBuilder();
      for (int minute = hour * 60; minute < (hour + 1) * 60; minute++) {
        Instant at = Instant.parse("2024-05-01T00:00:00Z").plusSeconds(minute * 60L);
        records.append(
            "{\"at\":\"%s\",\"n\":%d,\"text\":\"%s\"}\n"
                .formatted(at, minute, new UUID(minute, minute * 7919L)));
      }
      warehouse.load("events", Optional.empty(), records.toString());
    }
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource({
    "2024-05-01T07:10:00Z, 2024-05-01T07:19:00Z, 1",
    "2024-05-01 23:55, 2024-05-02T02:04+02:00, 2"
  })
  void aNarrowTimeFilterScansOnlyThePartitionsThatHoldIt(String from, String to, int partitions) {
    Reply reply =
        warehouse.query(
            "SELECT count(*) FROM events WHERE at BETWEEN ? AND ?",
            new Parameter.Text(from),
            new Parameter.Text(to));
    assertThat(reply.rows()).containsExactly("10");
    assertThat(reply.stat("partitionsTotal")).isEqualTo(HOURS);
    assertThat(reply.stat("partitionsScanned")).isEqualTo(partitions);
  }

  @Test
  void bytesScannedCountOnlyTheColumnsUsed() {
    assertThat(bytes("SELECT count(*) FROM events")).isZero();
    long one = bytes("SELECT sum(n) FROM events");
    assertThat(one)
        .isPositive()
        .isEqualTo(bytes("SELECT sum(r:n::int) FROM (SELECT *, _raw AS r FROM events)"));
    assertThat(bytes("SELECT sum(n), max(text) FROM events")).isGreaterThan(one);
  }

  private static long bytes(String sql) {
    return warehouse.query(sql).stat("bytesScanned");
  }

  @Test
  void parametersAreValuesAndNeverSql() {
    Reply reply =
        warehouse.query(
            "SELECT ?, ?, ?, ?, ?:a[0], '?' LIMIT ?",
            new Parameter.Text("'; DROP TABLE events; --\\\0"),
            new Parameter.Numeric(new BigDecimal("0.12345678901234567890")),
            new Parameter.Bool(true),
            new Parameter.Null(),
            new Parameter.Json("{\"a\":[1.50]}"),
            new Parameter.Numeric(BigDecimal.ONE));
    assertThat(reply.rows())
        .containsExactly(
            "\"'; DROP TABLE events; --\\\\\\u0000\" 0.12345678901234567890 true null 1.50 \"?\"");
  }

  @Test
  void theDeepestRecordsCanBeQueried() {
    String deep = "{\"a\":".repeat(999) + "[1]" + "}".repeat(999);
    warehouse.load("deep", Optional.empty(), deep);
    String path = "_raw:" + "a.".repeat(998) + "a[0]";
    Reply reply =
        warehouse.query(
            "SELECT "
                + path
                + ", length(to_json(_raw)), count(*) FROM deep, LATERAL FLATTEN(a, recursive => TRUE) GROUP BY _raw ORDER BY _raw");
    assertThat(reply.rows()).containsExactly("1 " + deep.length() + " 999");
  }

  @Test
  void aValueTooLargeForTheHeapIsRefused() {
    assertThatThrownBy(
            () ->
                warehouse.query(
                    "SELECT parse_json(repeat(repeat(n, 1000), 500000)) FROM events WHERE n = 1"))
        .isInstanceOfSatisfying(
            FirnException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.QUERY_OUT_OF_MEMORY));
  }

  static Stream<Arguments> longStatements() {
    return Stream.of(
        arguments(
            "OR", "SELECT count(*) FROM events WHERE " + series(2000, "n = %d", " OR "), 2000),
        arguments(
            "AND",
            "SELECT count(*) FROM events WHERE " + series(2000, "n <> %d", " AND "),
            HOURS * 60 - 2000),
        arguments(
            "IN",
            "SELECT count(*) FROM events WHERE n IN (" + series(20_000, "%d", ",") + ")",
            HOURS * 60),
        arguments(
            "UNION ALL",
            "SELECT count(*) FROM (" + series(1200, "SELECT %d", " UNION ALL ") + ")",
            1200),
        arguments(
            "concatenation",
            "SELECT length(" + series(2000, "left(text, 1)", " || ") + ") FROM events LIMIT 1",
            2000),
        arguments("VALUES", "SELECT count(*) FROM VALUES " + series(5000, "(%d)", ","), 5000),
        arguments("sum", "SELECT " + series(150, "n", " + ") + " FROM events WHERE n = 1", 150),
        arguments(
            "casts",
            "SELECT n" + "::double::string::int".repeat(30) + " FROM events WHERE n = 7",
            7),
        arguments(
            "paths",
            "SELECT count("
                + "get(".repeat(150)
                + "parse_json(n)"
                + ", 0)".repeat(150)
                + ") FROM events",
            0),
        arguments("subqueries", "SELECT " + "(SELECT ".repeat(40) + "1" + ")".repeat(40), 1),
        arguments(
            "derived tables",
            "SELECT n FROM "
                + "(SELECT * FROM ".repeat(90)
                + "events"
                + ")".repeat(90)
                + " WHERE n = 7",
            7),
        arguments(
            "functions",
            "SELECT "
                + "substr(".repeat(60)
                + "n"
                + ", n)".repeat(60)
                + "::int FROM events WHERE n = 1",
            1),
        arguments(
            "common tables",
            "WITH x0 AS (SELECT n FROM events), "
                + series(150, "x%2$d AS (SELECT n FROM x%1$d)", ",")
                + " SELECT n FROM x150 WHERE n = 7",
            7));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("longStatements")
  void longStatementsRun(String kind, String sql, int answer) {
    assertThat(warehouse.query(sql).rows()).containsExactly(Integer.toString(answer));
  }

  static Stream<Arguments> excessiveStatements() {
    String deep = "nested more than";
    return Stream.of(
        arguments("text", "SELECT '" + "é".repeat(600_000) + "'", "limits.sql_bytes"),
        arguments("parentheses", "SELECT " + "(".repeat(100_000) + "1", deep),
        arguments("NOT", "SELECT " + "NOT ".repeat(100_000) + "TRUE", deep),
        arguments("sum", "SELECT " + series(100_000, "n", "+") + " FROM events", deep),
        arguments("casts", "SELECT 1" + "::int".repeat(100_000), deep),
        arguments("joins", "SELECT 1 FROM " + series(100_000, "events", ","), deep),
        arguments(
            "mixed set operators",
            "SELECT 1" + " UNION SELECT 1 EXCEPT SELECT 1".repeat(10_000),
            deep),
        arguments(
            "doubling aliases",
            "SELECT n AS a0, " + series(60, "a%1$d + a%1$d AS a%2$d", ",") + " FROM events",
            "too large"),
        arguments(
            "doubling arguments",
            "SELECT " + "nullif(".repeat(16) + "n" + ", 1)".repeat(16) + " FROM events",
            "too large"),
        arguments(
            "doubling stars",
            "SELECT 1 FROM " + "(SELECT *, * FROM ".repeat(60) + "events" + ")".repeat(60),
            "columns"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("excessiveStatements")
  void excessiveStatementsAreRefused(String kind, String sql, String reason) {
    assertThatThrownBy(() -> warehouse.query(sql))
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(
            FirnException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }

  /** Fills a pattern with each number from 0, and the one after it. */
  private static String series(int count, String pattern, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.formatted(i, i + 1))
        .collect(Collectors.joining(separator));
  }
}
