package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Kills a real server {@code -Dfirn.kills=N} times while it takes upserts and merges them. */
@EnabledIfSystemProperty(named = "firn.kills", matches = "\\d+")
class HybridCrashTest {
  private static final int KEYS = 200;

  /** Rows this long have the row store merged about twice a second. */
  private static final String TEXT = "x".repeat(30_000);

  private final Map<Integer, Integer> acknowledged = new TreeMap<>();
  private int lastKey;
  private int sent;

  @Test
  void everyAcknowledgedRowIsThereOnce(@TempDir Path data, @TempDir Path temp) throws Exception {
    long seed = Long.getLong("firn.seed", 1);
    System.out.println("firn.seed=" + seed);
    Random random = new Random(seed);
    for (int kill = 0; kill <= Integer.getInteger("firn.kills"); kill++) {
      Process child = CrashTest.startChild(data, temp);
      try (BufferedReader output = child.inputReader()) {
        Api api = new Api(Integer.parseInt(output.readLine()));
        api.rows("CREATE HYBRID TABLE IF NOT EXISTS t (id INT PRIMARY KEY, v INT, text STRING)");
        audit(api);
        CompletableFuture.delayedExecutor(1500 + random.nextInt(2000), TimeUnit.MILLISECONDS)
            .execute(child::destroyForcibly);
        assertThatThrownBy(() -> writeForEver(api, random)).hasCauseInstanceOf(IOException.class);
      } finally {
        child.destroyForcibly().waitFor();
      }
    }
    assertThat(acknowledged).isNotEmpty();
  }

  private void writeForEver(Api api, Random random) {
    while (true) {
      lastKey = random.nextInt(KEYS);
      if (++sent % 10 == 0) {
        assertThat(api.load("t", "{\"id\":%d,\"v\":%d}".formatted(lastKey, sent)).statusCode())
            .isEqualTo(200);
      } else {
        api.rows(
            """
            MERGE INTO t USING (SELECT %d AS id, %d AS v, '%s' AS text) s ON t.id = s.id
            WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME"""
                .formatted(lastKey, sent, TEXT));
      }
      acknowledged.put(lastKey, sent);
    }
  }

  /** Only the write that was under way may have gone either way. */
  private void audit(Api api) {
    if (api.rows("SELECT v FROM t WHERE id = " + lastKey).equals("[[" + sent + "]]")) {
      acknowledged.put(lastKey, sent);
    }
    JsonNode rows = Api.json(api.query("SELECT id, v FROM t ORDER BY id")).get("rows");
    assertThat(rows.valueStream().map(row -> Map.entry(row.get(0).asInt(), row.get(1).asInt())))
        .containsExactlyElementsOf(acknowledged.entrySet());
  }
}
