package io.firn.ingest;

import io.firn.catalog.LoadedContent;
import io.firn.core.Reject;
import io.firn.typeinfer.RecordChecker;
import io.firn.typeinfer.json.RecordReader;
import io.firn.typeinfer.json.RecordScanner;
import io.firn.typeinfer.json.Segment;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeSet;

/** A pass over an input that loads nothing, to compare its records with what was loaded before. */
final class Survey implements RecordScanner.Listener {
  /** The state after some number of records. */
  record Mark(long fingerprint, long endOffset) {}

  private final RecordChecker checker = new RecordChecker();
  private final Fingerprint fingerprint = new Fingerprint();
  private final Deque<Long> awaitedCounts;
  private final Map<Long, Mark> marks = new HashMap<>();
  private long rowSum;
  private boolean cut;

  private Survey(Collection<Long> counts) {
    awaitedCounts = new ArrayDeque<>(new TreeSet<>(counts));
  }

  /** Reads the whole input, and notes where it is after each of {@code counts} records. */
  static Survey of(
      Reading.Opener opener, boolean mayGrow, Collection<Long> counts, Services services)
      throws IOException {
    Survey survey = new Survey(counts);
    try (Reading reading = opener.open()) {
      Segment segment;
      do {
        services.checkRunning();
        segment = reading.nextSmall();
        RecordScanner.scan(segment, services.settings().limits(), mayGrow, survey);
        services.memory().recycle(segment);
      } while (!segment.last());
    }
    return survey;
  }

  Fingerprint fingerprint() {
    return fingerprint;
  }

  /** Where the content ends within this input, if the input starts with it. */
  OptionalLong endOf(LoadedContent content) {
    Mark mark = marks.get(content.records());
    return mark != null && mark.fingerprint() == content.fingerprint()
        ? OptionalLong.of(mark.endOffset())
        : OptionalLong.empty();
  }

  /** The sum of {@link Fingerprint#numbered} over the well-formed records. */
  long rowSum() {
    return rowSum;
  }

  boolean cut() {
    return cut;
  }

  @Override
  public RecordReader readerAt(long offset) {
    return checker;
  }

  @Override
  public void counted(byte[] text, int start, int end, long endOffset, boolean wellFormed) {
    long hash = Fingerprint.hash(text, start, end);
    fingerprint.add(hash);
    rowSum += wellFormed ? Fingerprint.numbered(hash, fingerprint.records()) : 0;
    Long awaited = awaitedCounts.peek();
    if (awaited != null && awaited == fingerprint.records()) {
      marks.put(awaitedCounts.remove(), new Mark(fingerprint.value(), endOffset));
    }
  }

  @Override
  public boolean rejected(Reject reject, long offset, boolean isCut) {
    cut |= isCut;
    return true;
  }
}
