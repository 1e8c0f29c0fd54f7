package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Columns that are scanned again are read from copies, which give the answers of raw. */
class RepeatedScanTest {
  private static final long SEED = Long.getLong("firn.seed", 1);
  private static final List<String> ELEMENTS =
      List.of(
          "\"a\"",
          "\"\"",
          "\"q\\\"\\u00e9\\u001d\"",
          "1.50",
          "null",
          "[1, [2]]",
          "{}",
          "{\"k\": \"x\", \"{0}\": 2}",
          "{\"k\":{\"j\":true}}");
  private static final List<String> QUERIES =
      List.of(
          "SELECT kind, count(*), sum(id), min(ts), sum(price), count(flag), sum(day - '2000-01-01'::date), count(DISTINCT note) FROM t GROUP BY 1 ORDER BY 1",
          "SELECT count(*) FROM t WHERE ts::timestamp >= '2024-01-01 00:10:00' AND kind > 'k0'",
          "SELECT f.value::string, count(*) FROM t, LATERAL FLATTEN(input => _raw:few) f GROUP BY 1 ORDER BY 1",
          "SELECT f.index, f.value, f.value:k::string FROM t, LATERAL FLATTEN(input => _raw:many) f",
          "SELECT count(*), count(f.value:k) FROM t, LATERAL FLATTEN(input => _raw:many) f",
          "SELECT count(*), sum(b.id) FROM t a, LATERAL FLATTEN(input => a.few) f JOIN t b ON b.id = f.index",
          "SELECT id, f.index, f.value FROM t, LATERAL FLATTEN(input => _raw:many) f ORDER BY 1, 2",
          "SELECT id, f.value:k::string, f.value:\"{0}\" FROM t, LATERAL FLATTEN(input => _raw:many) f ORDER BY id, f.index",
          "SELECT count(*), sum(array_size(_raw:many)) FROM t, LATERAL FLATTEN(input => _raw:many) f",
          "SELECT count(*), count(f.value) FROM t, LATERAL FLATTEN(input => _raw:few, outer => true) f",
          "SELECT count(*), count(f.key) FROM t, LATERAL FLATTEN(input => _raw:mixed) f",
          "SELECT count(*), sum(g.value::int) FROM t, LATERAL FLATTEN(input => _raw:few) f, LATERAL FLATTEN(input => f.value) g WHERE g.index = 0",
          "SELECT a.kind, count(*) FROM t a, LATERAL FLATTEN(input => a.few) f JOIN t b ON b.id = a.id + f.index GROUP BY 1 ORDER BY 1");

  @TempDir Path data;

  @Test
  void copiesGiveTheAnswersOfRaw() throws IOException {
    try (Warehouse warehouse = loaded("1GB");
        QueryService fullScan = warehouse.unoptimised()) {
      for (String sql : QUERIES) {
        List<String> expected = Reply.of(fullScan, sql, List.of()).rows();
        long before = copies();
        assertThat(warehouse.query(sql).rows()).as("seed %d: %s", SEED, sql).isEqualTo(expected);
        assertThat(copies()).as("after one run of %s", sql).isEqualTo(before);
        for (int again = 0; again < 2; again++) {
          assertThat(warehouse.query(sql).rows()).as("seed %d: %s", SEED, sql).isEqualTo(expected);
        }
        assertThat(copies()).as("after three runs of %s", sql).isGreaterThan(before);
      }
    }
  }

  @Test
  void manyElementsKeepTheirOrderAcrossTheRowGroupsOfACopy() throws IOException {
    try (Warehouse warehouse = loaded("1GB")) {
      // More different elements than one dictionary holds, and then more than one group does.
      List<String> elements =
          IntStream.range(0, 400_001).mapToObj(i -> "" + (i < 70_000 ? i : i % 7)).toList();
      warehouse.load(
          "long",
          Optional.empty(),
          Lists.partition(elements, 100).stream()
              .map(some -> "{\"a\":" + some + "}\n{\"a\":[]}")
              .collect(Collectors.joining("\n")));
      for (int run = 0; run < 3; run++) {
        Reply reply =
            warehouse.query("SELECT f.value::int FROM long, LATERAL FLATTEN(input => a) f");
        assertThat(reply.rows().equals(elements)).as("run %d", run).isTrue();
      }
      assertThat(copies()).isPositive();
    }
  }

  @Test
  void columnsThatDoNotFitAreReadWhereTheyAre() throws IOException {
    try (Warehouse warehouse = loaded("1KB")) {
      for (int run = 0; run < 3; run++) {
        assertThat(warehouse.query("SELECT count(DISTINCT id) FROM t").rows())
            .containsExactly("3000");
      }
      assertThat(copies()).isZero();
    }
  }

  @Test
  void elementsThatOutgrowTheShareOfAScanAreNotCopied() throws IOException {
    try (Warehouse warehouse = loaded("400KB")) {
      // 60 KB of arrays, whose elements with their indexes take 180 KB.
      String rest = ",0".repeat(300);
      warehouse.load(
          "digits",
          Optional.empty(),
          IntStream.range(0, 100)
              .mapToObj(id -> "{\"a\":[" + id + rest + "]}")
              .collect(Collectors.joining("\n")));
      String sql =
          "SELECT max(f.index + f.value::int) FROM digits, LATERAL FLATTEN(input => a) f WHERE METADATA$FILE_ROW_NUMBER > 0";
      for (int run = 0; run < 3; run++) {
        assertThat(warehouse.query(sql).rows()).containsExactly("300");
      }
      assertThat(copies()).isZero();
    }
  }

  private Warehouse loaded(String copyBytes) {
    Warehouse warehouse =
        new Warehouse(
            data,
            Warehouse.Mode.TYPED,
            Map.of(
                "ingest.row_group_bytes",
                "64KB",
                "ingest.inline_bytes",
                "0",
                "query.copy_bytes",
                copyBytes));
    Random random = new Random(SEED);
    for (int first = 0; first < 3000; first += 1500) {
      warehouse.load(
          "t",
          Optional.empty(),
          IntStream.range(first, first + 1500)
              .mapToObj(id -> record(id, random))
              .collect(Collectors.joining("\n")));
    }
    return warehouse;
  }

  private static String record(int id, Random random) {
    String members =
        Stream.of(
                "\"kind\":\"k" + id % 3 + "\"",
                "\"ts\":\"" + Instant.parse("2024-01-01T00:00:00Z").plusSeconds(id) + "\"",
                "\"price\":" + id + ".25",
                "\"day\":\"" + LocalDate.ofEpochDay(id * 3L - 900) + "\"",
                "\"note\":\"é" + id + "\"",
                "\"flag\":" + random.nextBoolean(),
                "\"few\":" + (id % 7 == 0 ? "null" : array(random.nextInt(2), random)),
                "\"many\":" + array(random.nextInt(9), random),
                "\"mixed\":" + (id > 2900 ? "{\"k\":1}" : id % 5 == 0 ? "7" : "[1,2]"))
            .filter(member -> random.nextInt(4) > 0)
            .map(member -> "," + member)
            .collect(Collectors.joining());
    return "{\"id\":" + id + members + "}";
  }

  private static String array(int length, Random random) {
    return random
        .ints(length, 0, ELEMENTS.size())
        .mapToObj(ELEMENTS::get)
        .collect(Collectors.joining(",", "[", "]"));
  }

  private long copies() throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("cache/scans"))) {
      return files.count();
    }
  }
}
