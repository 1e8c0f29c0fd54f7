package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.base.Utf8;
import io.firn.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Divides one segment into records and rejects. Every byte but punctuation is in one of them. */
public final class RecordScanner {
  /** Hears about each record in order, and says who reads it. */
  public interface Listener {
    /** The reader for the record that starts at this offset of the whole input. */
    RecordReader readerAt(long offset);

    /**
     * A record, well-formed or not, ends at {@code endOffset} of the input. Not one that is cut.
     */
    void counted(byte[] text, int start, int end, long endOffset, boolean wellFormed);

    /** Comes after {@link #counted}, and returns whether to go on. */
    boolean rejected(BadRecord record);
  }

  private static final byte RECORD_SEPARATOR = 0x1e;

  private final Segment segment;
  private final byte[] text;
  private final int end;
  private final Settings.Limits limits;
  private final boolean mayGrow;
  private final Listener listener;
  private final SliceParser parser;

  private boolean inArray;
  private long records;
  private int nextNonAscii = -1;
  private TextPosition lastFault;
  private boolean stopped;
  private boolean afterReject;
  private boolean lastWasObject = true;

  private RecordScanner(
      Segment segment, Settings.Limits limits, boolean mayGrow, Listener listener) {
    this.segment = segment;
    this.text = segment.text().array();
    this.end = segment.length();
    this.limits = limits;
    this.mayGrow = mayGrow;
    this.listener = listener;
    this.parser = new SliceParser(limits.nesting());
    this.inArray = segment.startsInArray();
    this.lastFault = segment.start();
  }

