package io.firn.core;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and booleans from text with no space around it, for casts and pinned columns alike. Each
 * gives null for a value that does not convert. Partitions store what these gave for pinned
 * columns.
 */
public final class Scalars {
  public static final int MAX_PRECISION = 38;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");
  private static final Set<String> TRUE_WORDS = Set.of("true", "t", "yes", "y", "on");
  private static final Set<String> FALSE_WORDS = Set.of("false", "f", "no", "n", "off");

  private Scalars() {}

  /** The exact number that text spells. */
  public static @Nullable BigDecimal number(String text) {
    if (!isNumber(text)) {
      return null;
    }
    try {
      return NumberInput.parseBigDecimal(text, true);
    } catch (NumberFormatException e) {
      // An exponent too long for BigDecimal is replaced by one that is as far out of every range.
      int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
      BigDecimal digits = NumberInput.parseBigDecimal(text.substring(0, exponent), true);
      return digits.scaleByPowerOfTen(
          text.charAt(exponent + 1) == '-' ? -1_000_000_000 : 1_000_000_000);
    }
  }

  /** Digits with at most a point are by far the most usual, and need no matcher. */
  private static boolean isNumber(String text) {
    int point = text.indexOf('.');
    for (int at = 0; at < text.length(); at++) {
      if (at != point && (text.charAt(at) < '0' || text.charAt(at) > '9')) {
        return NUMBER.matcher(text).matches();
      }
    }
    return text.length() > (point < 0 ? 0 : 1);
  }

  public static @Nullable Double toDouble(String text) {
    if (isNumber(text)) {
      return NumberInput.parseDouble(text, true);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** A word such as yes or off, or a number, of which only zero is false. */
  public static @Nullable Boolean toBoolean(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    if (TRUE_WORDS.contains(word) || FALSE_WORDS.contains(word)) {
      return TRUE_WORDS.contains(word);
    }
    BigDecimal number = number(text);
    return number == null ? null : number.signum() != 0;
  }

  public static @Nullable BigDecimal toBigint(String text) {
    BigDecimal rounded = rounded(text, 0);
    return rounded != null && rounded.toBigInteger().bitLength() < Long.SIZE ? rounded : null;
  }

  public static @Nullable BigDecimal toDecimal(String text, int precision, int scale) {
    BigDecimal rounded = rounded(text, scale);
    return rounded != null && rounded.precision() <= precision ? rounded : null;
  }

  /** A count since 1970, whose size tells its unit. */
  public static @Nullable Instant toEpoch(String text) {
    BigDecimal count = rounded(text, 9);
    return count == null ? null : TimeFormat.fromEpoch(count);
  }

  /** Half away from zero. Far exponents are settled first, as scaling by them takes minutes. */
  private static @Nullable BigDecimal rounded(String text, int scale) {
    BigDecimal number = number(text);
    if (number == null) {
      return null;
    }
    long integerDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || integerDigits < -MAX_PRECISION) {
      return BigDecimal.valueOf(0, scale);
    }
    return integerDigits > MAX_PRECISION ? null : number.setScale(scale, RoundingMode.HALF_UP);
  }
}
