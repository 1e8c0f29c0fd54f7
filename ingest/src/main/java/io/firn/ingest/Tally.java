package io.firn.ingest;

import io.firn.catalog.Commit;
import io.firn.catalog.Load;
import io.firn.catalog.RejectCollector;
import io.firn.core.OnError;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.json.Layout;
import io.firn.typeinfer.json.Segment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The running totals and rejects of one load. Segments add to it one at a time, in order. */
final class Tally {
  /** A file that fails whole is read only until it has shown this many bad records. */
  static final int MAX_REJECTS_OF_FAILED_FILE = 1000;

  private final OnError onError;
  private final RejectCollector collector;
  private final Fingerprint fingerprint = new Fingerprint();
  private final List<Reject> firstRejects = new ArrayList<>();
  private long records;
  private long rows;
  private long bytes;
  private boolean cut;
  private Commit.@Nullable FinishedLoad finished;
  private Optional<String> recordPath = Optional.empty();

  // Segments that are still being scanned look at this to save themselves work.
  private volatile long rejects;

  Tally(OnError onError, RejectCollector collector) {
    this.onError = onError;
    this.collector = collector;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // one writer at a time
  void addReject(Reject reject) {
    if (!hasSeenEnough()) {
      collector.add(reject);
      rejects++;
      if (firstRejects.size() < LoadResult.MAX_ERRORS) {
        firstRejects.add(LoadResult.shortened(reject));
      }
    }
  }

  void addSegment(
      Segment segment,
      long segmentRecords,
      long segmentRows,
      Fingerprint content,
      boolean endsCut) {
    add(segmentRecords, segmentRows, segment.length());
    cut |= endsCut;
    fingerprint.addAll(content);
    if (segment.layout() instanceof Layout.Envelope envelope) {
      recordPath = Optional.of(envelope.key());
    }
  }

  void add(long moreRecords, long moreRows, long moreBytes) {
    records += moreRecords;
    rows += moreRows;
    bytes += moreBytes;
  }

  long errorLimit() {
    return onError.errorLimit();
  }

  /** Whether no row of this load will be kept. */
  boolean isDoomed() {
    return rejects >= onError.errorLimit();
  }

  boolean hasSeenEnough() {
    return isDoomed() && rejects >= MAX_REJECTS_OF_FAILED_FILE;
  }

  long records() {
    return records;
  }

  boolean cut() {
    return cut;
  }

  Fingerprint fingerprint() {
    return fingerprint;
  }

  List<Reject> firstRejects() {
    return firstRejects;
  }

  /**
   * The load as history will show it.
   *
   * @param failure why the input could not be read to its end, if so
   */
  Commit.FinishedLoad finish(
      RowOrigin origin,
      Load.Change change,
      Optional<Load.Staged> staged,
      Instant now,
      Optional<String> failure) {
    boolean failed =
        failure.isPresent() || onError.fails(rejects, rows + rejects) || (rejects > 0 && rows == 0);
    Load.Status status =
        failed
            ? Load.Status.LOAD_FAILED
            : rejects > 0 ? Load.Status.PARTIALLY_LOADED : Load.Status.LOADED;
    Optional<String> firstError =
        failure.or(() -> firstRejects.stream().findFirst().map(Reject::describe));
    Load load =
        new Load(
            origin,
            status,
            change,
            Optional.of(now),
            bytes,
            failed ? 0 : rows,
            rejects,
            firstError,
            recordPath,
            staged);
    finished = new Commit.FinishedLoad(load, collector.finish());
    return finished;
  }

  /** Deletes the stored rejects, unless they are those of a committed load. */
  void discardUnless(Set<Long> committedLoadIds) {
    if (finished == null || !committedLoadIds.contains(finished.load().origin().loadId())) {
      collector.discard();
    }
  }
}