  /**
   * Scans the segment, and returns how many records it counted.
   *
   * @param mayGrow whether the input may still be being written
   */
  public static long scan(
      Segment segment, Settings.Limits limits, boolean mayGrow, Listener listener) {
    try {
      return new RecordScanner(segment, limits, mayGrow, listener).scanAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long scanAll() throws IOException {
    for (int at = skipSeparators(0); at < end && !stopped; at = skipSeparators(at)) {
      if (inArray) {
        at = text[at] == ']' ? leaveArray(at + 1) : readRecord(at);
      } else if (text[at] == '[' && segment.layout() instanceof Layout.Elements) {
        inArray = true;
        at++;
      } else if (segment.layout() instanceof Layout.Envelope envelope) {
        at = enterEnvelope(at, envelope);
      } else {
        at = readRecord(at);
      }
    }
    if (inArray && segment.last() && !stopped) {
      report(end, end, end, "The input ends before its array is closed", true);
    }
    return records;
  }

  private int skipSeparators(int from) {
    int at = from;
    while (at < end && text[at] != '{') {
      if (ByteSearch.isWhitespace(text[at]) || text[at] == ',' || text[at] == RECORD_SEPARATOR) {
        at++;
      } else if (ByteSearch.skipByteOrderMark(text, at, end) > at) {
        at = ByteSearch.skipByteOrderMark(text, at, end); // left where files were joined
      } else {
        break;
      }
    }
    return at;
  }

  private int readRecord(int start) throws IOException {
    RecordReader reader = listener.readerAt(offset(start));
    try {
      reader.read(parser, parser.startValue(text, start, end));
    } catch (JsonProcessingException failure) {
      reader.discard();
      return rejectUnparsed(start, failure);
    }
    int recordEnd = parser.position();
    int next = ByteSearch.skipBlanks(text, recordEnd, end);
    if (!mayFollowRecord(start, next)) {
      reader.discard();
      return reject(start, badRecordEnd(start, next), next, Faults.TRAILING_TEXT, false);
    }
    if (recordEnd == end
        && segment.last()
        && (mayGrow || inArray)
        && parser.currentToken().isNumeric()) {
      reader.discard();
      return reject(
          start,
          end,
          end,
          "The input ends in a number that may be cut off; end it with a newline",
          true);
    }
    if (afterReject && lastWasObject && text[start] != '{') {
      reader.discard();
      return reject(
          start,
          recordEnd,
          start,
          "Not an object, and probably a piece of the bad record before it",
          false);
    }
    if (!isUtf8(start, recordEnd)) {
      reader.discard();
      return reject(start, recordEnd, start, "", false);
    }
    afterReject = false;
    lastWasObject = text[start] == '{';
    count(start, recordEnd, true);
    reader.accept(text, start, recordEnd, records);
    return recordEnd;
  }

  /** Only brackets let top-level values share a line: {@code 1,2,3} is CSV, not three records. */
  private boolean mayFollowRecord(int start, int next) {
    if (next < end
        && text[next] == ','
        && startsKey(ByteSearch.skipWhitespace(text, next + 1, end))) {
      return false; // a brace too many ended the record early
    }
    if (endsLine(next) || (inArray && (text[next] == ',' || text[next] == ']'))) {
      return true;
    }
    int following = ByteSearch.skipBlanksAndComma(text, next, end);
    return ByteSearch.isOpener(text[start])
        && (endsLine(following)
            || ByteSearch.isOpener(text[following])
            || ByteSearch.skipByteOrderMark(text, following, end) > following);
  }

  private boolean startsKey(int at) {
    if (at == end || text[at] != '"') {
      return false;
    }
    int colon = ByteSearch.skipBlanks(text, ByteSearch.afterString(text, at + 1, end), end);
    return colon < end && text[colon] == ':';
  }

  private boolean endsLine(int at) {
    return at == end || text[at] == '\n' || text[at] == '\r';
  }

  private boolean isUtf8(int start, int recordEnd) {
    if (nextNonAscii < start) {
      nextNonAscii = ByteSearch.nonAscii(text, start, end);
    }
    return nextNonAscii >= recordEnd
        || Utf8.isWellFormed(text, nextNonAscii, recordEnd - nextNonAscii);
  }

  private int enterEnvelope(int start, Layout.Envelope envelope) throws IOException {
    if (!LayoutDetector.opens(envelope, parser, text, start, end)) {
      return readRecord(start);
    }
    try {
      if (parser.startValue(text, start, end) == JsonToken.START_OBJECT) {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          if (parser.nextToken() == JsonToken.START_ARRAY && key.equals(envelope.key())) {
            inArray = true;
            return parser.position();
          }
          parser.skipChildren();
        }
      }
    } catch (JsonProcessingException failure) {
      return rejectUnparsed(start, failure);
    }

    String problem = "The document has no array under RECORD_PATH '" + envelope.key() + "'";
    return reject(start, badRecordEnd(start, parser.position()), start, problem, false);
  }

  private int leaveArray(int afterBracket) throws IOException {
    inArray = false;
    if (!(segment.layout() instanceof Layout.Envelope)) {
      return afterBracket;
    }
    try {
      parser.resumeObject(text, afterBracket, end);
      parser.skipChildren();
      return parser.position();
    } catch (JsonProcessingException failure) {
      return rejectUnparsed(ByteSearch.skipWhitespace(text, afterBracket, end), failure);
    }
  }

  /** The end of a bad record that is known to reach at least {@code known}. */
  private int badRecordEnd(int start, int known) {
    int recordEnd = Boundaries.endOfBadRecord(text, start, end, inArray);
    return recordEnd >= known ? recordEnd : Boundaries.endOfBadRecord(text, known, end, inArray);
  }

  private int rejectUnparsed(int start, JsonProcessingException failure) {
    int recordEnd = Boundaries.endOfBadRecord(text, start, end, inArray);
    int textEnd = ByteSearch.trimEnd(text, start, recordEnd);
    if (ranOut(start, failure)
        && segment.last()
        && ByteSearch.skipWhitespace(text, recordEnd, end) == end) {
      return reject(start, recordEnd, textEnd, "The input ends in the middle of a record", true);
    }
    int reported = Faults.position(failure, parser);
    if (reported >= textEnd && !(failure instanceof StreamConstraintsException)) {
      return reject(start, recordEnd, textEnd, "The record is cut off before its end", false);
    }
    return reject(
        start, recordEnd, Math.max(start, reported), Faults.describe(failure, limits), false);
  }

  /** Whether the parser failed for want of more text, as it does on half a {@code true} too. */
  private boolean ranOut(int start, JsonProcessingException failure) {
    boolean endsInWord =
        Character.isLetterOrDigit(text[end - 1]) || "+-.".indexOf(text[end - 1]) >= 0;
    return failure.getOriginalMessage().contains("end-of-input")
        || (parser.position() >= end
            && endsInWord
            && (inArray || ByteSearch.isOpener(text[start])));
  }

  private int reject(int start, int recordEnd, int fault, String problem, boolean cut) {
    int textEnd = ByteSearch.trimEnd(text, start, recordEnd);
    afterReject = text[start] == '{' || (afterReject && lastWasObject);
    if (!cut) {
      count(start, textEnd, false);
    }
    int invalid = cut ? textEnd : Faults.firstInvalidByte(text, start, textEnd);
    if (invalid < textEnd) {
      report(start, textEnd, invalid, Faults.notUtf8(text[invalid]), false);
    } else {
      report(start, textEnd, Math.min(fault, textEnd), problem, cut);
    }
    return recordEnd;
  }

  private void report(int start, int textEnd, int fault, String problem, boolean cut) {
    lastFault = lastFault.after(text, (int) (lastFault.offset() - offset(0)), fault);
    stopped =
        !listener.rejected(
                BadRecord.of(lastFault, problem, text, start, textEnd, offset(start), cut))
            || cut;
  }

  private void count(int start, int recordEnd, boolean wellFormed) {
    if (recordEnd - start > limits.recordBytes()) {
      throw Segmenter.recordTooLarge(segment.start().after(text, 0, start).line(), limits);
    }
    records++;
    listener.counted(text, start, recordEnd, offset(recordEnd), wellFormed);
  }

  private long offset(int index) {
    return segment.start().offset() + index;
  }
}
