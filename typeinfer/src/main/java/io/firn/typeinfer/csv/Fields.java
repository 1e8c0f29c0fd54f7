package io.firn.typeinfer.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits one record after another into fields, which stay in the text. For one thread. */
final class Fields {
  /** Fields past this many are only counted. */
  static final int MAX_FIELDS = 100_000;

  enum Fault {
    /** The text ends inside quotes. */
    UNCLOSED,
    LINE_END_IN_QUOTES,
    TEXT_AFTER_QUOTE
  }

  private static final int QUOTED = 1;
  private static final int ESCAPED = 2;

  /** Has a character that JSON must escape. */
  private static final int SPECIAL = 4;

  /** Equal to no byte. */
  private static final int NONE = 256;

  private final byte[] delimiter;
  private final byte[] recordDelimiter;
  private final int delimiterStart;
  private final int quote;
  private final int escape;
  private final int unenclosedEscape;
  private final Dialect.Trim trim;
  private final boolean multiLine;
  private final boolean usual;
  private final Stops unquotedStops;
  private final Stops quotedStops;

  private byte[] text = new byte[0];
  private int limit;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private byte[] flags = new byte[16];
  private int count;
  private int start;
  private int end;
  private int next;
  private @Nullable Fault fault;
  private int faultAt;

  Fields(Dialect dialect) {
    delimiter = dialect.delimiter().getBytes(UTF_8);
    recordDelimiter = dialect.recordDelimiter().getBytes(UTF_8);
    delimiterStart = firstByte(dialect.delimiter());
    quote = firstByte(dialect.quote());
    escape = firstByte(dialect.escape());
    unenclosedEscape = firstByte(dialect.unenclosedEscape());
    trim = dialect.trim();
    multiLine = dialect.multiLine();
    usual =
        delimiter.length == 1
            && trim == Dialect.Trim.NONE
            && quote == '"'
            && recordDelimiter.length == 0
            && unenclosedEscape == NONE;
    unquotedStops =
        Stops.of(dialect.delimiter(), dialect.recordDelimiter(), dialect.unenclosedEscape());
    quotedStops = Stops.of(dialect.quote(), dialect.recordDelimiter(), dialect.escape());
  }

  private static int firstByte(String characters) {
    return characters.isEmpty() ? NONE : characters.getBytes(UTF_8)[0];
  }

  /**
   * Reads the record that starts at {@code from}. One with a {@link #fault} ends with the line on
   * which the faulty field starts, so that a stray quote spoils no other.
   */
  void read(byte[] input, int from, int inputEnd) {
    text = input;
    limit = inputEnd;
    // Files that were joined keep their byte order marks.
    start = ByteSearch.skipByteOrderMark(input, from, inputEnd);
    count = 0;
    fault = null;
    int at = start;
    while (true) {
      if (usual) {
        at = usualFields(at);
      }
      if (trim != Dialect.Trim.NONE) {
        at = skipSpaces(at);
      }
      at = at < inputEnd && input[at] == quote ? quoted(at) : unquoted(at);
      if (!isDelimiter(at) || fault != null) {
        end = at;
        next = at + terminatorLength(at);
        return;
      }
      at += delimiter.length;
    }
  }

  /**
   * Takes the fields that end at a delimiter with nothing to note, and returns the next's start.
   */
  private int usualFields(int from) {
    int fieldStart = from;
    for (int at = from; at <= limit - Long.BYTES; at += Long.BYTES) {
      for (long stops = unquotedStops.all(text, at); stops != 0; stops &= stops - 1) {
        int stop = at + (Long.numberOfTrailingZeros(stops) >>> 3);
        if (text[stop] != delimiterStart) {
          return fieldStart;
        }
        add(fieldStart, stop, 0);
        fieldStart = stop + 1;
      }
    }
    return fieldStart;
  }

  private int unquoted(int from) {
    int found = 0;
    int at = unquotedStops.next(text, from, limit);
    while (at < limit && !isDelimiter(at) && terminatorLength(at) == 0) {
      boolean escapes = text[at] == unenclosedEscape && at + 1 < limit;
      found |= escapes ? ESCAPED | SPECIAL : SPECIAL;
      at += escapes ? 1 + Math.max(1, terminatorLength(at + 1)) : 1;
      at = unquotedStops.next(text, at, limit);
    }
    int last = at;
    while (trim == Dialect.Trim.BOTH && last > from && isSpace(text[last - 1])) {
      last--;
    }
    add(from, last, found);
    return at;
  }

  private int quoted(int opening) {
    int found = QUOTED;
    int at = quotedStops.next(text, opening + 1, limit);
    while (at < limit) {
      boolean escapes =
          at + 1 < limit && (text[at] == escape || (text[at] == quote && text[at + 1] == quote));
      if (!escapes && text[at] == quote) {
        int after = endsField(at + 1) ? at + 1 : skipSpaces(at + 1);
        if (!endsField(after)) {
          return quotedWord(opening, at);
        }
        add(opening + 1, at, found);
        return after;
      }
      if (!multiLine && terminatorLength(at) > 0) {
        return fail(Fault.LINE_END_IN_QUOTES, opening);
      }
      found |= escapes ? ESCAPED | SPECIAL : SPECIAL;
      at = quotedStops.next(text, at + (escapes ? 2 : 1), limit);
    }
    return fail(Fault.UNCLOSED, opening);
  }

