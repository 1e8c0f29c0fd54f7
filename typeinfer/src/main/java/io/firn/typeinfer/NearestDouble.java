package io.firn.typeinfer;

import java.math.BigInteger;

/**
 * The double for a decimal whose digits are already a number. A parser would read them again, which
 * takes three times as long.
 */
final class NearestDouble {
  private static final int MAX_EXPONENT = 64;
  private static final int BITS = Long.SIZE - 1;

  /** A power of ten is its first 63 bits, rounded down, times two to its shift. */
  private static final long[] POWER_BITS = new long[2 * MAX_EXPONENT + 1];

  private static final int[] POWER_SHIFTS = new int[POWER_BITS.length];

  static {
    int room = 8 * MAX_EXPONENT;
    for (int exponent = -MAX_EXPONENT; exponent <= MAX_EXPONENT; exponent++) {
      BigInteger power =
          BigInteger.TEN
              .pow(exponent + MAX_EXPONENT)
              .shiftLeft(room)
              .divide(BigInteger.TEN.pow(MAX_EXPONENT));
      int excess = power.bitLength() - BITS;
      POWER_BITS[exponent + MAX_EXPONENT] = power.shiftRight(excess).longValueExact();
      POWER_SHIFTS[exponent + MAX_EXPONENT] = excess - room;
    }
  }

  private NearestDouble() {}

  /** Of {@code digits} times ten to the {@code exponent}, or NaN where this way cannot tell. */
  static double of(long digits, int exponent) {
    if (digits <= 0 || Math.abs(exponent) > MAX_EXPONENT) {
      return Double.NaN;
    }
    int raised = Long.numberOfLeadingZeros(digits) - 1;
    long product = Math.multiplyHigh(digits << raised, POWER_BITS[exponent + MAX_EXPONENT]);
    // What was rounded off comes to less than two, so the decimal lies between these.
    double low = (double) product;
    double high = (double) (product + 2);
    int shift = POWER_SHIFTS[exponent + MAX_EXPONENT] + Long.SIZE - raised;
    return low == high
        ? low * Double.longBitsToDouble((long) (Double.MAX_EXPONENT + shift) << 52)
        : Double.NaN;
  }
}
