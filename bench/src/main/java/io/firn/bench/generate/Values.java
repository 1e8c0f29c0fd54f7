package io.firn.bench.generate;

import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.UUID;

/** The building blocks of the data sets. */
final class Values {
  static final long START_MILLIS = Instant.parse("2024-05-01T00:00:00Z").toEpochMilli();

  private static final long DAY_MILLIS = 86_400_000;

  private Values() {}

  /** One of the alternatives separated by bars; earlier ones are more common. */
  static Value choice(String alternatives) {
    return oneOf(
        Splitter.on('|').splitToStream(alternatives).map(Values::constant).toArray(Value[]::new));
  }

  static Value constant(String text) {
    SerializedString encoded = new SerializedString(text);
    return (draw, json) -> json.writeString(encoded);
  }

  /** Earlier alternatives are more common. */
  static Value oneOf(Value... alternatives) {
    return (draw, json) -> alternatives[draw.rank(alternatives.length)].write(draw, json);
  }

  static Value either(int percent, Value first, Value second) {
    return (draw, json) -> (draw.chance(percent) ? first : second).write(draw, json);
  }

  static Value nullOr(int percentNull, Value value) {
    return either(percentNull, (draw, json) -> json.writeNull(), value);
  }

  /** A member of a population with a few very active ones. Each always has the same values. */
  static Value entity(int population, Value value) {
    return (draw, json) ->
        value.write(draw.keyedBy(((long) population << 32) + draw.rank(population)), json);
  }

  /** Short arrays are more common than long ones. */
  static Value array(int least, int most, Value element) {
    return (draw, json) -> {
      json.writeStartArray();
      for (int left = least + draw.rank(most - least + 1); left > 0; left--) {
        element.write(draw, json);
      }
      json.writeEndArray();
    };
  }

  static Value flag(int percentTrue) {
    return (draw, json) -> json.writeBoolean(draw.chance(percentTrue));
  }

  static Value between(long least, long most) {
    return (draw, json) -> json.writeNumber(draw.random().nextLong(least, most + 1));
  }

  /** Mostly small, with a long tail, like sizes and counts of things. */
  static Value skewed(int bound) {
    return (draw, json) -> json.writeNumber(draw.rank(bound));
  }

  /** One of the numbers; earlier ones are more common. */
  static Value code(int... numbers) {
    return (draw, json) -> json.writeNumber(numbers[draw.rank(numbers.length)]);
  }

  /** A long-tailed positive number with this many digits after the point. */
  static Value amount(int bound, int scale) {
    int unit = BigInteger.TEN.pow(scale).intValueExact();
    return (draw, json) ->
        json.writeNumber(
            BigDecimal.valueOf(
                (long) draw.rank(bound) * unit + draw.random().nextInt(unit), scale));
  }

  static Value degrees(int most) {
    return (draw, json) ->
        json.writeNumber(
            BigDecimal.valueOf(draw.random().nextInt(-most * 100_000, most * 100_000), 5));
  }

  /** Rises with each record, with gaps. */
  static Value serial(long first) {
    return (draw, json) -> json.writeNumber(first + draw.record() * 8 + draw.random().nextInt(8));
  }

  static Value hex(String prefix, int bytes) {
    return (draw, json) -> {
      byte[] random = new byte[bytes];
      draw.random().nextBytes(random);
      json.writeString(prefix + HexFormat.of().formatHex(random));
    };
  }

  static Value uuid() {
    return (draw, json) ->
        json.writeString(new UUID(draw.random().nextLong(), draw.random().nextLong()).toString());
  }

  /** A prefix and a long-tailed number, such as a host's name. */
  static Value numbered(String prefix, int bound) {
    return (draw, json) -> json.writeString(prefix + draw.rank(bound));
  }

  static Value ipAddress() {
    return (draw, json) -> {
      int bits = draw.random().nextInt();
      json.writeString("10." + (bits & 255) + "." + (bits >> 8 & 255) + "." + (bits >>> 24));
    };
  }

  /** The record's own time. */
  static Value now() {
    return (draw, json) -> json.writeString(timestamp(draw.millis()));
  }

  static Value epochMillis() {
    return (draw, json) -> json.writeNumber(draw.millis());
  }

  /** A time in the years before the data set starts. */
  static Value earlier() {
    return (draw, json) ->
        json.writeString(timestamp(START_MILLIS - draw.random().nextLong(200_000_000) * 1000));
  }

  /** A date within a month after the record's time. */
  static Value dateAhead() {
    return (draw, json) ->
        json.writeString(
            LocalDate.ofEpochDay(draw.millis() / DAY_MILLIS + draw.rank(30)).toString());
  }

  // Instant's own text is slower, and its length varies with the fraction.
  private static String timestamp(long millis) {
    int time = (int) (millis % DAY_MILLIS);
    StringBuilder text = new StringBuilder(24).append(LocalDate.ofEpochDay(millis / DAY_MILLIS));
    twoDigits(text.append('T'), time / 3_600_000);
    twoDigits(text.append(':'), time / 60_000 % 60);
    twoDigits(text.append(':'), time / 1000 % 60);
    twoDigits(text.append('.'), time / 10 % 100);
    return text.append(time % 10).append('Z').toString();
  }

  private static void twoDigits(StringBuilder text, int value) {
    text.append(value / 10).append(value % 10);
  }
}
