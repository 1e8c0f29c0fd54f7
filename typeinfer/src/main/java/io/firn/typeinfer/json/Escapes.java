package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.CharTypes;

/** The backslash escapes of JSON strings, on UTF-8 bytes. */
final class Escapes {
  static final int UNICODE_LENGTH = 6;

  private Escapes() {}

  /** The character that a backslash and {@code letter} stand for, or -1. */
  static int simple(byte letter) {
    return switch (letter) {
      case '"', '\\', '/' -> letter;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      default -> -1;
    };
  }

  /**
   * The code point of the Unicode escape at {@code at}, joined with the next if they are a
   * surrogate pair. Negative if there is no such escape.
   */
  static int codePoint(byte[] text, int at, int end) {
    int first = codeUnit(text, at, end);
    if (first >= 0 && Character.isHighSurrogate((char) first)) {
      int second = codeUnit(text, at + UNICODE_LENGTH, end);
      if (second >= 0 && Character.isLowSurrogate((char) second)) {
        return Character.toCodePoint((char) first, (char) second);
      }
    }
    return first;
  }

  static boolean isSurrogate(int codePoint) {
    return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
  }

  /** Replaces the escape of each lone surrogate with that of U+FFFD. Returns whether it did. */
  static boolean mendSurrogates(byte[] json, int from, int end) {
    boolean mended = false;
    int at = from;
    while (at < end) {
      int codePoint = codePoint(json, at, end);
      if (isSurrogate(codePoint)) {
        System.arraycopy("fffd".getBytes(UTF_8), 0, json, at + 2, 4);
        mended = true;
      }
      at +=
          codePoint >= 0
              ? UNICODE_LENGTH * Character.charCount(codePoint)
              : json[at] == '\\' ? 2 : 1;
    }
    return mended;
  }

  /** Writes a code point as UTF-8, and returns the position after it. */
  static int putUtf8(int codePoint, byte[] target, int at) {
    if (codePoint < 0x80) {
      target[at] = (byte) codePoint;
      return at + 1;
    }
    int continuations = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    target[at] = (byte) ((0xff80 >> continuations) | (codePoint >> (6 * continuations)));
    for (int i = 1; i <= continuations; i++) {
      target[at + i] = (byte) (0x80 | ((codePoint >> (6 * (continuations - i))) & 0x3f));
    }
    return at + continuations + 1;
  }

  private static int codeUnit(byte[] text, int at, int end) {
    if (at + UNICODE_LENGTH > end || text[at] != '\\' || text[at + 1] != 'u') {
      return -1;
    }
    // Any -1 makes the whole negative.
    return CharTypes.charToHex(text[at + 2]) << 12
        | CharTypes.charToHex(text[at + 3]) << 8
        | CharTypes.charToHex(text[at + 4]) << 4
        | CharTypes.charToHex(text[at + 5]);
  }
}
