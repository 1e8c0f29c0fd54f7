package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.sql.SqlError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Typed columns and pruning never change an answer. Replay or lengthen a run with {@code
 * -Dfirn.seed=N -Dfirn.queries=N}.
 */
class OptimisationPropertyTest {
  private static final int QUERIES_PER_TABLE = 50;
  private static final Set<ErrorCode> USER_ERRORS =
      Set.of(ErrorCode.CONVERSION_FAILED, ErrorCode.INVALID_QUERY, ErrorCode.UNKNOWN_COLUMN);

  /** The sorted rows with their types, or the code of the failure. */
  private record Outcome(
      Optional<ErrorCode> failure, List<String> rows, boolean pruned, boolean overflowed) {}

  @TempDir Path data;

  @ParameterizedTest
  @CsvSource({"TYPED, 500", "WAVES_FROM_S3, 100"})
  void optimisedAnswersEqualThoseOfAFullScanOfRaw(Warehouse.Mode mode, int usualQueries) {
    long seed = Long.getLong("firn.seed", 1);
    int queries = Integer.getInteger("firn.queries", usualQueries);
    System.out.println("OptimisationPropertyTest seed " + seed);
    Random random = new Random(seed);
    Map<String, String> settings =
        Map.of("inference.keys_per_object", "3", "ingest.raw_only_bytes", "150");
    int answered = 0;
    int pruned = 0;
    try (Warehouse warehouse = new Warehouse(data, mode, settings);
        QueryService fullScan = warehouse.unoptimised()) {
      for (int first = 0; first < queries; first += QUERIES_PER_TABLE) {
        String table = "t" + first;
        String records = fill(warehouse, table, random);
        RandomQueries generator = new RandomQueries(random, table);
        for (int i = 0; i < QUERIES_PER_TABLE; i++) {
          String sql = generator.next();
          Outcome expected = outcome(sql, () -> Reply.of(fullScan, sql, List.of()));
          Outcome actual = outcome(sql, () -> warehouse.query(sql));
          // Arithmetic overflows only in rows that are read, and a join may stop before a bad
          // value.
          boolean failed = expected.failure().isPresent() || actual.failure().isPresent();
          if (!(expected.overflowed() && actual.pruned()) && !(failed && sql.contains(" JOIN "))) {
            assertThat(List.of(actual.failure(), actual.rows()))
                .as("seed %d: %s%n%s", seed, sql, records)
                .isEqualTo(List.of(expected.failure(), expected.rows()));
          }
          answered += expected.failure().isEmpty() ? 1 : 0;
          pruned += actual.pruned() ? 1 : 0;
        }
      }
    }
    System.out.printf("%d queries, %d answered, %d pruned%n", queries, answered, pruned);
    assertThat(answered).as("queries with an answer").isGreaterThan(queries / 3);
    assertThat(pruned).as("queries that skipped a partition").isGreaterThan(queries / 10);
  }

  private static String fill(Warehouse warehouse, String table, Random random) {
    RandomData generator = new RandomData(random);
    StringBuilder all = new StringBuilder();
    for (int partition = 0; partition < 6; partition++) {
      String records = generator.partition(partition * 10);
      warehouse.load(table, Optional.empty(), records);
      all.append(records).append('\n');
    }
    return all.toString();
  }

  private static Outcome outcome(String sql, Supplier<Reply> query) {
    try {
      Reply reply = query.get();
      // The two zeros are one group, and either may stand for it.
      Stream<String> rows =
          reply.rows().stream()
              .map(row -> sql.contains("GROUP BY") ? row.replace("-0.0", "0.0") : row);
      return new Outcome(
          Optional.empty(),
          Stream.concat(reply.types().stream(), rows.sorted()).toList(),
          reply.stat("partitionsScanned") < reply.stat("partitionsTotal"),
          false);
    } catch (FirnException e) {
      // An invalid query is found by the binder, never by the executor in the generated SQL.
      boolean fromExecutor =
          e.code() != ErrorCode.CONVERSION_FAILED && !(e.getCause() instanceof SqlError);
      if (!USER_ERRORS.contains(e.code()) || fromExecutor) {
        throw new AssertionError(sql, e);
      }
      boolean overflowed =
          e.code() == ErrorCode.CONVERSION_FAILED && !e.getMessage().contains("TRY_CAST");
      return new Outcome(Optional.of(e.code()), List.of(), false, overflowed);
    }
  }
}
