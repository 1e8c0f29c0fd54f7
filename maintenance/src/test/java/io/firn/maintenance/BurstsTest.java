package io.firn.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Partition;
import io.firn.config.SettingsLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BurstsTest {
  private static final Plan MERGE = new Plan.Merge(List.of());

  private final Bursts bursts =
      new Bursts(SettingsLoader.forData(Path.of("unused"), Map.of("ingest.threads", "2")));

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a steady stream,            15,  10, 0, true",
    "a burst,                    100, 10, 0, false",
    "between a burst's commits,  100, 10, 2, false",
    "after a burst,              100, 10, 3, true",
    "a burst that does not end,  100, 40, 0, true"
  })
  void aMergeWaitsOnlyDuringABurst(
      String why, long megabytesPerSecond, int seconds, int quietSeconds, boolean merges) {
    for (int second = 0; second <= seconds; second++) {
      pace(second * megabytesPerSecond, second);
    }
    assertThat(pace(seconds * megabytesPerSecond, seconds + quietSeconds))
        .as(why)
        .isInstanceOf(merges ? Plan.Merge.class : Plan.Wait.class);
  }

  private Plan pace(long tableMegabytes, int second) {
    Instant now = Instant.ofEpochSecond(second);
    Partition all = MergePolicyTest.partition(1, ' ', tableMegabytes << 20, now);
    return bursts.pace(1, List.of(all), MERGE, now);
  }
}
