package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Division has three routes, by the size of its operands, and all must round as BigDecimal does.
 */
class DivisionTest {
  @TempDir Path data;

  @ParameterizedTest(name = "{0} / {1}")
  @CsvSource(
      delimiter = '|',
      value = {
        "a | b | 0 | 0 | 6",
        "a * 0.01 | b | 2 | 0 | 8",
        "a | b * 0.001 | 0 | 3 | 6",
        "a * 0.00000001 | b * 0.1 | 8 | 1 | 12"
      })
  void isExact(String dividend, String divisor, int scale, int divisorScale, int resultScale) {
    long seed = Long.getLong("firn.seed", 1);
    Random random = new Random(seed);
    List<String> block = new ArrayList<>(List.of("load t"));
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      long a = random.nextLong() >> random.nextInt(64);
      // Powers of two make ties.
      long size =
          random.nextBoolean()
              ? 1L << random.nextInt(30)
              : 1 + (random.nextLong() >>> random.nextInt(2, 64));
      long b = random.nextInt(4) == 0 ? -size : size;
      block.add("{\"i\":%s,\"a\":%s,\"b\":%s}".formatted(i, a, b));
      BigDecimal quotient =
          BigDecimal.valueOf(a, scale)
              .divide(BigDecimal.valueOf(b, divisorScale), resultScale, RoundingMode.HALF_UP);
      expected.add('"' + quotient.toPlainString() + '"');
    }
    try (Warehouse warehouse = new Warehouse(data, Warehouse.Mode.TYPED, Map.of())) {
      LoadBlock.run(warehouse, block);
      String sql = "SELECT ((%s) / (%s))::string FROM t ORDER BY i".formatted(dividend, divisor);
      assertThat(warehouse.query(sql).rows())
          .as("seed %s", seed)
          .containsExactlyElementsOf(expected);
    }
  }
}
