package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.firn.testing.Postgres;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Hybrid tables against a map, on both databases, while merges and purges run all the time. {@code
 * -Dfirn.steps=N} runs longer.
 */
@Timeout(600)
class HybridModelTest {
  private static final int KEYS = 40;
  private static final int WRITERS = 4;

  @TempDir Path data;

  private final long seed = Long.getLong("firn.seed", 1);
  private final Random random = new Random(seed);
  private final TreeMap<Integer, Integer> model = new TreeMap<>();
  private final Map<String, String> given =
      new HashMap<>(
          Map.of(
              "maintenance.flush_after", "40ms",
              "hybrid.purge_after", "100ms",
              "history.retention", "0ms"));
  private FirnServer server;
  private Api api;

  @ParameterizedTest
  @CsvSource({"SQLite, 'PRIMARY KEY (id)'", "PostgreSQL, 'id INT PRIMARY KEY, v INT'"})
  void everyReadEqualsTheModel(String database, String columns) throws Exception {
    System.out.println("firn.seed=" + seed);
    if (database.equals("PostgreSQL")) {
      given.put("catalog.url", Postgres.shared().newDatabase());
      given.put("catalog.user", Postgres.USER);
    }
    start();
    api.rows("CREATE HYBRID TABLE t (" + columns + ")");
    // This row stays, and with it the inferred columns.
    api.rows("INSERT INTO t (id, v) VALUES (-1, 0)");
    model.put(-1, 0);
    for (int step = 1; step <= Integer.getInteger("firn.steps", 100); step++) {
      change();
      lookUp();
      if (step % 3 == 0) {
        scan();
      }
      if (step % 70 == 0) {
        server.close();
        start();
      }
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                inCatalog("hybrid_rows WHERE pending IS NOT NULL") + inCatalog("hybrid_dead") == 0);
    assertThat(inCatalog("hybrid_rows WHERE body IS NULL")).isEqualTo(model.size());
    scan();
    contend();
  }

