package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.RandomTrials.Trial;
import io.firn.query.sql.SqlError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Typed columns, pruning and answers from the catalog never change an answer. Replay or lengthen a
 * run with {@code -Dfirn.seed=N -Dfirn.queries=N}; a fiftieth as many more are run from S3.
 */
class OptimisationPropertyTest {
  private static final int QUERIES_PER_TABLE = 96;
  private static final int QUERIES = Integer.getInteger("firn.queries", 8 * QUERIES_PER_TABLE);
  private static final long SEED = Long.getLong("firn.seed", 1);
  private static final Set<ErrorCode> USER_ERRORS =
      Set.of(ErrorCode.CONVERSION_FAILED, ErrorCode.INVALID_QUERY, ErrorCode.UNKNOWN_COLUMN);
  private static final Map<String, String> SETTINGS =
      Map.of(
          "inference.keys_per_object", "3", "ingest.raw_only_bytes", "500", "query.threads", "1");

  /** The sorted rows with their types, or the code of the failure. */
  private record Outcome(
      Optional<ErrorCode> failure, List<String> rows, boolean pruned, boolean overflowed) {}

  /** Of the queries of one form. Those that are excused failed in a way that may go either way. */
  private record Tally(int queries, int answered, int pruned, int excused) {
    Tally plus(Tally other) {
      return new Tally(
          queries + other.queries,
          answered + other.answered,
          pruned + other.pruned,
          excused + other.excused);
    }
  }

  @TempDir Path data;

  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final Queue<String> differences = new ConcurrentLinkedQueue<>();

  @Test
  void optimisedAnswersEqualThoseOfAFullScanOfRaw() {
    run(Warehouse.Mode.TYPED, QUERIES);
    tallies.forEach(
        (form, tally) -> {
          assertThat(tally.answered()).as("%s answered", form).isGreaterThan(tally.queries() / 3);
          assertThat(tally.pruned()).as("%s pruned", form).isGreaterThan(tally.queries() / 20);
        });
  }

  @Test
  void soDoThoseReadInWavesFromS3() {
    run(Warehouse.Mode.WAVES_FROM_S3, Math.max(QUERIES_PER_TABLE, QUERIES / 50));
    assertThat(total().pruned()).isGreaterThan(total().queries() / 10);
  }

  private void run(Warehouse.Mode mode, int queries) {
    System.out.println("OptimisationPropertyTest seed " + SEED + ", " + mode);
    long[] seeds = new Random(SEED).longs((queries - 1) / QUERIES_PER_TABLE + 1).toArray();
    try (Warehouse warehouse = new Warehouse(data, mode, SETTINGS);
        QueryService fullScan = warehouse.unoptimised()) {
      IntStream.range(0, seeds.length)
          .parallel()
          .forEach(table -> runTable(warehouse, fullScan, "t" + table, new Random(seeds[table])));
    }
    new TreeMap<>(tallies).forEach((form, tally) -> System.out.printf("%-20s %s%n", form, tally));
    System.out.printf("%-20s %s, %d differences%n", "all", total(), differences.size());
    assertThat(differences.stream().limit(10)).as("seed %d", SEED).isEmpty();
  }

  private Tally total() {
    return tallies.values().stream().reduce(Tally::plus).orElseThrow();
  }

  private void runTable(Warehouse warehouse, QueryService fullScan, String table, Random random) {
    ClusteredData generator = new ClusteredData(random);
    StringBuilder records = new StringBuilder();
    for (int number = 0; number < ClusteredData.PARTITIONS; number++) {
      String partition = generator.partition(number);
      warehouse.load(table, Optional.empty(), partition);
      records.append(partition).append('\n');
    }
    RandomTrials trials = new RandomTrials(random, table);
    warehouse.query(trials.viewDefinition());
    for (int i = 0; i < QUERIES_PER_TABLE; i++) {
      Trial trial = trials.next();
      try {
        tallies.merge(trial.form(), compare(warehouse, fullScan, trial), Tally::plus);
      } catch (AssertionError e) {
        differences.add(
            "%n%s %s%n%s%n%s".formatted(trial.sql(), trial.parameters(), e.getMessage(), records));
      }
    }
  }

  private static Tally compare(Warehouse warehouse, QueryService fullScan, Trial trial) {
    Parameter[] parameters = trial.parameters().toArray(Parameter[]::new);
    Outcome expected = outcome(trial, () -> Reply.of(fullScan, trial.sql(), trial.parameters()));
    Outcome actual = outcome(trial, () -> warehouse.query(trial.sql(), parameters));
    assertThat(expected.pruned()).as("the reference skips nothing").isFalse();
    // Arithmetic fails only in rows that are read, and a join may stop before a bad value.
    // Where one row overflows and another does not convert, either may be met first.
    boolean missedOverflow =
        (expected.overflowed() && (actual.pruned() || actual.failure().isPresent()))
            || (actual.overflowed()
                && expected.failure().equals(Optional.of(ErrorCode.CONVERSION_FAILED)));
    boolean excused =
        !expected.failure().equals(actual.failure()) && (missedOverflow || trial.mayDropBadRows());
    if (!excused) {
      assertThat(List.of(actual.failure(), actual.rows()))
          .isEqualTo(List.of(expected.failure(), expected.rows()));
    }
    boolean pruned =
        actual.pruned()
            && trial
                .means()
                .map(means -> skipsBy(means, warehouse.query("EXPLAIN " + trial.sql(), parameters)))
                .orElse(true);
    return new Tally(
        1, expected.failure().isEmpty() && !excused ? 1 : 0, pruned ? 1 : 0, excused ? 1 : 0);
  }

  private static boolean skipsBy(String means, Reply explained) {
    // Counted from the end, as the lists of paths have spaces in them.
    int fromEnd = explained.names().size() - explained.names().indexOf(means);
    return explained.rows().stream()
        .map(row -> Splitter.on(' ').splitToList(row))
        .anyMatch(values -> !values.get(values.size() - fromEnd).equals("0"));
  }

  private static Outcome outcome(Trial trial, Supplier<Reply> query) {
    try {
      Reply reply = query.get();
      // The two zeros are equal, and either may stand for both in a group or at an end.
      boolean picksOne =
          Stream.of("GROUP BY", "ORDER BY k", "min(", "max(").anyMatch(trial.sql()::contains);
      Stream<String> rows =
          reply.rows().stream().map(row -> picksOne ? row.replaceAll("-0\\.0\\b", "0.0") : row);
      return new Outcome(
          Optional.empty(),
          Stream.concat(reply.types().stream(), rows.sorted()).toList(),
          reply.stat("partitionsScanned") < reply.stat("partitionsTotal"),
          false);
    } catch (FirnException e) {
      if (Stream.of("Division by zero", "out of range").anyMatch(e.getMessage()::contains)) {
        return new Outcome(Optional.of(e.code()), List.of(), false, true);
      }
      // An invalid query is found by the binder, never by the executor in the generated SQL.
      boolean fromExecutor =
          e.code() != ErrorCode.CONVERSION_FAILED && !(e.getCause() instanceof SqlError);
      if (!USER_ERRORS.contains(e.code()) || fromExecutor) {
        throw new AssertionError(e.code() + " " + e.getMessage() + ": " + e.getCause(), e);
      }
      boolean overflowed =
          e.code() == ErrorCode.CONVERSION_FAILED && !e.getMessage().contains("TRY_CAST");
      return new Outcome(Optional.of(e.code()), List.of(), false, overflowed);
    }
  }
}
