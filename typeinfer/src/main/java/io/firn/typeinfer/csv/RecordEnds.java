package io.firn.typeinfer.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import java.util.ArrayDeque;
import java.util.Deque;

/** Finds where records start near the end of a text, without splitting all the others. */
final class RecordEnds {
  private static final int WINDOW_BYTES = 16 * 1024;

  private static final int LONGEST_DELIMITER_BYTES = 80;

  private final Dialect dialect;
  private final Fields fields;

  RecordEnds(Dialect dialect) {
    this.dialect = dialect;
    fields = new Fields(dialect);
  }

  /**
   * Where the last so many records that are not blank start, or the first if there are fewer.
   *
   * @param from where a record starts
   * @param whole whether the text ends at {@code end}; if not, a record that may go on is left out
   */
  int startOfLast(int records, byte[] text, int from, int end, boolean whole) {
    int near = skipTo(text, from, end - WINDOW_BYTES, end);
    Deque<Integer> starts = lastStarts(records, text, near, end, whole);
    return (starts.size() > records || near == from
            ? starts
            : lastStarts(records, text, from, end, whole))
        .getFirst();
  }

  /** Where the first so many records end, or {@code end}. */
  int afterFirst(int records, byte[] text, int from, int end) {
    int at = from;
    for (int i = 0; i < records && at < end; i++) {
      fields.read(text, at, end);
      at = fields.next();
    }
    return at;
  }

  /** A count of the record delimiters that takes no notice of quotes. */
  int atMost(byte[] text, int length) {
    if (!dialect.recordDelimiter().isEmpty()) {
      return Stops.count(dialect.recordDelimiter().getBytes(UTF_8)[0], text, length);
    }
    int newlines = ByteSearch.countNewlines(text, 0, length);
    return newlines > 0 ? newlines : Stops.count((byte) '\r', text, length);
  }

  /** Up to so many starts, and then where the complete records end. */
  private Deque<Integer> lastStarts(int records, byte[] text, int from, int end, boolean whole) {
    Deque<Integer> starts = new ArrayDeque<>();
    int at = from;
    for (; at < end; at = fields.next()) {
      fields.read(text, at, end);
      if (!whole && mayGoOn(end)) {
        break;
      }
      if (!fields.isBlank()) {
        starts.add(at);
        if (starts.size() > records) {
          starts.remove();
        }
      }
    }
    starts.add(at);
    return starts;
  }

  /** A CR at the end may get its LF, and what spoils a quote may be the start of a delimiter. */
  private boolean mayGoOn(int end) {
    return fields.isOpen()
        || fields.next() == end
        || (fields.fault() != null && end - fields.faultAt() < LONGEST_DELIMITER_BYTES);
  }

  /** The start of a record at or before {@code goal}. Only those with quotes need reading. */
  private int skipTo(byte[] text, int from, int goal, int end) {
    boolean linesAreRecords =
        dialect.recordDelimiter().isEmpty() && dialect.unenclosedEscape().isEmpty();
    int at = from;
    while (at < goal) {
      if (linesAreRecords) {
        int quote =
            dialect.quote().isEmpty()
                ? goal
                : Stops.indexOf((byte) dialect.quote().charAt(0), text, at, goal);
        while (quote > at && text[quote - 1] != '\n') {
          quote--;
        }
        at = quote;
      }
      do {
        fields.read(text, at, end);
        if (fields.next() > goal || mayGoOn(end)) {
          return at;
        }
        at = fields.next();
      } while (text[at - 1] == '\r');
    }
    return at;
  }
}
