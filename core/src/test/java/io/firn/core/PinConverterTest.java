package io.firn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.time.ZoneId;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PinConverterTest {
  private static final long SEED = Long.getLong("firn.seed", 1);

  @ParameterizedTest(name = "{0} {1} {2}: {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          BIGINT | | | -2.5 | -3
          BIGINT | | | 1,234 |
          BIGINT | | | 9223372036854775808 |
          DECIMAL | | | 999999.995 |
          BOOLEAN | | | Off | false
          DECIMAL | 9,999.99 | | 123,456.5 | 123456.50
          DECIMAL | 9,999.99 | | 1,23,456 | 123456.00
          DECIMAL | 9,999.99 | | 1234.5 | 1234.50
          DECIMAL | 9,999.99 | | 1,5 |
          DECIMAL | 9,999.99 | | 0,123 |
          DECIMAL | 9,999 | | 1,234.5 | 1234.50
          DECIMAL | 9,99 | | 1,234 | 1.23
          DECIMAL | 9.999,99 | | 1.234 | 1234.00
          DECIMAL | 9.999.999 | | 1.234,5 | 1234.50
          DECIMAL | 9 999,99 € | | -1\u202f234,5\u00a0€ | -1234.50
          DECIMAL | $9,999.99 | | -$5 | -5.00
          DECIMAL | $9,999.99 | | $-5 | -5.00
          DECIMAL | $9,999.99 | | -$-5 |
          DECIMAL | $9,999.99 | | $ |
          DOUBLE | CHF 9'999.99 | | CHF 1'000 | 1000.0
          DATE | | | 03/04/2024 |
          DATE | | | 2024-01-01T23:00:00-05:00 | 2024-01-02T00:00:00Z
          DATE | | America/New_York | 2024-01-02T04:00:00Z | 2024-01-01T00:00:00Z
          DATE | YYYY-DD-MM | | 2024-01-13 |
          TIMESTAMP | | | 1700000000123 | 2023-11-14T22:13:20.123Z
          TIMESTAMP | | | Sat, 7 Sep 2002 00:00 EST | 2002-09-07T05:00:00Z
          TIMESTAMP | EPOCH_NANOSECONDS | | 1999 | 1970-01-01T00:00:00.000001Z
          TIMESTAMP | EPOCH_SECONDS | | 1.7E9 | 2023-11-14T22:13:20Z
          TIMESTAMP | EPOCH_SECONDS | | 1700000000123 |
          TIMESTAMP | EPOCH_SECONDS | Asia/Tokyo | 0 | 1970-01-01T09:00:00Z
          TIMESTAMP_TZ | EPOCH_SECONDS | Asia/Tokyo | 0 | 1970-01-01T00:00:00Z
          TIMESTAMP_TZ | | Europe/Berlin | 2024-03-31 02:30 | 2024-03-31T01:30:00Z
          TIMESTAMP_TZ | | Europe/Berlin | 2024-10-27 02:30 | 2024-10-27T00:30:00Z
          TIMESTAMP_TZ | | Asia/Tokyo | 0001-01-01 |
          """)
  void converts(
      ValueType type,
      @Nullable String format,
      @Nullable String zone,
      String text,
      @Nullable String expected) {
    Object value = new PinConverter(pinned(type, format, zone)).fromText(text);
    assertThat(value == null ? null : value.toString()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EPOCH_SECOND",
        "epoch_milliseconds",
        "EPOCH_MICROSECONDS",
        "EPOCH_NANOSECONDS",
        "YYYYMMDD"
      })
  void anIntegerConvertsAsItsDigitsDo(String format) {
    Random random = new Random(SEED);
    PinConverter converter =
        new PinConverter(
            pinned(ValueType.TIMESTAMP, format, random.nextBoolean() ? null : "Asia/Tokyo"));
    for (int i = 0; i < 2000; i++) {
      long value = random.nextLong() >> random.nextInt(64);
      assertThat(converter.fromInteger(value))
          .as("seed %d: %d", SEED, value)
          .isEqualTo(converter.fromText(Long.toString(value)));
    }
  }

  @Test
  void damagedFormatsAreRefusedAndDamagedValuesAreNull() {
    Random random = new Random(SEED);
    int converted = 0;
    for (int i = 0; i < 5000; i++) {
      boolean number = random.nextBoolean();
      String format = damage(number ? "$9,999.99" : "DD/MM/YYYY HH24:MI", random);
      String text = damage(number ? "$1,234.50" : "03/04/2024 10:00", random);
      PinnedType pinned =
          pinned(
              number ? ValueType.DECIMAL : ValueType.TIMESTAMP_TZ,
              format,
              number ? null : "Asia/Tokyo");
      try {
        PinConverter.checkFormat(pinned);
      } catch (FirnException e) {
        assertThat(e.code()).as("seed %d: %s", SEED, format).isEqualTo(ErrorCode.INVALID_QUERY);
        continue;
      }
      Object value =
          assertDoesNotThrow(() -> new PinConverter(pinned).fromText(text), () -> "seed " + SEED);
      converted += value == null ? 0 : 1;
    }
    assertThat(converted).as("seed %d", SEED).isGreaterThan(100);
  }

  private static PinnedType pinned(ValueType type, @Nullable String format, @Nullable String zone) {
    return new PinnedType(
        type,
        type == ValueType.DECIMAL ? Optional.of(new Digits(8, 2)) : Optional.empty(),
        Optional.ofNullable(format),
        Optional.ofNullable(zone).map(ZoneId::of));
  }

  private static String damage(String text, Random random) {
    String alphabet = "09 .,'-+$%\\[](*E\"é";
    StringBuilder damaged = new StringBuilder(text);
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(damaged.length());
      damaged.replace(
          at, at + random.nextInt(2), "" + alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return damaged.toString();
  }
}
