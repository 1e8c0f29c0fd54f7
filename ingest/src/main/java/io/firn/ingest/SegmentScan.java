package io.firn.ingest;

import io.firn.core.Reject;
import io.firn.typeinfer.RecordChecker;
import io.firn.typeinfer.json.RecordReader;
import io.firn.typeinfer.json.RecordScanner;
import io.firn.typeinfer.json.Segment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of one segment into a batch, and then, in its turn, into the load's tally. */
final class SegmentScan implements RecordScanner.Listener {
  private static final int MAX_HELD_CHARACTERS = 1 << 20;

  private final Tally tally;
  private final long fromOffset;
  private final boolean fingerprinted;
  private final RecordReader rows;
  private final Runnable awaitTurn;
  private final Fingerprint content = new Fingerprint();
  private final List<Reject> held = new ArrayList<>();
  private @Nullable RecordChecker checker;
  private long heldCharacters;
  private boolean doomed;
  private boolean cut;

  /**
   * Prepares a scan.
   *
   * @param fromOffset earlier records were dealt with by an earlier load
   * @param awaitTurn returns once every earlier segment is in the tally
   */
  SegmentScan(
      Tally tally, long fromOffset, boolean fingerprinted, RecordReader rows, Runnable awaitTurn) {
    this.tally = tally;
    this.fromOffset = fromOffset;
    this.fingerprinted = fingerprinted;
    this.rows = rows;
    this.awaitTurn = awaitTurn;
    this.doomed = tally.isDoomed();
  }

  /** Ends the scan, and returns how many records came before the segment. */
  long finish(Segment segment, long records, long rowsAdded) {
    passOnRejects();
    long recordsBefore = tally.records();
    tally.addSegment(segment, records, rowsAdded, content, cut);
    return recordsBefore;
  }

  @Override
  public RecordReader readerAt(long offset) {
    if (offset >= fromOffset && !doomed) {
      return rows;
    }
    if (checker == null) {
      checker = new RecordChecker();
    }
    return checker;
  }

  @Override
  public void counted(byte[] text, int start, int end, long endOffset, boolean wellFormed) {
    if (fingerprinted) {
      content.add(Fingerprint.hash(text, start, end));
    }
  }

  @Override
  public boolean rejected(Reject reject, long offset, boolean isCut) {
    if (offset < fromOffset) {
      return true;
    }
    cut |= isCut;
    doomed = tally.failsWhole();
    held.add(reject);
    heldCharacters += reject.record().length();
    if (held.size() >= Tally.MAX_REJECTS_OF_FAILED_FILE || heldCharacters > MAX_HELD_CHARACTERS) {
      passOnRejects();
    }
    return !tally.hasSeenEnough();
  }

  private void passOnRejects() {
    awaitTurn.run();
    held.forEach(tally::addReject);
    held.clear();
    heldCharacters = 0;
  }
}
