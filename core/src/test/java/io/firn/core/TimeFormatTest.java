package io.firn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeFormatTest {
  private static final long SEED = Long.getLong("firn.seed", 1);

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AUTO | 2024-02-29 | DATE 2024-02-29T00:00:00Z
          AUTO | 2023-02-29 |
          AUTO | 2024-5-1 7:05 | TIMESTAMP 2024-05-01T07:05:00Z
          AUTO | 2024-05-01 10:00:00.5 -0730 | TIMESTAMP_TZ 2024-05-01T17:30:00.500Z
          AUTO | 2024-05-01T10:00:00Z | TIMESTAMP_TZ 2024-05-01T10:00:00Z
          AUTO | 17-DEC-1980 | DATE 1980-12-17T00:00:00Z
          AUTO | 12/17/1980 | DATE 1980-12-17T00:00:00Z
          AUTO | 17/12/1980 |
          AUTO | Mon Jul 08 18:09:51 +0000 2013 | TIMESTAMP_TZ 2013-07-08T18:09:51Z
          AUTO | Thu, 21 Dec 2000 04:01:07 PM +0200 | TIMESTAMP_TZ 2000-12-21T14:01:07Z
          AUTO | 1700000000123 | TIMESTAMP 2023-11-14T22:13:20.123Z
          AUTO | -1.5 | TIMESTAMP 1969-12-31T23:59:58.500Z
          RFC 822 | Sat, 7 Sep 02 00:00 EST | TIMESTAMP_TZ 2002-09-07T05:00:00Z
          rfc822 | 07 September 2002 09:42:31 GMT | TIMESTAMP_TZ 2002-09-07T09:42:31Z
          EPOCH_MILLISECONDS | 1000 | TIMESTAMP 1970-01-01T00:00:01Z
          EPOCH_SECOND | 1700000000123 |
          dd/mm/yyyy | 17/12/1980 | DATE 1980-12-17T00:00:00Z
          DD/MM/YYYY | 17/12/1980 10:00 |
          HH24:MI:SS.FF3 TZD | 10:11:12 UTC | TIMESTAMP_TZ 1970-01-01T10:11:12Z
          YYYYMMDDHH24MISS | 20240501101112 | TIMESTAMP 2024-05-01T10:11:12Z
          YY-MM-DD HH12:MI AM | 69-01-02 12:30 am | TIMESTAMP 2069-01-02T00:30:00Z
          YYYY-MM-DD"T"HH24:MITZH:TZM | 2024-05-01T10:00-00:30 | TIMESTAMP_TZ 2024-05-01T10:30:00Z
          YYYY-MM-DD"T"HH24:MITZH:TZM | 2024-05-01T10:00Z | TIMESTAMP_TZ 2024-05-01T10:00:00Z
          """)
  void reads(String model, String text, @Nullable String expected) {
    TimeFormat.Parsed parsed = TimeFormat.of(model).parse(text);
    assertThat(parsed == null ? null : parsed.type() + " " + parsed.instant()).isEqualTo(expected);
  }

  @Test
  void refusesAModelOfAnotherSystem() {
    assertThatThrownBy(() -> TimeFormat.of("%Y-%m-%d")).hasMessageContaining("is not a date");
  }

  @Test
  void readsWhatItWritesAndSurvivesDamage() {
    Random random = new Random(SEED);
    List<String> models =
        List.of(
            "YYYY-MM-DD\"T\"HH24:MI:SS.FF9TZH:TZM",
            "DY, DD MON YYYY HH12:MI:SS.FF PM TZHTZM",
            "YYYYMMDDHH24MISSFF9 TZD",
            "MMMM DD, YYYY HH24 MI SS FF TZH TZM");
    for (int i = 0; i < 3000; i++) {
      OffsetDateTime time =
          Instant.ofEpochSecond(
                  random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1 << 29))
              .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 56) * 900));
      String model = models.get(random.nextInt(models.size()));
      String text = TimeFormat.of(model).format(time);
      assertThat(TimeFormat.of(model).parse(text))
          .as("seed %s: %s", SEED, text)
          .isEqualTo(
              new TimeFormat.Parsed(ValueType.TIMESTAMP_TZ, time.toInstant(), time.getOffset()));
      TimeFormat damaged = TimeFormat.of(damage(model, random));
      assertThat(damaged.format(time)).as("seed %s", SEED).isNotNull();
      for (TimeFormat format : List.of(damaged, TimeFormat.of(model), TimeFormat.AUTO)) {
        TimeFormat.Parsed parsed = format.parse(damage(text, random));
        assertThat(parsed == null ? 1 : parsed.date().getYear())
            .as("seed %s", SEED)
            .isBetween(1, 9999);
      }
    }
  }

  private static String damage(String text, Random random) {
    String alphabet = "0123456789 :+-.\"ZTMFé";
    int at = random.nextInt(5, text.length());
    return text.substring(0, at)
        + alphabet.charAt(random.nextInt(alphabet.length()))
        + text.substring(Math.min(text.length(), at + random.nextInt(3)));
  }
}
