package io.firn.query.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonNumberTest {
  @Test
  void spellingAndOrderAgreeWithBigDecimal() {
    long seed = Long.getLong("firn.seed", 1);
    System.out.println("JsonNumberTest seed " + seed);
    Random random = new Random(seed);
    for (int i = 0; i < 20_000; i++) {
      String left = number(random);
      String right = number(random);
      int order = new BigDecimal(left).compareTo(new BigDecimal(right));
      JsonNumber first = JsonNumber.of(left);
      JsonNumber second = JsonNumber.of(right);
      assertThat(new BigDecimal(first.canonical())).as(left).isEqualByComparingTo(left);
      assertThat(first.canonical().equals(second.canonical()))
          .as("%s = %s", left, right)
          .isEqualTo(order == 0);
      assertThat(Integer.signum(first.sortKey().compareTo(second.sortKey())))
          .as("%s against %s", left, right)
          .isEqualTo(order);
    }
  }

  private static String number(Random random) {
    String[][] parts = {
      {"", "-"},
      {"0", "1", "9", "10", "100", "12"},
      {"", "", ".0", ".1", ".01", ".20"},
      {"", "", "e1", "E-1", "e+02", "e70", "e-70"}
    };
    return Stream.of(parts)
        .map(choices -> choices[random.nextInt(choices.length)])
        .collect(Collectors.joining());
  }
}
