package io.firn.typeinfer.csv;

import static io.firn.core.Words.HIGH_BITS;
import static io.firn.core.Words.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.Words;

/**
 * Finds the next of three bytes or of those that JSON escapes, eight bytes at a time. Each
 * component is one byte, repeated.
 */
record Stops(long first, long second, long third) {

  /** Stops at the first byte of each text that has one. */
  static Stops of(String first, String second, String third) {
    return new Stops(repeated(first), repeated(second), repeated(third));
  }

  private static long repeated(String text) {
    return text.isEmpty() ? 0 : ONES * (text.getBytes(UTF_8)[0] & 0xff);
  }

  /** The next stop, or {@code end}. */
  int next(byte[] text, int from, int end) {
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long found = stops(Words.at(text, at));
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < end && (byte) stops(text[at]) == 0) {
      at++;
    }
    return at;
  }

  /** Flags, among eight bytes, exactly those that JSON escapes or that equal the first. */
  long all(byte[] text, int at) {
    long word = Words.at(text, at);
    long low = word & ~HIGH_BITS;
    long aboveQuoteOrControl = ((low ^ (ONES * 0x02)) + ONES * (0x80 - 0x21));
    long notBackslash = (low ^ (ONES * '\\')) + ~HIGH_BITS;
    long notFirst = (low ^ first) + ~HIGH_BITS;
    return ~((aboveQuoteOrControl & notBackslash & notFirst) | word) & HIGH_BITS;
  }

  /** A subtraction borrows only from a matching byte, so the lowest flagged byte is exact. */
  private long stops(long word) {
    long quoteOrControl = ((word ^ (ONES * 0x02)) - ONES * 0x21) & ~word;
    return (quoteOrControl
            | zeros(word ^ (ONES * '\\'))
            | zeros(word ^ first)
            | zeros(word ^ second)
            | zeros(word ^ third))
        & HIGH_BITS;
  }

  private static long zeros(long word) {
    return (word - ONES) & ~word;
  }

  static int count(byte wanted, byte[] text, int end) {
    int count = 0;
    for (int at = indexOf(wanted, text, 0, end);
        at < end;
        at = indexOf(wanted, text, at + 1, end)) {
      count++;
    }
    return count;
  }

  /** The next occurrence of one byte, or {@code end}. */
  static int indexOf(byte wanted, byte[] text, int from, int end) {
    long pattern = ONES * (wanted & 0xff);
    int at = from;
    while (at <= end - Long.BYTES && (zeros(Words.at(text, at) ^ pattern) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < end && text[at] != wanted) {
      at++;
    }
    return at;
  }
}
