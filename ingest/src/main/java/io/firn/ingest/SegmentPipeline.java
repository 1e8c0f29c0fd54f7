package io.firn.ingest;

import io.firn.core.Awaiting;
import io.firn.core.Threads;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.format.Segment;
import io.firn.writer.RowGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Reads one large input into a transaction. The calling thread cuts it into segments, workers turn
 * those into row groups, and another thread writes them, so that neither the cores nor the store
 * wait for the other.
 */
final class SegmentPipeline {
  /** Room for an estimate to be a little low without leaving a sliver for one more segment. */
  private static final double SEGMENT_SLACK = 1.02;

  private static final int SMALLEST_SEGMENT = 1 << 20;

  private static final int SHORT_SEGMENT = 4 << 20;

  /** They mostly wait for the store, and a load has work for one at a time. */
  private static final Executor WRITERS =
      Executors.newCachedThreadPool(Threads.named("firn-write", Ingest.BULK_PRIORITY));

  private record Step(
      int inputBytes,
      CompletableFuture<Optional<RowGroup>> encoded,
      CompletableFuture<Void> written) {
    /** Returns only once no thread works on it. */
    void discard() {
      written.exceptionally(failure -> null).join();
      encoded.exceptionally(failure -> Optional.empty()).join().ifPresent(RowGroup::close);
    }
  }

  private final Services services;
  private final Executor workers;
  private final Loading loading;
  private final Transaction transaction;
  private final SegmentMemory.Share share;
  private final PackingChoice choice;
  private final List<Step> inFlight = new ArrayList<>();
  private volatile boolean abandoned;
  private CompletableFuture<Void> lastWrite = CompletableFuture.completedFuture(null);
  private CompletableFuture<Void> lastTurn = CompletableFuture.completedFuture(null);

  private SegmentPipeline(
      Services services,
      Executor workers,
      Loading loading,
      Transaction transaction,
      SegmentMemory.Share share) {
    this.services = services;
    this.workers = workers;
    this.loading = loading;
    this.transaction = transaction;
    this.share = share;
    choice = PackingChoice.of(services);
  }

  /** Runs the load to its conclusion. {@code checkWanted} throws to call it off. */
  static Conclusion run(
      Services services,
      Executor workers,
      Transaction transaction,
      Loading loading,
      Runnable checkWanted) {
    try (SegmentMemory.Share share = services.memory().share()) {
      SegmentPipeline pipeline =
          new SegmentPipeline(services, workers, loading, transaction, share);
      return loading.run(share, reading -> pipeline.readAll(reading, checkWanted));
    }
  }

  private void readAll(Reading reading, Runnable checkWanted) throws IOException {
    int threads = services.settings().ingest().threads();
    try {
      int targetBytes = 0;
      long bytesSoFar = 0;
      boolean more = true;
      for (int count = 0; more; count++) {
        targetBytes =
            count % threads == 0
                ? segmentSize(reading, bytesSoFar, threads)
                : Math.min(targetBytes, share.largestSegment());
        checkWanted.run();
        Segment segment = reading.next(targetBytes);
        bytesSoFar += segment.length();
        submit(segment, count == 0 && segment.last());
        if (count == 0 && !segment.last()) {
          transaction.begin(loading.origin());
        }
        more = !segment.last() && loading.wantsMore();
        // There is no room to read on beside a huge record.
        if (more && !services.memory().isOversize(segment.length())) {
          awaitRoom(2 * threads - 1);
        } else {
          while (!inFlight.isEmpty()) {
            awaitOldest();
          }
        }
      }
    } finally {
      abandoned = true;
      inFlight.forEach(Step::discard);
    }
  }

  /**
   * Returns once at most so many segments are not yet encoded, and what is not yet written would
   * fit in as many of the largest.
   */
  private void awaitRoom(int segments) {
    long room = (long) segments * share.largestSegment();
    while (!inFlight.isEmpty()
        && (inFlight.get(0).written().isDone()
            || inFlight.stream().mapToLong(Step::inputBytes).sum() > room)) {
      awaitOldest();
    }
    if (inFlight.size() > segments) {
      Awaiting.resultOf(inFlight.get(inFlight.size() - segments - 1).encoded());
    }
  }

  private void awaitOldest() {
    Awaiting.resultOf(inFlight.get(0).written());
    inFlight.remove(0);
  }

  private void write(RowGroup rowGroup) {
    if (!abandoned) {
      transaction.append(rowGroup);
      choice.rowGroupWritten();
    }
  }

  /**
   * A size at which every thread stays busy until the same moment. The first segments are short, so
   * that the store has work early, and so are the last, since nothing else runs while they are
   * written.
   */
  private int segmentSize(Reading reading, long bytesSoFar, int threads) {
    int largest = (int) Math.min(share.largestSegment(), bytesSoFar / threads / 2 + SHORT_SEGMENT);
    OptionalLong remaining = reading.remainingBytes();
    if (remaining.isEmpty()) {
      return largest;
    }
    double each = (double) remaining.getAsLong() / threads;
    double size = each > SHORT_SEGMENT * 3 / 2 ? each / 2 : each * SEGMENT_SLACK;
    return (int) Math.min(largest, Math.max(SMALLEST_SEGMENT, size));
  }

  private void submit(Segment segment, boolean whole) {
    CompletableFuture<Void> previousTurn = lastTurn;
    CompletableFuture<Void> turn = new CompletableFuture<>();
    lastTurn = turn;
    services.memory().admit(segment);
    choice.inputRead();
    // Workers take segments in order, so the one that another waits for is always running.
    CompletableFuture<Optional<RowGroup>> encoded =
        CompletableFuture.supplyAsync(
            () -> toRowGroup(segment, whole, previousTurn, turn), workers);
    lastWrite =
        lastWrite.thenAcceptBothAsync(
            encoded, (earlier, rowGroup) -> rowGroup.ifPresent(this::write), WRITERS);
    inFlight.add(new Step(segment.length(), encoded, lastWrite));
  }

  private Optional<RowGroup> toRowGroup(
      Segment segment,
      boolean whole,
      CompletableFuture<Void> previousTurn,
      CompletableFuture<Void> turn) {
    choice.inputTaken();
    try (BatchBuilder builder = transaction.newBatch(segment.length())) {
      boolean wanted = loading.scan(segment, builder, previousTurn::join) && builder.rows() > 0;
      services.memory().recycle(segment);
      Optional<Batch> batch = wanted ? Optional.of(transaction.finish(builder)) : Optional.empty();
      turn.complete(null);
      return batch.map(finished -> encode(finished, whole));
    } catch (RuntimeException | Error e) {
      turn.completeExceptionally(e);
      throw e;
    } finally {
      services.memory().release(segment);
    }
  }

  private RowGroup encode(Batch batch, boolean whole) {
    RowGroup rowGroup = transaction.encode(batch, whole, choice.packing(), workers);
    choice.rowGroupEncoded();
    return rowGroup;
  }
}
