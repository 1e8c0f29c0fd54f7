package io.firn.ingest;

import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.core.RowShaper;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.RecordChecker;
import io.firn.typeinfer.json.RecordReader;
import io.firn.typeinfer.json.RecordScanner;
import io.firn.typeinfer.json.Segment;
import io.firn.typeinfer.json.TextPosition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of one segment into a batch, and then, in its turn, into the load's tally. */
final class SegmentScan implements RecordScanner.Listener {
  private static final int MAX_HELD_CHARACTERS = 1 << 20;

  private final Segment segment;
  private final Tally tally;
  private final long fromOffset;
  private final boolean fingerprinted;
  private final Runnable awaitTurn;
  private final Fingerprint content = new Fingerprint();
  private final List<Reject> held = new ArrayList<>();
  private @Nullable RecordReader rows;
  private @Nullable ShapingReader shaping;
  private @Nullable RecordChecker checker;
  private long heldCharacters;
  private long rejects;
  private long numberedAfter;
  private boolean doomed;
  private boolean cut;

  /**
   * Prepares a scan.
   *
   * @param fromOffset earlier records were dealt with by an earlier load
   * @param awaitTurn returns once every earlier segment is in the tally
   */
  SegmentScan(
      Segment segment, Tally tally, long fromOffset, boolean fingerprinted, Runnable awaitTurn) {
    this.segment = segment;
    this.tally = tally;
    this.fromOffset = fromOffset;
    this.fingerprinted = fingerprinted;
    this.awaitTurn = awaitTurn;
    this.doomed = tally.isDoomed();
  }

  void readInto(BatchBuilder builder, Recipe recipe, RowOrigin origin) {
    shaping = recipe.shapes() ? new ShapingReader(recipe, origin, new ShapedRows(builder)) : null;
    rows = shaping != null ? shaping : builder.readerFor(origin);
    if (shaping != null && recipe.shaper().filter(RowShaper::usesNumbers).isPresent()) {
      // Only the earlier segments can tell how many records come before this one.
      awaitTurn.run();
      numberedAfter = tally.records();
      shaping.numberAfter(numberedAfter);
    }
  }

  private final class ShapedRows implements ShapingReader.Results {
    private final BatchBuilder builder;
    private TextPosition place = segment.start();

    ShapedRows(BatchBuilder builder) {
      this.builder = builder;
    }

    @Override
    public void row(RowShaper.Source source, ByteBuffer json) {
      builder.add(source.origin(), source.number() - numberedAfter, json, null);
    }

    @Override
    public void failed(RowShaper.Source source, ByteBuffer original, String error) {
      place =
          place.after(
              original.array(),
              (int) (place.offset() - segment.start().offset()),
              original.arrayOffset() + original.position());
      hold(new Reject(place.line(), place.column(), error, ShapingReader.text(original)));
    }
  }

  /** Returns in the segment's turn, with its rejects in the tally. */
  void finish() {
    if (shaping != null) {
      shaping.flush();
    }
    passOnRejects();
  }

  Fingerprint content() {
    return content;
  }

  boolean endsCut() {
    return cut;
  }

  @Override
  public RecordReader readerAt(long offset) {
    if (rows != null && offset >= fromOffset && !doomed) {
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
    if (shaping == null) {
      hold(reject);
    } else {
      shaping.inOrder(() -> hold(reject), reject.record().length());
    }
    return !tally.hasSeenEnough();
  }

  private void hold(Reject reject) {
    doomed |= ++rejects >= tally.errorLimit();
    held.add(reject);
    heldCharacters += reject.record().length();
    if (held.size() >= Tally.MAX_REJECTS_OF_FAILED_FILE || heldCharacters > MAX_HELD_CHARACTERS) {
      passOnRejects();
    }
  }

  private void passOnRejects() {
    awaitTurn.run();
    held.forEach(tally::addReject);
    held.clear();
    heldCharacters = 0;
  }
}
