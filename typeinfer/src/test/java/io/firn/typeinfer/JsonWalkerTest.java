package io.firn.typeinfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.firn.typeinfer.format.PlainNumber;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The walker reads punctuation and plain values itself, and must agree with Jackson on them. */
class JsonWalkerTest {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final List<String> VALUES =
      List.of(
          "0",
          "-0",
          "12",
          "1.50",
          "123456789012",
          "1e5",
          "-2.5E-3",
          "NaN",
          "-Infinity",
          "true",
          "false",
          "null",
          "\"\"",
          "\"a\\n\"",
          "\"a longer piece of text\"");
  private static final List<String> KEYS =
      List.of("\"a\"", "\"\\u0061\"", "\"\"", "\"a key of over sixteen bytes\"");
  private static final String DAMAGE = "{}[],:\"\\ \t\n0-+.eEtn/'";

  private final long seed = Long.getLong("firn.seed", 1);
  private final Random random = new Random(seed);

  @Test
  void aValueEndsOrFailsWhereJacksonSays() throws IOException {
    RecordChecker checker = new RecordChecker();
    SliceParser parser = new SliceParser(100);
    int failures = 0;
    int rounds = 100 * Integer.getInteger("firn.mutations", 300);
    for (int round = 0; round < rounds; round++) {
      StringBuilder record = new StringBuilder("[" + value(0) + "]");
      int at = 1 + random.nextInt(record.length() - 1);
      record.replace(
          at,
          at + random.nextInt(2),
          random.nextBoolean() ? "" : "" + DAMAGE.charAt(random.nextInt(DAMAGE.length())));
      // What lies past the end would complete many a cut record.
      byte[] text = (record + "1e]}]]".repeat(random.nextInt(5))).getBytes(UTF_8);
      int end;
      try {
        checker.read(parser, parser.startValue(text, 0, record.length()));
        end = parser.position();
      } catch (JsonProcessingException fault) {
        end = -1;
        failures++;
      }
      assertThat(end).as("seed %d: %s", seed, record).isEqualTo(endByJackson(record.toString()));
    }
    assertThat(failures).isBetween(rounds / 10, rounds * 9 / 10);
  }

  @Test
  void aPlainNumberHasItsDigitsAtAnyLengthAndPlace() {
    PlainNumber number = new PlainNumber();
    for (int round = 0; round < 20_000; round++) {
      BigDecimal expected =
          BigDecimal.valueOf(
              random.nextLong() >> random.nextInt(64), random.nextInt(3) * random.nextInt(9));
      String written = expected.toPlainString();
      byte[] text = ("7" + written + "7".repeat(random.nextInt(9))).getBytes(UTF_8);

      assertThat(number.read(text, 1, 1 + written.length())).isEqualTo(1 + written.length());
      long unscaled = number.unscaled(text, 1);
      assertThat(BigDecimal.valueOf(number.sign() == 1 ? -unscaled : unscaled, number.scale()))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  @Test
  void aDecimalBesideTheMiddleOfTwoDoublesIsRoundedRightOrLeftToTheParser() {
    int told = 0;
    for (int round = 0; round < 50_000; round++) {
      double lower = Math.pow(10, random.nextDouble(-40, 60));
      BigDecimal middle = new BigDecimal(lower).add(new BigDecimal(Math.ulp(lower) / 2));
      BigDecimal near = middle.round(new MathContext(16 + random.nextInt(3)));
      long digits = near.unscaledValue().longValueExact() + random.nextInt(-1, 2);
      double nearest = NearestDouble.of(digits, -near.scale());
      if (!Double.isNaN(nearest)) {
        assertThat(nearest)
            .as("seed %d", seed)
            .isEqualTo(Double.parseDouble(digits + "e" + -near.scale()));
        told++;
      }
    }
    assertThat(told).isGreaterThan(45_000);
  }

  private String value(int depth) {
    int kind = random.nextInt(depth < 3 ? 4 : 2);
    if (kind < 2) {
      return space() + VALUES.get(random.nextInt(VALUES.size())) + space();
    }
    List<String> parts = new ArrayList<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      String key = space() + KEYS.get(random.nextInt(KEYS.size())) + space() + ":";
      parts.add((kind == 2 ? "" : key) + value(depth + 1));
    }
    String inside = String.join(",", parts) + space();
    return kind == 2 ? "[" + inside + "]" : "{" + inside + "}";
  }

  private String space() {
    return random.nextInt(6) == 0 ? " \r\n\t".substring(random.nextInt(4)) : "";
  }

  private static int endByJackson(String record) {
    try (JsonParser parser = JSON.createParser(record.getBytes(UTF_8))) {
      parser.nextToken();
      return (int) parser.skipChildren().currentLocation().getByteOffset();
    } catch (IOException malformed) {
      return -1;
    }
  }
}
