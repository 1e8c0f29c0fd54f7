package io.firn.typeinfer.format;

import com.google.common.base.Utf8;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.typeinfer.csv.FlatRecord;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Counts the records and rejects that a scan finds. Positions are indexes of the segment's text.
 */
public final class Findings {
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

  /** What the check for UTF-8 reads ahead is still in the cache for the parser. */
  private static final int LOOK_AHEAD = 16 << 10;

  private final Segment segment;
  private final byte[] text;
  private final Settings.Limits limits;
  private final boolean mayGrow;
  private final Listener listener;
  private final SliceParser parser;
  private long records;
  private int asciiEnd;
  private TextPosition lastFault;
  private boolean stopped;
  private UnaryOperator<RecordReader> through = UnaryOperator.identity();

  Findings(Segment segment, Settings.Limits limits, boolean mayGrow, Listener listener) {
    this.segment = segment;
    this.text = segment.text().array();
    this.limits = limits;
    this.mayGrow = mayGrow;
    this.listener = listener;
    this.parser = new SliceParser(limits.nesting());
    this.lastFault = segment.start();
  }

  public Settings.Limits limits() {
    return limits;
  }

  /** Whether the input may still be being written. */
  public boolean mayGrow() {
    return mayGrow;
  }

  /** Whether the scan should end here. */
  public boolean stopped() {
    return stopped;
  }

  public SliceParser parser() {
    return parser;
  }

  long records() {
    return records;
  }

  /** Puts another reader in front of each record's. */
  public void readThrough(UnaryOperator<RecordReader> front) {
    through = front;
  }

  public RecordReader readerAt(int start) {
    return through.apply(listener.readerAt(offset(start)));
  }

  /** For records in the order of the text. */
  public boolean isUtf8(int start, int end) {
    if (asciiEnd < start) {
      asciiEnd = start;
    }
    while (asciiEnd < end) {
      // No character reaches over an ASCII byte, so the long stretches between can be skipped.
      int runEnd = asciiEnd;
      while (runEnd < end && text[runEnd] < 0) {
        runEnd++;
      }
      if (!Utf8.isWellFormed(text, asciiEnd, runEnd - asciiEnd)) {
        return false;
      }
      asciiEnd =
          ByteSearch.nonAscii(
              text, runEnd, runEnd + Math.min(LOOK_AHEAD, segment.length() - runEnd));
    }
    return true;
  }

  /** Counts a well-formed record, and returns its number in the segment. */
  public long count(int start, int end) {
    count(start, end, true);
    return records;
  }

  /** The text from {@code start} to {@code end} is a record, and this JSON is its row. */
  public void converted(int start, int end, JsonOutput json, Conversion conversion)
      throws IOException {
    if (!isUtf8(start, end)) {
      reject(start, end, start, "");
      return;
    }
    RecordReader reader = readerAt(start);
    conclude(start, end, json, reader, json.readInto(reader, conversion, parser, limits));
  }

  /** The text from {@code start} to {@code end} is a record, and this is its row. */
  public void converted(int start, int end, FlatRecord row) throws IOException {
    if (!isUtf8(start, end)) {
      reject(start, end, start, "");
      return;
    }
    RecordReader reader = readerAt(start);
    conclude(start, end, row.json(), reader, row.readInto(reader, parser, limits));
  }

  private void conclude(
      int start, int end, JsonOutput json, RecordReader reader, @Nullable String problem)
      throws IOException {
    if (problem != null) {
      reject(start, end, start, problem);
    } else {
      ByteBuffer original = ByteBuffer.wrap(text, start, end - start);
      reader.accept(json.bytes(), 0, json.length(), original, count(start, end));
    }
  }

  /** A bad record. If it has a byte that is not UTF-8, that is given as the fault instead. */
  public void reject(int start, int end, int fault, String problem) {
    count(start, end, false);
    int invalid = InvalidBytes.first(text, start, end);
    if (invalid < end) {
      report(start, end, invalid, InvalidBytes.describe(text[invalid]), false);
    } else {
      report(start, end, fault, problem, false);
    }
  }

  /** The input ends inside a record, so more input might mend it. This stops the scan. */
  public void cutOff(int start, int end, int fault, String problem) {
    report(start, end, fault, problem, true);
  }

  private void report(int start, int end, int fault, String problem, boolean cut) {
    lastFault = lastFault.after(text, (int) (lastFault.offset() - offset(0)), Math.min(fault, end));
    stopped =
        !listener.rejected(BadRecord.of(lastFault, problem, text, start, end, offset(start), cut))
            || cut;
  }

  private void count(int start, int end, boolean wellFormed) {
    if (end - start > limits.recordBytes()) {
      throw TextCutter.recordTooLarge(segment.start().after(text, 0, start).line(), limits);
    }
    records++;
    listener.counted(text, start, end, offset(end), wellFormed);
  }

  private long offset(int index) {
    return segment.start().offset() + index;
  }
}
