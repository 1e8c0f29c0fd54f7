package io.firn.typeinfer.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/**
 * The last number read that has only a sign, digits and a point. Digits are taken eight at a time,
 * because a loop over them costs a mispredicted branch for each number.
 */
public final class PlainNumber {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(Long.BYTES + 1).toArray();
  private static final int LONG_DIGITS = 19;

  private int sign;
  private long unscaled;
  private int digits;
  private int scale;

  /** Returns where the number at {@code start} ends, or -1 if JSON would not start one so. */
  public int read(byte[] text, int start, int end) {
    // Without a branch, since signs often come at random.
    sign = start < end ? (((text[start] & 0xff) ^ '-') - 1) >>> 31 : 0;
    int first = start + sign;
    unscaled = 0;
    scale = 0;
    int point = addDigits(text, first, end);
    digits = point - first;
    if (digits == 0 || (text[first] == '0' && digits > 1)) {
      return -1;
    }
    if (point == end || text[point] != '.') {
      return point;
    }
    int after = addDigits(text, point + 1, end);
    scale = after - point - 1;
    digits += scale;
    return scale == 0 ? -1 : after;
  }

  /** Returns where the exponent at {@code start} ends, or -1 if it has no digit. */
  public static int afterExponent(byte[] text, int start, int end) {
    int first = start + 1;
    first += first < end && (text[first] == '-' || text[first] == '+') ? 1 : 0;
    int at = first;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at > first ? at : -1;
  }

  /** 1 for a minus, and otherwise 0. */
  public int sign() {
    return sign;
  }

  /** In bytes. */
  public int length() {
    return sign + digits + Math.min(scale, 1);
  }

  /** The digits without sign and point, if they {@link #fitLong}. */
  public long unscaled() {
    return unscaled;
  }

  public boolean fitLong() {
    return digits < LONG_DIGITS || (digits == LONG_DIGITS && unscaled >= 0);
  }

  public int digits() {
    return digits;
  }

  /** How many of the digits follow the point. */
  public int scale() {
    return scale;
  }

  private int addDigits(byte[] text, int from, int end) {
    int at = from;
    while (at <= text.length - Long.BYTES) {
      long word = (long) WORDS.get(text, at) ^ (ONES * '0');
      long others = ((word + ONES * (0x80 - 10)) | word) & HIGH_BITS;
      int count = Long.numberOfTrailingZeros(others) >>> 3;
      if (count > end - at) {
        break;
      }
      if (others != 0) {
        // In two steps, as a shift by the whole word would be none.
        unscaled = unscaled * POWERS_OF_TEN[count] + valueOf(word << 8 << (56 - count * 8));
        return at + count;
      }
      unscaled = unscaled * POWERS_OF_TEN[Long.BYTES] + valueOf(word);
      at += Long.BYTES;
    }
    for (; at < end && text[at] >= '0' && text[at] <= '9'; at++) {
      unscaled = unscaled * 10 + (text[at] - '0');
    }
    return at;
  }

  /** Of eight digits, the last of them in the top byte. */
  private static long valueOf(long eightDigits) {
    long pairs = (eightDigits * 10 + (eightDigits >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }
}
