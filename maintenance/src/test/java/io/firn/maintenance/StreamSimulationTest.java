package io.firn.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Partition;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ten minutes of 10,000 events a second in 20 commits, against one thread that merges. */
class StreamSimulationTest {
  private static final int SECONDS = 600;
  private static final int COMMIT_MILLIS = 50;
  private static final int EVENTS_PER_COMMIT = 500;

  /** All on the poor side. */
  private static final long MERGED_BYTES_PER_MILLI = 40_000;

  private static final int MILLIS_PER_INPUT = 2;
  private static final int COMPRESSION = 3;
  private static final long BYTES_OF_A_WIDE_SCHEMA = 250 << 10;

  private final Settings settings =
      SettingsLoader.forData(Path.of("unused"), Map.of("ingest.threads", "2"));
  private final MergePolicy policy = new MergePolicy(settings);
  private final Bursts bursts = new Bursts(settings);
  private final List<Partition> table = new ArrayList<>();

  private List<Partition> merging = List.of();
  private long mergeEnds;
  private long nextId;
  private long rewritten;
  private long objects;

  @ParameterizedTest(name = "events of {0} bytes, one commit in {1} stored at once")
  @CsvSource({"200, 0", "350, 0", "500, 0", "750, 0", "1100, 0", "1536, 0", "1000, 50"})
  void partitionsObjectsAndRewritesStayFew(int eventBytes, int storedEvery) {
    Random random = new Random(eventBytes);
    int most = 0;
    for (long millis = 0; millis < SECONDS * 1000L; millis += COMMIT_MILLIS) {
      long bytes = (long) (eventBytes * EVENTS_PER_COMMIT * (0.5 + random.nextDouble()));
      boolean inline =
          BYTES_OF_A_WIDE_SCHEMA + bytes / COMPRESSION < settings.ingest().inlineBytes()
              && (storedEvery == 0 || random.nextInt(storedEvery) > 0);
      table.add(write(inline, bytes, millis));
      maintain(millis);
      most = Math.max(most, table.size());
    }
    assertThat(most).as("partitions at any time").isLessThan(200);
    assertThat(objects).as("objects written").isLessThan(SECONDS);
    assertThat(rewritten).isLessThan((long) (2.1 * MergePolicy.rawBytes(table)));
  }

  private void maintain(long millis) {
    if (millis < mergeEnds) {
      return;
    }
    if (!merging.isEmpty()) {
      long bytes = MergePolicy.rawBytes(merging);
      rewritten += bytes;
      table.set(table.indexOf(merging.get(0)), write(false, bytes, millis));
      table.removeAll(Set.copyOf(merging));
      merging = List.of();
    }
    Instant now = Instant.ofEpochMilli(millis);
    Plan plan = policy.flush(table, now);
    if (!(plan instanceof Plan.Merge)) {
      plan = bursts.pace(1, table, policy.compact(table), now);
    }
    if (plan instanceof Plan.Merge merge) {
      merging = merge.inputs();
      mergeEnds =
          millis
              + MergePolicy.rawBytes(merging) / MERGED_BYTES_PER_MILLI
              + (long) merging.size() * MILLIS_PER_INPUT;
    }
  }

  private Partition write(boolean inline, long bytes, long millis) {
    objects += inline ? 0 : 1;
    return MergePolicyTest.partition(
        nextId++, inline ? 'i' : ' ', bytes, Instant.ofEpochMilli(millis));
  }
}
