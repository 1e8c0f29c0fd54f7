package io.firn.typeinfer.xml;

import static io.firn.core.Words.HIGH_BITS;
import static io.firn.core.Words.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Words;
import java.util.Arrays;

/**
 * Finds where tags start and end in UTF-8, which a parser of characters cannot tell. It judges
 * nothing: Woodstox reads every record afterwards.
 */
final class Markup {
  enum Kind {
    START,
    EMPTY,
    /** A start tag that the next tag interrupts. */
    BROKEN,
    END,
    CDATA,
    DOCTYPE,
    DECLARATION,
    /** A comment or processing instruction. */
    REMARK,
    /** The text ends before another piece of markup does. */
    NONE;

    boolean startsElement() {
      return this == START || this == EMPTY || this == BROKEN;
    }
  }

  private static final int MAX_NAME_BYTES = 4096;

  final byte[] text;
  final int length;

  /** Where the markup last found starts; {@link #length} if only text was left. */
  int start;

  int end;
  int nameStart;
  int nameEnd;

  Markup(byte[] text, int length) {
    this.text = text;
    this.length = length;
  }

  Kind next(int from) {
    for (start = find(from, '<'); start < length - 1; start = find(start + 1, '<')) {
      byte first = text[start + 1];
      if (startsName(first)) {
        return startTag();
      } else if (first == '/') {
        return endTag();
      } else if (first == '?') {
        readName(start + 2);
        return until(
            start + 2,
            "?>",
            has(start, "<?xml") && nameEnd == start + 5 ? Kind.DECLARATION : Kind.REMARK);
      } else if (has(start, "<!--")) {
        return until(start + 4, "-->", Kind.REMARK);
      } else if (isCdata()) {
        return until(start + 9, "]]>", Kind.CDATA);
      } else if (has(start, "<!DOCTYPE")) {
        return doctype();
      }
    }
    return Kind.NONE;
  }

  /** As {@link #next}, but may pass over tags whose names start with neither byte. */
  Kind nextStartingWith(int from, byte one, byte other) {
    int at = find(from, '<');
    while (at < length - 2) {
      byte first = text[text[at + 1] == '/' ? at + 2 : at + 1];
      if (first == one || first == other || first == '!' || first == '?') {
        break;
      }
      at = find(at + 1, '<');
    }
    return next(at);
  }

  boolean isCdata() {
    return has(start, "<![CDATA[");
  }

  String name() {
    if (nameEnd - nameStart > MAX_NAME_BYTES) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "An element's name is longer than " + MAX_NAME_BYTES + " bytes");
    }
    return new String(text, nameStart, nameEnd - nameStart, UTF_8);
  }

  byte[] nameBytes() {
    return Arrays.copyOfRange(text, nameStart, nameEnd);
  }

  boolean isNamed(byte[] name) {
    return Arrays.equals(text, nameStart, nameEnd, name, 0, name.length);
  }

  /** The markup last found, as written, up to a length. */
  String written(int mostBytes) {
    return new String(text, start, Math.min(mostBytes, end - start), UTF_8);
  }

  /** The first byte from here that is no whitespace or byte order mark, up to the markup. */
  int textBefore(int from) {
    int at = ByteSearch.skipWhitespace(text, from, start);
    return ByteSearch.skipWhitespace(text, ByteSearch.skipByteOrderMark(text, at, start), start);
  }

  private Kind startTag() {
    readName(start + 1);
    for (int at = nameEnd; at < length; at++) {
      byte character = text[at];
      if (character == '"' || character == '\'') {
        at = find(at + 1, character, '<');
        character = at < length ? text[at] : character;
      }
      if (character == '>') {
        end = at + 1;
        return text[at - 1] == '/' ? Kind.EMPTY : Kind.START;
      }
      if (character == '<') {
        end = at;
        return Kind.BROKEN;
      }
    }
    return Kind.NONE;
  }

  private Kind endTag() {
    readName(start + 2);
    int at = ByteSearch.skipWhitespace(text, nameEnd, length);
    end = at < length && text[at] == '>' ? at + 1 : nameEnd;
    return at < length ? Kind.END : Kind.NONE;
  }

  private Kind doctype() {
    boolean inSubset = false;
    for (int at = start + 2; at < length; at++) {
      byte character = text[at];
      if (character == '"' || character == '\'') {
        at = find(at + 1, character);
      } else if (has(at, "<!--") || has(at, "<?")) {
        until(at + 2, text[at + 1] == '?' ? "?>" : "-->", Kind.REMARK);
        at = end - 1;
      } else if (character == '[' || character == ']') {
        inSubset = character == '[';
      } else if (character == '>' && !inSubset) {
        end = at + 1;
        return Kind.DOCTYPE;
      }
    }
    return Kind.NONE;
  }

  private Kind until(int from, String closer, Kind kind) {
    int at = find(from, closer.charAt(0));
    while (at < length && !has(at, closer)) {
      at = find(at + 1, closer.charAt(0));
    }
    end = Math.min(length, at + closer.length());
    return at < length ? kind : Kind.NONE;
  }

  private void readName(int from) {
    int at = from;
    while (at < length
        && (startsName(text[at]) || (text[at] >= '-' && text[at] <= '9' && text[at] != '/'))) {
      at++;
    }
    nameStart = from;
    nameEnd = at;
  }

  private static boolean startsName(byte character) {
    int lower = character | 0x20;
    return (lower >= 'a' && lower <= 'z') || character < 0 || character == '_' || character == ':';
  }

  private boolean has(int at, String ascii) {
    for (int index = 0; index < ascii.length(); index++) {
      if (at + index >= length || text[at + index] != ascii.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  int find(int from, int wanted) {
    return find(from, wanted, wanted);
  }

  private int find(int from, int one, int other) {
    int at = from;
    for (; at <= length - Long.BYTES; at += Long.BYTES) {
      long word = Words.at(text, at);
      long found =
          (((word ^ (ONES * one)) - ONES) | ((word ^ (ONES * other)) - ONES)) & ~word & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < length && text[at] != one && text[at] != other) {
      at++;
    }
    return at;
  }
}