  /** In {@code "Big" Jim} the quotes are text, since no reading makes them enclose the field. */
  private int quotedWord(int opening, int closing) {
    int after = unquoted(opening);
    if (after > closing && text[after - 1] != quote) {
      return after;
    }
    int lineEnd = fail(Fault.TEXT_AFTER_QUOTE, opening);
    faultAt = closing;
    return lineEnd;
  }

  private int fail(Fault kind, int opening) {
    fault = kind;
    faultAt = opening;
    return lineEnd(opening);
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < limit && terminatorLength(at) == 0) {
      at++;
    }
    return at;
  }

  /** The start of the next line, whatever quotes there are. */
  int afterLine(byte[] input, int from, int inputEnd) {
    text = input;
    limit = inputEnd;
    int at = lineEnd(from);
    return at + terminatorLength(at);
  }

  private boolean endsField(int at) {
    return at == limit || isDelimiter(at) || terminatorLength(at) > 0;
  }

  private boolean isDelimiter(int at) {
    return at < limit
        && text[at] == delimiterStart
        && (delimiter.length == 1 || matches(delimiter, at));
  }

  private int terminatorLength(int at) {
    if (recordDelimiter.length > 0) {
      return matches(recordDelimiter, at) ? recordDelimiter.length : 0;
    }
    if (at < limit && text[at] == '\r') {
      return at + 1 < limit && text[at + 1] == '\n' ? 2 : 1;
    }
    return at < limit && text[at] == '\n' ? 1 : 0;
  }

  private boolean matches(byte[] expected, int at) {
    return at + expected.length <= limit
        && Arrays.equals(text, at, at + expected.length, expected, 0, expected.length);
  }

  private int skipSpaces(int from) {
    int at = from;
    while (at < limit && isSpace(text[at]) && !endsField(at)) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t';
  }

  private void add(int from, int to, int found) {
    if (count >= starts.length) {
      if (count >= MAX_FIELDS) {
        count++;
        return;
      }
      starts = Arrays.copyOf(starts, count * 2);
      ends = Arrays.copyOf(ends, count * 2);
      flags = Arrays.copyOf(flags, count * 2);
    }
    starts[count] = from;
    ends[count] = to;
    flags[count++] = (byte) found;
  }

  byte[] text() {
    return text;
  }

  int count() {
    return count;
  }

  int start() {
    return start;
  }

  /** The end of the record, before its delimiter. */
  int end() {
    return end;
  }

  /** Where the next record starts. */
  int next() {
    return next;
  }

  /** Whether more text could make this another record. */
  boolean isOpen() {
    return next == end || fault == Fault.UNCLOSED;
  }

  @Nullable Fault fault() {
    return fault;
  }

  int faultAt() {
    return faultAt;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return (flags[field] & QUOTED) != 0;
  }

  boolean hasEscapes(int field) {
    return (flags[field] & ESCAPED) != 0;
  }

  /** Whether JSON can hold the field's text as it stands. */
  boolean isPlain(int field) {
    return (flags[field] & SPECIAL) == 0;
  }

  /** Whether the fields from this one on hold only white space. */
  boolean isBlankFrom(int field) {
    if (count > MAX_FIELDS) {
      return false;
    }
    for (int i = field; i < count; i++) {
      if (ByteSearch.skipWhitespace(text, starts[i], ends[i]) < ends[i]) {
        return false;
      }
    }
    return true;
  }

  /** An empty line, or a row of empty fields. A lone {@code ""} is how writers keep a row. */
  boolean isBlank() {
    return fault == null && isBlankFrom(0) && (count > 1 || !isQuoted(0));
  }

  /** Writes a field without its escapes to the start of {@code out}, and returns its length. */
  int unescape(int field, byte[] out) {
    int fieldEscape = isQuoted(field) ? escape : unenclosedEscape;
    int doubled = isQuoted(field) ? quote : NONE;
    int fieldEnd = ends[field];
    int length = 0;
    int at = starts[field];
    while (at < fieldEnd) {
      byte character = text[at++];
      if (character == doubled
          || (character == fieldEscape && at < fieldEnd && isEscapable(at, fieldEscape))) {
        character = text[at++];
      }
      out[length++] = character;
    }
    return length;
  }

  /** Before anything else an escape is text, as in {@code C:\temp} and {@code \N}. */
  private boolean isEscapable(int at, int fieldEscape) {
    return text[at] == fieldEscape || text[at] == quote || endsField(at);
  }

  /** The fields as strings, for the few records that are looked at closely. */
  List<String> values() {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < Math.min(count, MAX_FIELDS); i++) {
      byte[] value = new byte[ends[i] - starts[i]];
      values.add(new String(value, 0, unescape(i, value), UTF_8));
    }
    return values;
  }
}
