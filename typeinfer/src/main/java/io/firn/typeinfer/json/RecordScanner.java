package io.firn.typeinfer.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.firn.core.ByteSearch;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.Findings;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.format.Segment;
import java.io.IOException;

/** Divides one segment of JSON into records and rejects. */
final class RecordScanner {
  private static final byte RECORD_SEPARATOR = 0x1e;

  private final byte[] text;
  private final int end;
  private final boolean last;
  private final Findings findings;
  private final JsonLayout layout;
  private final Conversion conversion;
  private final SliceParser parser;
  private Trail trail;
  private boolean afterReject;
  private boolean lastWasObject = true;

  RecordScanner(
      Segment segment, Findings findings, JsonLayout layout, Trail start, Conversion conversion) {
    this.text = segment.text().array();
    this.end = segment.length();
    this.last = segment.last();
    this.findings = findings;
    this.layout = layout;
    this.conversion = conversion;
    this.parser = findings.parser();
    this.trail = start;
  }

  void scanAll() throws IOException {
    for (int at = skipSeparators(0); at < end && !findings.stopped(); at = skipSeparators(at)) {
      if (inArray()) {
        at = text[at] == ']' ? leaveArray(at + 1) : readRecord(at);
      } else if (text[at] == '[' && layout instanceof JsonLayout.Elements) {
        trail = Trail.ELEMENTS;
        at++;
      } else if (layout instanceof JsonLayout.Envelope envelope) {
        at = enterEnvelope(at, envelope);
      } else {
        at = readRecord(at);
      }
    }
    if (inArray() && last && !findings.stopped()) {
      findings.cutOff(end, end, end, "The input ends before its array is closed");
    }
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
    RecordReader reader = findings.readerAt(start);
    try {
      reader.convertedBy(conversion);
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
        && last
        && (findings.mayGrow() || inArray())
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
    if (!findings.isUtf8(start, recordEnd)) {
      reader.discard();
      return reject(start, recordEnd, start, "", false);
    }
    afterReject = false;
    lastWasObject = text[start] == '{';
    reader.accept(text, start, recordEnd, null, findings.count(start, recordEnd));
    return recordEnd;
  }

  /** Only brackets let top-level values share a line: {@code 1,2,3} is CSV, not three records. */
  private boolean mayFollowRecord(int start, int next) {
    if (next < end
        && text[next] == ','
        && startsKey(ByteSearch.skipWhitespace(text, next + 1, end))) {
      return false; // a brace too many ended the record early
    }
    if (endsLine(next) || (inArray() && (text[next] == ',' || text[next] == ']'))) {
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

  private int enterEnvelope(int start, JsonLayout.Envelope envelope) throws IOException {
    if (!LayoutDetector.opens(envelope, parser, text, start, end)) {
      return readRecord(start);
    }
    try {
      JsonToken first = parser.startValue(text, start, end);
      if (first.isStructStart()) {
        trail = requireNonNull(trail.enter(envelope, first == JsonToken.START_ARRAY, key -> false));
        if (findRecords(envelope)) {
          return parser.position();
        }
      }
    } catch (JsonProcessingException failure) {
      trail = Trail.TOP;
      return rejectUnparsed(start, failure);
    }
    String problem =
        "The document has no array under RECORD_PATH '%s'%s"
            .formatted(
                envelope.path(), envelope.path().contains(".") ? "; keys are joined by /" : "");
    return reject(start, badRecordEnd(start, parser.position()), start, problem, false);
  }

  private int leaveArray(int afterBracket) throws IOException {
    trail = trail.leave();
    if (!(layout instanceof JsonLayout.Envelope envelope)) {
      return afterBracket;
    }
    try {
      parser.resume(trail, text, afterBracket, end);
      findRecords(envelope);
      return parser.position();
    } catch (JsonProcessingException failure) {
      trail = Trail.TOP;
      return rejectUnparsed(ByteSearch.skipWhitespace(text, afterBracket, end), failure);
    }
  }

  /** Reads on into the next array of records, or else to the end of the document. */
  private boolean findRecords(JsonLayout.Envelope envelope) throws IOException {
    while (!trail.isTop() && !trail.holdsRecords()) {
      JsonToken token = parser.nextValue();
      if (token.isStructEnd()) {
        trail = trail.leave();
      } else if (token.isStructStart()) {
        String name = parser.currentName();
        Trail inner =
            trail.enter(envelope, token == JsonToken.START_ARRAY, key -> key.equals(name));
        if (inner == null) {
          parser.skipChildren();
        } else {
          trail = inner;
        }
      }
    }
    return trail.holdsRecords();
  }

  private boolean inArray() {
    return trail.holdsRecords();
  }

  /** The end of a bad record that is known to reach at least {@code known}. */
  private int badRecordEnd(int start, int known) {
    int recordEnd = Boundaries.endOfBadRecord(text, start, end, inArray());
    return recordEnd >= known ? recordEnd : Boundaries.endOfBadRecord(text, known, end, inArray());
  }

  private int rejectUnparsed(int start, JsonProcessingException failure) {
    int recordEnd = Boundaries.endOfBadRecord(text, start, end, inArray());
    int textEnd = ByteSearch.trimEnd(text, start, recordEnd);
    if (ranOut(start, failure) && last && ByteSearch.skipWhitespace(text, recordEnd, end) == end) {
      return reject(start, recordEnd, textEnd, "The input ends in the middle of a record", true);
    }
    int reported = Faults.position(failure, parser);
    if (reported >= textEnd && !(failure instanceof StreamConstraintsException)) {
      return reject(start, recordEnd, textEnd, "The record is cut off before its end", false);
    }
    return reject(
        start,
        recordEnd,
        Math.max(start, reported),
        Faults.describe(failure, findings.limits()),
        false);
  }

  /** Whether the parser failed for want of more text, as it does on half a {@code true} too. */
  private boolean ranOut(int start, JsonProcessingException failure) {
    boolean endsInWord =
        Character.isLetterOrDigit(text[end - 1]) || "+-.".indexOf(text[end - 1]) >= 0;
    return failure.getOriginalMessage().contains("end-of-input")
        || (parser.position() >= end
            && endsInWord
            && (inArray() || ByteSearch.isOpener(text[start])));
  }

  private int reject(int start, int recordEnd, int fault, String problem, boolean cut) {
    int textEnd = ByteSearch.trimEnd(text, start, recordEnd);
    afterReject = text[start] == '{' || (afterReject && lastWasObject);
    if (cut) {
      findings.cutOff(start, textEnd, fault, problem);
    } else {
      findings.reject(start, textEnd, fault, problem);
    }
    return recordEnd;
  }
}
