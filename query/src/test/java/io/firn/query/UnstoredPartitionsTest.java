package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.config.SettingsLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Partitions that live only in memory share one cache of files, whatever made them. */
class UnstoredPartitionsTest {
  @TempDir Path data;

  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void timeTravelAndHybridTablesDoNotSeeEachOthersRows() {
    InstantSource time = () -> now;
    try (Plant plant =
        new Plant(SettingsLoader.forData(data, Map.of()), time.withZone(ZoneOffset.UTC))) {
      plant.load("events", "first", "{\"name\":\"early\"}");
      now = now.plusSeconds(10);
      plant.load("events", "second", "{\"name\":\"late\"}");
      plant.merges.merge(plant.table("events").orElseThrow(), all -> all);
      plant.query("CREATE HYBRID TABLE users (id INT PRIMARY KEY, name STRING)");
      plant.query("INSERT INTO users VALUES (1, 'secret')");

      for (int run = 0; run < 2; run++) {
        assertThat(plant.query("SELECT max(upper(name)) FROM users").rows())
            .containsExactly("\"SECRET\"");
        assertThat(plant.query("SELECT max(upper(name)) FROM events AT(OFFSET => -5)").rows())
            .containsExactly("\"EARLY\"");
      }
    }
  }
}
