package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans of a table with hundreds of columns read narrow copies of its files. */
class WideTableTest {
  @Test
  void narrowCopiesGiveTheAnswersOfRaw(@TempDir Path data) throws IOException {
    Map<String, String> settings =
        Map.of("ingest.row_group_bytes", "64KB", "ingest.inline_bytes", "0");
    try (Warehouse warehouse = new Warehouse(data, Warehouse.Mode.TYPED, settings);
        QueryService fullScan = warehouse.unoptimised()) {
      warehouse.load("t", Optional.empty(), records(0, 3000));
      warehouse.load("t", Optional.empty(), records(3000, 3600));
      for (String sql :
          List.of(
              "SELECT kind, count(*), sum(id), max(\"at\"), count(late) FROM t GROUP BY 1 ORDER BY 1",
              "SELECT count(*), sum(a.k7), sum(b.k39) FROM t WHERE id > 700 AND kind >= 'k1'",
              "SELECT kind, count(*) FROM t WHERE \"at\"::timestamp >= '2024-01-01 00:10:00' GROUP BY 1 ORDER BY 1",
              "SELECT count(DISTINCT late) FROM t")) {
        assertThat(warehouse.query(sql).rows())
            .as(sql)
            .isEqualTo(Reply.of(fullScan, sql, List.of()).rows());
      }
      try (Stream<Path> copies = Files.list(data.resolve("cache/scans"))) {
        assertThat(copies).isNotEmpty();
      }
      warehouse.query("DELETE FROM t WHERE mod(id, 1000) = 5");
      assertThat(warehouse.query("SELECT count(*), count_if(mod(id, 1000) = 5) FROM t").rows())
          .containsExactly("3596 0");
    }
  }

  private static String records(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            id ->
                "{\"id\":%d,\"kind\":\"k%d\",\"at\":\"%s\",\"%s\":{\"k%d\":%d}%s}"
                    .formatted(
                        id,
                        id % 3,
                        Instant.parse("2024-01-01T00:00:00Z").plusSeconds(id),
                        (char) ('a' + id / 40 % 5),
                        id % 40,
                        id,
                        id > 2800 ? ",\"late\":" + id % 11 : ""))
        .collect(Collectors.joining("\n"));
  }
}
