package io.firn.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.firn.catalog.Partition;
import io.firn.config.SettingsLoader;
import io.firn.core.ZoneMap;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A partition is written as its KB of raw text, after {@code i} if inline or {@code u} if untyped.
 */
class MergePolicyTest {
  private static final Instant NOW = Instant.parse("2024-05-01T00:00:00Z");

  private final MergePolicy policy =
      new MergePolicy(SettingsLoader.forData(Path.of("unused"), Map.of()));

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "nothing is fresh,                  5 5,              99, nothing",
    "few and young,                     5 i1*63,          10, wait 20s",
    "many,                              5 i1*64,           0, 1..64",
    "large ones stop short of settling, i1000*40,          0, 0..31",
    "one is old,                        5 i1 5,           30, 1..1",
    "the clock was set back,            i1,              -99, 0..0",
    "untyped in the store counts too,   u1*40 i1*40,       0, 0..79",
    "small ones in between are taken,   i1 3000 i1 5,     30, 0..2",
    "larger ones in between are not,    i1 i1 5000 i1,    30, 0..1",
    "a large inline one moves alone,    i40000 i1,        30, 0..0",
    "no more than a partition's worth,  i20000*9,         30, 0..5",
    "a backlog goes in steps,           u1*9000,           0, 0..4095"
  })
  void flushes(String why, String partitions, int ageSeconds, String expected) {
    assertThat(describe(policy.flush(parse(partitions), NOW.plusSeconds(ageSeconds))))
        .as(why)
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a tier is not full,                  1000*9,                nothing",
    "a tier is full,                      1000*10,               0..9",
    "a larger tier is not rewritten,      10000 1000*10,         1..10",
    "no tier is full,                     10000*9 1000*9 10*9,   nothing",
    "tiny ones are one tier,              200 1*9,               0..9",
    "small ones between belong to it,     5000 1 5000 1*6 5000 1, 0..9",
    "enough for a whole partition,        30000*5,               0..3",
    "settled ones are left alone,         32768*20,              nothing",
    "a lone one between settled ones,     40000 5 40000,         nothing",
    "a run that cannot grow,              40000 900 5 40000 5 5, 1..2",
    "fresh ones are not its business,     5 5 i1*20 5,           nothing"
  })
  void compacts(String why, String partitions, String expected) {
    assertThat(describe(policy.compact(parse(partitions)))).as(why).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "settled in three seconds more, 819*10,   1, wait 3s",
    "the stream has slowed,         820*10,   2, 0..9",
    "settled already,               3300*10,  1, 0..9",
    "cheap to rewrite,              400*10,   1, 0..9",
    "the clock was set back,        820*10,  -1, 0..9"
  })
  void waitsToMergeAFastStreamOnlyOnce(
      String why, String partitions, int ageSeconds, String expected) {
    Plan plan =
        policy.unlessFilling(policy.compact(parse(partitions)), NOW.plusSeconds(ageSeconds));
    assertThat(describe(plan)).as(why).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 3000, 30_000})
  void aLongFeedIsRewrittenFewTimesAndLeavesFewSmallPartitions(int largestKilobytes) {
    Random random = new Random(largestKilobytes);
    List<Partition> table = new ArrayList<>();
    long loaded = 0;
    long rewritten = 0;
    int nextId = 0;
    for (int step = 0; step < 3000; step++) {
      long bytes = (long) (1024 * Math.pow(largestKilobytes, random.nextDouble()));
      loaded += bytes;
      table.add(partition(nextId++, ' ', bytes));
      while (policy.compact(table) instanceof Plan.Merge merge) {
        assertThat(merge.inputs()).hasSizeGreaterThan(1);
        long merged = merge.inputs().stream().mapToLong(Partition::rawBytes).sum();
        rewritten += merged;
        table.set(table.indexOf(merge.inputs().get(0)), partition(nextId++, ' ', merged));
        table.removeAll(merge.inputs());
      }
    }
    assertThat(rewritten).isLessThan(5 * loaded);
    assertThat((long) table.size()).isLessThan(loaded / (32 << 20) + 3 * MergePolicy.FAN_IN);
  }

  private static List<Partition> parse(String text) {
    List<Partition> partitions = new ArrayList<>();
    for (String word : Splitter.on(' ').split(text)) {
      List<String> parts = Splitter.on('*').splitToList(word.replaceAll("[iu]", "") + "*1");
      for (int copy = 0; copy < Integer.parseInt(parts.get(1)); copy++) {
        partitions.add(
            partition(partitions.size(), word.charAt(0), 1024 * Long.parseLong(parts.get(0))));
      }
    }
    return partitions;
  }

  private static Partition partition(long id, char kind, long rawBytes) {
    return partition(id, kind, rawBytes, NOW);
  }

  static Partition partition(long id, char kind, long rawBytes, Instant createdAt) {
    return new Partition(
        id,
        kind == 'i' ? Optional.empty() : Optional.of("key"),
        kind != 'u',
        rawBytes,
        1,
        createdAt,
        new ZoneMap(1, Map.of()));
  }

  private static String describe(Plan plan) {
    if (plan instanceof Plan.Merge merge) {
      return merge.inputs().get(0).id() + ".." + merge.inputs().get(merge.inputs().size() - 1).id();
    }
    return plan instanceof Plan.Wait wait ? "wait " + wait.delay().toSeconds() + "s" : "nothing";
  }
}
