package io.firn.typeinfer.format;

import io.firn.core.ByteSearch;

/**
 * A place in an input.
 *
 * @param offset bytes before it
 * @param line from 1
 * @param column the character in the line, from 1
 */
public record TextPosition(long offset, long line, long column) {
  public static final TextPosition START = new TextPosition(0, 1, 1);

  /** The place that follows the given text, if the text starts here. */
  public TextPosition after(byte[] text, int from, int end) {
    int newlines = ByteSearch.countNewlines(text, from, end);
    char lineEnd = '\n';
    // Lines may end in CR alone, unless the text stops between a CR and its LF.
    if (newlines == 0
        && (end == text.length || text[end] != '\n' || end == from || text[end - 1] != '\r')) {
      lineEnd = '\r';
      newlines = ByteSearch.count(text, from, end, lineEnd);
    }
    int lineStart = newlines == 0 ? from : end;
    while (lineStart > from && text[lineStart - 1] != lineEnd) {
      lineStart--;
    }
    return new TextPosition(
        offset + end - from,
        line + newlines,
        (newlines == 0 ? column : 1) + ByteSearch.countCharacters(text, lineStart, end));
  }
}
