package io.firn.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsoTimeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX",
        "uuuu-MM-dd HH:mm:ss.SSSxx",
        "uuuu-MM-dd'T'HH:mmX"
      })
  void agreesWithTheJdk(String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    Random random = new Random(pattern.hashCode());
    IsoTime time = new IsoTime();
    for (int i = 0; i < 20_000; i++) {
      Instant moment =
          Instant.ofEpochSecond(
              random.nextLong(-62_000_000_000L, 253_000_000_000L), random.nextInt(1_000_000_000));
      String text =
          format.format(moment.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 57) * 900)));
      assertThat(time.parse(text.getBytes(UTF_8), 0, text.length()))
          .as(text)
          .isEqualTo(ValueType.TIMESTAMP_TZ);
      Instant parsed =
          Instant.ofEpochSecond(
              Math.floorDiv(time.micros(), 1_000_000),
              Math.floorMod(time.micros(), 1_000_000) * 1000L + time.extraNanos());
      assertThat(parsed).as(text).isEqualTo(OffsetDateTime.parse(text, format).toInstant());
    }
  }

  @Test
  void aTextIsReadAsIfNoneHadComeBefore() {
    Random random = new Random(1);
    IsoTime used = new IsoTime();
    byte[] usual = "2024-02-29T23:59:58.123+01:00".getBytes(UTF_8);
    for (int i = 0; i < 20_000; i++) {
      byte[] text = usual.clone();
      text[random.nextInt(text.length)] = (byte) "0123569 T:-Z.".charAt(random.nextInt(13));
      int length = random.nextBoolean() ? text.length : random.nextInt(10, text.length);
      IsoTime fresh = new IsoTime();
      ValueType type = fresh.parse(text, 0, length);
      assertThat(used.parse(text, 0, length)).isEqualTo(type);
      if (type != ValueType.VARCHAR) {
        assertThat(used.micros()).as(new String(text, 0, length, UTF_8)).isEqualTo(fresh.micros());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-05-01T00:00:00Z",
        "2024-05-01T10:20:30Z",
        "1969-12-31T23:59:00.100Z",
        "0000-01-01T00:00:00.000010Z",
        "-0001-01-01T00:00:00.000000001Z",
        "+10000-01-01T00:00:00Z",
        "-10001-01-01T00:00:00Z"
      })
  void spellsAsAnInstantDoes(String text) {
    Instant instant = Instant.parse(text);
    assertThat(IsoTime.spell(instant) + "Z").isEqualTo(text).isEqualTo(instant.toString());
  }
}
