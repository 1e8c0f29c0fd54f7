package io.firn.config;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads amounts written with a unit, such as 128MB or 1.5s. */
public enum Units {
  /** Binary sizes, in bytes. */
  BYTES(Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30, "tb", 1L << 40)),
  /** Durations, in milliseconds. */
  MILLISECONDS(Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L)),
  /** Whole numbers without a unit. */
  COUNT(Map.of("", 1L));

  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *([a-z]*)");

  private final ImmutableMap<String, Long> factors;

  Units(Map<String, Long> factors) {
    this.factors = ImmutableMap.copyOf(factors);
  }

  /** Empty if the text is no amount of this kind, or too large for a long. */
  public OptionalLong parse(String text) {
    Matcher amount = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!amount.matches()) {
      return OptionalLong.empty();
    }
    Long factor = factors.get(amount.group(2).replace("ib", "b"));
    BigDecimal number = new BigDecimal(amount.group(1));
    if (factor == null || (factor == 1 && number.scale() > 0)) {
      return OptionalLong.empty();
    }
    BigInteger value = number.multiply(BigDecimal.valueOf(factor)).toBigInteger();
    return value.bitLength() < Long.SIZE
        ? OptionalLong.of(value.longValue())
        : OptionalLong.empty();
  }
}
