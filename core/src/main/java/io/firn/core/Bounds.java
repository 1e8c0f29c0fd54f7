package io.firn.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;

/** Inclusive limits that no value of a column passes. They need not be values themselves. */
public sealed interface Bounds {
  /** BIGINT; BOOLEAN as 0 and 1; DATE as days; timestamps as microseconds, rounded outward. */
  record Longs(long min, long max) implements Bounds {}

  /** DOUBLE as stored, in the order of {@link Double#compare}: NaN is the largest. */
  record Doubles(double min, double max) implements Bounds {}

  record Decimals(BigInteger min, BigInteger max) implements Bounds {}

  /**
   * VARCHAR, in the order of {@link #compareText}.
   *
   * @param cut whether a limit was shortened, and so is not a value of the column
   */
  record Texts(String min, String max, boolean cut) implements Bounds {}

  /** Nothing is known: markers, arrays and raw. */
  record Unknown() implements Bounds {}

  /** The limits that cover both. */
  default Bounds union(Bounds other) {
    if (this instanceof Longs a && other instanceof Longs b) {
      return new Longs(Math.min(a.min, b.min), Math.max(a.max, b.max));
    }
    if (this instanceof Doubles a && other instanceof Doubles b) {
      return new Doubles(Double.compare(a.min, b.min) <= 0 ? a.min : b.min, Math.max(a.max, b.max));
    }
    if (this instanceof Decimals a && other instanceof Decimals b) {
      return new Decimals(a.min.min(b.min), a.max.max(b.max));
    }
    if (this instanceof Texts a && other instanceof Texts b) {
      return new Texts(
          compareText(a.min, b.min) <= 0 ? a.min : b.min,
          compareText(a.max, b.max) >= 0 ? a.max : b.max,
          a.cut || b.cut);
    }
    return new Unknown();
  }

  /**
   * Compares by UTF-8 bytes, as Parquet and the executor do and {@code String.compareTo} does not.
   */
  static int compareText(String left, String right) {
    return Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));
  }
}
