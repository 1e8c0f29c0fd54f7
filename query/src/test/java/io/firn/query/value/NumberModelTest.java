package io.firn.query.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.FirnException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NumberModelTest {
  private static final long SEED = Long.getLong("firn.seed", 1);

  @Test
  void readsWhatItWrites() {
    Random random = new Random(SEED);
    List<String> models =
        List.of(
            "$9,999,999.00",
            "FM0000000D99MI",
            "S9G999G999.99",
            "9.99999999EEEE",
            "TM9",
            "TME",
            "B999999999.0%");
    for (int i = 0; i < 3000; i++) {
      NumberModel model = new NumberModel(models.get(random.nextInt(models.size())));
      BigDecimal number = BigDecimal.valueOf((random.nextInt() / 3) >> random.nextInt(31), 2);
      String text = model.format(number);
      assertThat(new BigDecimal(model.parse(text)))
          .as("seed %s: %s", SEED, text)
          .isEqualByComparingTo(number);
    }
  }

  @Test
  void refusesOrSurvivesAnyModel() {
    Random random = new Random(SEED);
    String[] pieces = "0 9 9 9 X . , $ S MI FM B EE EEEE TM9 TME % \" - é".split(" ", -1);
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      String written =
          random
              .ints(random.nextInt(7), 0, pieces.length)
              .mapToObj(at -> pieces[at])
              .collect(Collectors.joining());
      try {
        NumberModel model = new NumberModel(written);
        String text =
            model.format(
                BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), random.nextInt(-3, 9)));
        String parsed = model.parse(text.substring(random.nextInt(text.length() + 1)));
        assertThat(parsed == null || Conversions.number(parsed) != null).isTrue();
        accepted++;
      } catch (FirnException e) {
        assertThat(e).hasMessageContaining("is not a number format");
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + SEED + ": " + written, e);
      }
    }
    assertThat(accepted).isGreaterThan(1000);
  }
}
