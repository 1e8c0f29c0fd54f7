package io.firn.typeinfer.format;

import static io.firn.core.Words.HIGH_BITS;
import static io.firn.core.Words.ONES;

import io.firn.core.Words;
import java.util.stream.LongStream;

/**
 * The shape of the last number read that has only a sign, digits and a point. Digits are taken
 * eight at a time, because a loop over them costs a mispredicted branch for each number.
 */
public final class PlainNumber {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(Long.BYTES + 1).toArray();
  private static final int LONG_DIGITS = 19;

  private int sign;
  private int digits;
  private int scale;

  /** Returns where the number at {@code start} ends, or -1 if JSON would not start one so. */
  public int read(byte[] text, int start, int end) {
    // Without a branch, since signs often come at random.
    sign = start < end ? (((text[start] & 0xff) ^ '-') - 1) >>> 31 : 0;
    int first = start + sign;
    int point = afterDigits(text, first, end);
    scale = 0;
    digits = point - first;
    if (digits == 0 || (text[first] == '0' && digits > 1)) {
      return -1;
    }
    if (point == end || text[point] != '.') {
      return point;
    }
    int after = afterDigits(text, point + 1, end);
    scale = after - point - 1;
    digits += scale;
    return scale == 0 ? -1 : after;
  }

  /** Returns where the exponent at {@code start} ends, or -1 if it has no digit. */
  public static int afterExponent(byte[] text, int start, int end) {
    int first = start + 1;
    first += first < end && (text[first] == '-' || text[first] == '+') ? 1 : 0;
    int after = afterDigits(text, first, end);
    return after > first ? after : -1;
  }

  /** The value of a well-formed exponent, from its letter on. A huge one is only huge. */
  public static int exponent(byte[] text, int start, int end) {
    int size = 0;
    for (int at = text[start + 1] < '0' ? start + 2 : start + 1; at < end; at++) {
      size = Math.min(size * 10 + text[at] - '0', Short.MAX_VALUE);
    }
    return text[start + 1] == '-' ? -size : size;
  }

  /** 1 for a minus, and otherwise 0. */
  public int sign() {
    return sign;
  }

  /** In bytes. */
  public int length() {
    return sign + digits + Math.min(scale, 1);
  }

  /** The digits without sign and point; negative if a long is too short for them. */
  public long unscaled(byte[] text, int start) {
    if (digits > LONG_DIGITS) {
      return -1;
    }
    int whole = digits - scale;
    long value = append(0, text, start + sign, whole);
    return scale == 0 ? value : append(value, text, start + sign + whole + 1, scale);
  }

  public int digits() {
    return digits;
  }

  /** How many of the digits follow the point. */
  public int scale() {
    return scale;
  }

  private static int afterDigits(byte[] text, int from, int end) {
    int at = from;
    while (at <= end - Long.BYTES) {
      long word = Words.at(text, at) ^ (ONES * '0');
      long others = ((word + ONES * (0x80 - 10)) | word) & HIGH_BITS;
      if (others != 0) {
        return at + (Long.numberOfTrailingZeros(others) >>> 3);
      }
      at += Long.BYTES;
    }
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  private static long append(long before, byte[] text, int from, int count) {
    long value = before;
    int at = from;
    for (int left = count; at <= text.length - Long.BYTES; left -= Long.BYTES) {
      long word = Words.at(text, at) ^ (ONES * '0');
      if (left <= Long.BYTES) {
        return value * POWERS_OF_TEN[left] + valueOf(word << (Long.SIZE - left * Byte.SIZE));
      }
      value = value * 100_000_000 + valueOf(word);
      at += Long.BYTES;
    }
    while (at < from + count) {
      value = value * 10 + (text[at++] - '0');
    }
    return value;
  }

  /** Of eight digits, the last of them in the top byte. */
  private static long valueOf(long eightDigits) {
    long pairs = (eightDigits * 10 + (eightDigits >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }
}
