package io.firn.query.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import io.firn.core.IsoTime;
import io.firn.core.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The definition of every conversion from text, JSON and numbers. Each gives null for a value that
 * does not convert. {@link CastSql} sends the plain cases to the executor and the rest here.
 */
public final class Conversions {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");
  private static final Set<String> TRUE_WORDS = Set.of("true", "t", "yes", "y", "on");
  private static final Set<String> FALSE_WORDS = Set.of("false", "f", "no", "n", "off");
  private static final BigDecimal NANOS_PER_SECOND = BigDecimal.valueOf(1_000_000_000);
  private static final BigDecimal THOUSAND_YEARS = BigDecimal.valueOf(31_536_000_000L);
  private static final Instant FIRST_INSTANT = Instant.parse("0001-01-01T00:00:00Z");

  /** A date or timestamp with the type that its text gives it. */
  public record Time(SqlType type, Instant instant) {}

  private Conversions() {}

  public static @Nullable Object fromVariant(String json, Target target) {
    SqlType type = target.type();
    return switch (json.charAt(0)) {
      case '"' -> fromText(JsonText.unquote(json), target);
      case 'n' -> null;
      case 't', 'f' -> fromBoolean(json.charAt(0) == 't', target);
      case '{', '[' -> type == SqlType.VARCHAR ? JsonText.compact(json) : null;
      default -> fromText(json, target);
    };
  }

  public static @Nullable Object fromText(String original, Target target) {
    SqlType type = target.type();
    if (type == SqlType.VARCHAR) {
      return original;
    }
    String text = original.strip();
    if (type.isTemporal()) {
      Time time = time(text);
      if (time != null) {
        return fromInstant(time.instant(), type);
      }
    }
    if (NUMBER.matcher(text).matches()) {
      return type == SqlType.DOUBLE ? Double.valueOf(text) : fromNumber(parse(text), target);
    }
    String word = text.toLowerCase(Locale.ROOT);
    if (type == SqlType.BOOLEAN && (TRUE_WORDS.contains(word) || FALSE_WORDS.contains(word))) {
      return TRUE_WORDS.contains(word);
    }
    return type == SqlType.DOUBLE ? nonFinite(word) : null;
  }

  /** Converts a value of any type but VARIANT and INTERVAL to a type that is not text. */
  public static @Nullable Object fromValue(Object value, Target target) {
    if (value instanceof Instant instant) {
      return target.type().isTemporal() ? fromInstant(instant, target.type()) : null;
    }
    if (value instanceof Boolean truth) {
      return fromBoolean(truth, target);
    }
    return fromText(value.toString(), target);
  }

  /** The exact number that text spells. */
  public static @Nullable BigDecimal number(String text) {
    return NUMBER.matcher(text).matches() ? parse(text) : null;
  }

  /** The time that text spells, by the rules that type the data. */
  public static @Nullable Time time(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    IsoTime parser = new IsoTime();
    ValueType type = parser.parse(bytes, 0, bytes.length);
    if (type == ValueType.VARCHAR) {
      return null;
    }
    return new Time(
        type == ValueType.DATE
            ? SqlType.DATE
            : SqlType.timestamp(type == ValueType.TIMESTAMP_TZ, parser.extraNanos() != 0),
        instantOfMicros(parser.micros()).plusNanos(parser.extraNanos()));
  }

  public static Instant instantOfMicros(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static Instant instantOfNanos(BigInteger nanos) {
    BigInteger[] parts = nanos.divideAndRemainder(NANOS_PER_SECOND.toBigInteger());
    return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
  }

  /** The text from which {@link CastSql#fromWire} makes a value of the executor. */
  static String wire(Object value, SqlType type) {
    if (value instanceof Instant instant) {
      if (!type.hasNanos()) {
        return Long.toString(
            Math.multiplyExact(instant.getEpochSecond(), 1_000_000) + instant.getNano() / 1000);
      }
      BigDecimal seconds = BigDecimal.valueOf(instant.getEpochSecond());
      return seconds
          .multiply(NANOS_PER_SECOND)
          .add(BigDecimal.valueOf(instant.getNano()))
          .toPlainString();
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** An exponent too long for BigDecimal is replaced by one that is as far out of every range. */
  private static BigDecimal parse(String number) {
    try {
      return NumberInput.parseBigDecimal(number, true);
    } catch (NumberFormatException e) {
      int exponent = Math.max(number.indexOf('e'), number.indexOf('E'));
      BigDecimal digits = NumberInput.parseBigDecimal(number.substring(0, exponent), true);
      return digits.scaleByPowerOfTen(
          number.charAt(exponent + 1) == '-' ? -1_000_000_000 : 1_000_000_000);
    }
  }

  private static @Nullable Object fromBoolean(boolean value, Target target) {
    if (target.type().isTemporal()) {
      return null;
    }
    return fromText(
        target.type().isNumeric() ? (value ? "1" : "0") : String.valueOf(value), target);
  }

  private static @Nullable Object fromNumber(BigDecimal number, Target target) {
    SqlType type = target.type();
    if (type == SqlType.BOOLEAN) {
      return number.signum() != 0;
    }
    if (type.isTemporal()) {
      return fromEpoch(number, type);
    }
    BigDecimal rounded = round(number, target.scale());
    if (rounded == null || !type.isExact()) {
      return null;
    }
    boolean fits =
        type == SqlType.BIGINT
            ? rounded.toBigInteger().bitLength() < Long.SIZE
            : rounded.precision() <= target.precision();
    return fits ? rounded : null;
  }

  /** Half away from zero. Far exponents are settled first, as scaling by them takes minutes. */
  private static @Nullable BigDecimal round(BigDecimal number, int scale) {
    long integerDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || integerDigits < -Target.MAX_PRECISION) {
      return BigDecimal.valueOf(0, scale);
    }
    return integerDigits > Target.MAX_PRECISION
        ? null
        : number.setScale(scale, RoundingMode.HALF_UP);
  }

  /** Seconds, or by its size milliseconds, microseconds or nanoseconds, as Snowflake reads text. */
  private static @Nullable Instant fromEpoch(BigDecimal number, SqlType type) {
    BigDecimal seconds = round(number, 9);
    for (int step = 0; step < 4 && seconds != null; step++) {
      if (seconds.abs().compareTo(THOUSAND_YEARS) < 0) {
        BigDecimal nanos = seconds.multiply(NANOS_PER_SECOND).setScale(0, RoundingMode.FLOOR);
        Instant instant = instantOfNanos(nanos.toBigInteger());
        return instant.isBefore(FIRST_INSTANT) ? null : fromInstant(instant, type);
      }
      seconds = seconds.movePointLeft(3);
    }
    return null;
  }

  private static Instant fromInstant(Instant instant, SqlType type) {
    if (type.hasNanos()) {
      return instant;
    }
    return instant.truncatedTo(type == SqlType.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS);
  }

  private static @Nullable Double nonFinite(String word) {
    return switch (word) {
      case "nan" -> Double.NaN;
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }
}
