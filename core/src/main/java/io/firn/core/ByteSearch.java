package io.firn.core;

import static io.firn.core.Words.HIGH_BITS;
import static io.firn.core.Words.ONES;

/** Searches in text, eight bytes at a time. Each returns {@code end} when it finds nothing. */
public final class ByteSearch {

  private ByteSearch() {}

  /** The first quote, backslash or control character: whatever interrupts a plain string. */
  public static int stringBreak(byte[] text, int from, int end) {
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = Words.at(text, at);
      // A subtraction borrows only from a matching byte, so the lowest flagged byte is exact.
      long quoteOrControl = (word ^ (ONES * 0x02)) - ONES * 0x21;
      long backslash = (word ^ (ONES * '\\')) - ONES;
      long found = (quoteOrControl | backslash) & ~word & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < end && text[at] != '"' && text[at] != '\\' && (text[at] & 0xff) >= ' ') {
      at++;
    }
    return at;
  }

  public static int nonAscii(byte[] text, int from, int end) {
    int at = from;
    while (at <= end - 4 * Long.BYTES && (eitherOfFourWords(text, at) & HIGH_BITS) == 0) {
      at += 4 * Long.BYTES;
    }
    while (at <= end - Long.BYTES && (Words.at(text, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < end && text[at] >= 0) {
      at++;
    }
    return at;
  }

  private static long eitherOfFourWords(byte[] text, int at) {
    return Words.at(text, at)
        | Words.at(text, at + 8)
        | Words.at(text, at + 16)
        | Words.at(text, at + 24);
  }

  /** A weak hash of a quoted key, from its length and a few of its bytes. */
  public static int hash(byte[] text, int from, int end) {
    long mixed =
        end - from >= Long.BYTES
            ? Words.at(text, from) * 31 + Words.at(text, end - Long.BYTES)
            : (text[(from + end) >>> 1] << 16) + (text[from + 1] << 8) + text[end - 2];
    return (int) ((((mixed ^ (mixed >>> 32)) + end - from) * 0x9e3779b97f4a7c15L) >>> 40);
  }

  public static int countNewlines(byte[] text, int from, int end) {
    return count(text, from, end, '\n');
  }

  public static int count(byte[] text, int from, int end, char ascii) {
    int count = 0;
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long difference = Words.at(text, at) ^ (ONES * ascii);
      count += Long.bitCount(~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS);
    }
    for (; at < end; at++) {
      count += text[at] == ascii ? 1 : 0;
    }
    return count;
  }

  /** The number of characters in UTF-8 text: the bytes that do not continue another. */
  public static int countCharacters(byte[] text, int from, int end) {
    int count = end - from;
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = Words.at(text, at);
      count -= Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    for (; at < end; at++) {
      count -= (text[at] & 0xc0) == 0x80 ? 1 : 0;
    }
    return count;
  }

  /** The position after a string's closing quote, or of the line end that cuts the string off. */
  public static int afterString(byte[] text, int afterOpeningQuote, int end) {
    int at = stringBreak(text, afterOpeningQuote, end);
    while (at < end && text[at] != '"' && text[at] != '\n') {
      boolean escapesNext = text[at] == '\\' && at + 1 < end && text[at + 1] != '\n';
      at = stringBreak(text, at + (escapesNext ? 2 : 1), end);
    }
    return at < end && text[at] == '"' ? at + 1 : at;
  }

  public static int skipWhitespace(byte[] text, int from, int end) {
    int at = from;
    while (at < end && isWhitespace(text[at])) {
      at++;
    }
    return at;
  }

  public static int skipByteOrderMark(byte[] text, int at, int end) {
    boolean found =
        at + 3 <= end
            && text[at] == (byte) 0xef
            && text[at + 1] == (byte) 0xbb
            && text[at + 2] == (byte) 0xbf;
    return found ? at + 3 : at;
  }

  /** Skips spaces and tabs, and so stays on the line. */
  public static int skipBlanks(byte[] text, int from, int end) {
    int at = from;
    while (at < end && (text[at] == ' ' || text[at] == '\t')) {
      at++;
    }
    return at;
  }

  public static int skipBlanksAndComma(byte[] text, int from, int end) {
    int at = skipBlanks(text, from, end);
    return at < end && text[at] == ',' ? skipBlanks(text, at + 1, end) : at;
  }

  /** The end of the text from {@code start} to {@code end} without its trailing whitespace. */
  public static int trimEnd(byte[] text, int start, int end) {
    int at = end;
    while (at > start && isWhitespace(text[at - 1])) {
      at--;
    }
    return at;
  }

  public static boolean isWhitespace(byte character) {
    return character == ' ' || character == '\n' || character == '\r' || character == '\t';
  }

  public static boolean isOpener(byte character) {
    return character == '{' || character == '[';
  }

  public static boolean isCloser(byte character) {
    return character == '}' || character == ']';
  }

  /** Whether a value must follow this character. */
  public static boolean expectsMore(byte character) {
    return isOpener(character) || character == ',' || character == ':';
  }
}