  private void start() {
    server = FirnServer.start(Api.settings(data, given));
    api = new Api(server.port());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void change() {
    int id = random.nextInt(KEYS);
    int other = random.nextInt(KEYS);
    int v = random.nextInt(1000);
    switch (random.nextInt(9)) {
      case 0 -> {
        expect("INSERT INTO t (id, v) VALUES (%d, %d)".formatted(id, v), !model.containsKey(id));
        model.putIfAbsent(id, v);
      }
      case 1 -> {
        boolean free = id != other && !model.containsKey(id) && !model.containsKey(other);
        expect("INSERT INTO t (id, v) VALUES (%d, %d), (%d, 0)".formatted(id, v, other), free);
        model.putAll(free ? Map.of(id, v, other, 0) : Map.of());
      }
      case 2 -> {
        assertThat(api.rows(upsert(id, v)))
            .isEqualTo(model.containsKey(id) ? "[[0,1]]" : "[[1,0]]");
        model.put(id, v);
      }
      case 3 -> {
        api.rows("UPDATE t SET v = %d WHERE id = %d".formatted(v, id));
        model.replace(id, v);
      }
      case 4 ->
          assertThat(api.rows("DELETE FROM t WHERE id = " + id))
              .isEqualTo(model.remove(id) == null ? "[[0]]" : "[[1]]");
      case 5 -> {
        api.rows("UPDATE t SET v = v + 1 WHERE id >= " + id);
        model.tailMap(id).replaceAll((key, old) -> old + 1);
      }
      case 6 -> {
        api.rows("DELETE FROM t WHERE id >= 0 AND v %% 7 = %d".formatted(v % 7));
        model.tailMap(0).values().removeIf(old -> old % 7 == v % 7);
      }
      case 7 -> {
        boolean free = id == other || !model.containsKey(id) || !model.containsKey(other);
        expect("UPDATE t SET id = %d WHERE id = %d".formatted(other, id), free);
        if (free && model.containsKey(id)) {
          model.put(other, model.remove(id));
        }
      }
      default -> {
        StringBuilder rows = new StringBuilder();
        for (int key : random.ints(12, 0, KEYS).toArray()) {
          model.put(key, random.nextInt(1000));
          rows.append("{\"id\":%d,\"v\":%d}\n".formatted(key, model.get(key)));
        }
        assertThat(api.load("t", rows.toString()).statusCode()).isEqualTo(200);
      }
    }
  }

  private static String upsert(int id, int v) {
    return """
        MERGE INTO t USING (SELECT %d AS id, %d AS v) s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v)"""
        .formatted(id, v);
  }

  private void expect(String sql, boolean succeeds) {
    if (succeeds) {
      api.rows(sql);
    } else {
      assertThat(Api.failure(api.query(sql))).as(sql).isEqualTo("409 DUPLICATE_KEY");
    }
  }

  private void lookUp() {
    int id = random.nextInt(KEYS);
    assertThat(api.rows("SELECT id, v FROM t WHERE id = " + id))
        .isEqualTo(json(model.subMap(id, id + 1).entrySet().stream()));
  }

  private void scan() {
    int least = random.nextInt(1000);
    assertThat(api.rows("SELECT id, v FROM t WHERE v >= %d ORDER BY id".formatted(least)))
        .isEqualTo(json(model.entrySet().stream().filter(row -> row.getValue() >= least)));
    assertThat(api.rows("SELECT count(*), max(v) FROM t"))
        .isEqualTo("[[%d,%d]]".formatted(model.size(), Collections.max(model.values())));
    assertThat(api.rows("SELECT id, v FROM t ORDER BY id DESC LIMIT 3"))
        .isEqualTo(json(model.descendingMap().entrySet().stream().limit(3)));
  }

  private static String json(Stream<Map.Entry<Integer, Integer>> rows) {
    return rows.map(row -> "[" + row.getKey() + "," + row.getValue() + "]")
        .collect(Collectors.joining(",", "[", "]"));
  }

  /** Key 1 is counted up, key 2 overwritten in every way, and each later key is raced for. */
  private void contend() throws InterruptedException, ExecutionException {
    int rounds = Integer.getInteger("firn.steps", 100) / 20;
    api.rows("INSERT OVERWRITE INTO t (id, v) VALUES (1, 0), (2, 0)");
    AtomicInteger winners = new AtomicInteger();
    Callable<Boolean> writer =
        () -> {
          for (int round = 0; round < rounds; round++) {
            HttpResponse<String> raced =
                api.query("INSERT INTO t (id, v) VALUES (%d, 0)".formatted(10 + round));
            assertThat(raced.statusCode()).isIn(200, 409);
            winners.addAndGet(raced.statusCode() == 200 ? 1 : 0);
            api.rows("UPDATE t SET v = v + 1 WHERE id <= 2");
            api.rows(upsert(2, round));
            assertThat(api.load("t", "{\"id\":2,\"v\":7}").statusCode()).isEqualTo(200);
            assertThat(api.rows("SELECT id FROM t WHERE id < 10 ORDER BY id"))
                .isEqualTo("[[1],[2]]");
            assertThat(api.rows("SELECT id FROM t WHERE id = 2")).isEqualTo("[[2]]");
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try {
      for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(WRITERS, writer))) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(winners).hasValue(rounds);
    assertThat(api.rows("SELECT v FROM t WHERE id = 1")).isEqualTo("[[" + WRITERS * rounds + "]]");
    JsonNode listed = Api.json(api.query("SHOW TABLES")).at("/rows/0/3");
    assertThat(listed.asInt()).isEqualTo(2 + rounds);
  }

  private long inCatalog(String rows) throws SQLException {
    String url =
        given.getOrDefault("catalog.url", "jdbc:sqlite:" + Api.settings(data, given).catalogFile());
    try (Connection connection = DriverManager.getConnection(url, Postgres.USER, "");
        ResultSet count =
            connection.createStatement().executeQuery("SELECT count(*) FROM " + rows)) {
      count.next();
      return count.getLong(1);
    }
  }
}
