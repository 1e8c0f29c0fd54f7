package io.firn.query.value;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;

/**
 * A JSON number as 0.digits times a power of ten. It stays text because BigDecimal takes quadratic
 * time to strip the zeros of a very long number.
 *
 * @param digits with no zero at either end; empty for zero
 */
record JsonNumber(boolean negative, String digits, long exponent) {
  private static final CharMatcher ZEROS = CharMatcher.is('0');

  /** A number whose point lies further than this from its digits is written with an exponent. */
  private static final int PLAIN_EXPONENT = 64;

  /** Exponents are cut off here, so that with the bias all have the same number of digits. */
  private static final long MAX_EXPONENT = 1_000_000_000_000_000L;

  static JsonNumber of(String text) {
    boolean negative = text.charAt(0) == '-';
    int mark = Math.max(text.indexOf('e'), text.indexOf('E'));
    String mantissa = text.substring(negative ? 1 : 0, mark < 0 ? text.length() : mark);
    int point = mantissa.indexOf('.');
    String significant = ZEROS.trimLeadingFrom(mantissa.replace(".", ""));
    long fractionDigits = point < 0 ? 0 : mantissa.length() - point - 1;
    long written = mark < 0 ? 0 : exponent(text.substring(mark + 1).replace("+", ""));
    return new JsonNumber(
        negative,
        ZEROS.trimTrailingFrom(significant),
        written + significant.length() - fractionDigits);
  }

  private static long exponent(String text) {
    Long value = Longs.tryParse(text);
    if (value == null) {
      return text.startsWith("-") ? -MAX_EXPONENT : MAX_EXPONENT;
    }
    return Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, value));
  }

  /** The one spelling of all equal numbers. */
  String canonical() {
    if (digits.isEmpty()) {
      return "0";
    }
    String sign = negative ? "-" : "";
    if (exponent < -PLAIN_EXPONENT || exponent > digits.length() + PLAIN_EXPONENT) {
      return sign + digits + "e" + (exponent - digits.length());
    }
    int point = (int) exponent;
    if (point <= 0) {
      return sign + "0." + "0".repeat(-point) + digits;
    }
    return point >= digits.length()
        ? sign + digits + "0".repeat(point - digits.length())
        : sign + digits.substring(0, point) + '.' + digits.substring(point);
  }

  /** The sign, the exponent and the digits, the last two reversed for negative numbers. */
  String sortKey() {
    if (digits.isEmpty()) {
      return "d";
    }
    String magnitude = Long.toString(5 * MAX_EXPONENT + exponent) + digits;
    if (!negative) {
      return 'e' + magnitude + '\0';
    }
    StringBuilder reversed = new StringBuilder("c");
    magnitude.chars().forEach(digit -> reversed.append((char) ('0' + '9' - digit)));
    return reversed.append('~').toString();
  }
}
