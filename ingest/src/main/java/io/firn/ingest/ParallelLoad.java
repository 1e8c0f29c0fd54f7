package io.firn.ingest;

import com.google.common.base.Throwables;
import io.firn.catalog.Ledger.FileEntry;
import io.firn.catalog.Table;
import io.firn.core.FirnException;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.json.Segment;
import io.firn.writer.RowGroup;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads one large input in one commit. The calling thread cuts it into segments and writes the
 * partitions; workers turn the segments into row groups.
 */
final class ParallelLoad {
  private static final Logger LOG = LoggerFactory.getLogger(ParallelLoad.class);

  /** Room for an estimate to be a little low without leaving a sliver for one more segment. */
  private static final double SEGMENT_SLACK = 1.02;

  private static final int SMALLEST_SEGMENT = 1 << 20;

  private final Services services;
  private final Executor workers;
  private final Table table;
  private final Loading loading;
  private final Transaction transaction;
  private final SegmentMemory.Share share;
  private final Deque<CompletableFuture<Optional<RowGroup>>> inFlight = new ArrayDeque<>();
  private CompletableFuture<Void> lastTurn = CompletableFuture.completedFuture(null);
  private boolean begun;

  private ParallelLoad(
      Services services,
      Executor workers,
      Table table,
      Loading loading,
      Transaction transaction,
      SegmentMemory.Share share) {
    this.services = services;
    this.workers = workers;
    this.table = table;
    this.loading = loading;
    this.transaction = transaction;
    this.share = share;
  }

  /** Runs the job to its reply. */
  static void run(Services services, Executor workers, Job job) {
    try {
      Job.table(List.of(job), services.catalog().tables())
          .flatMap(table -> load(services, workers, table, job))
          .ifPresentOrElse(
              conclusion -> conclusion.answer(job.reply()),
              () -> job.reply().complete(LoadResult.SKIPPED));
    } catch (RuntimeException | Error e) {
      job.reply().completeExceptionally(e);
    }
  }

  private static Optional<Conclusion> load(
      Services services, Executor workers, Table table, Job job) {
    FileEntry entry =
        job.url()
            .map(url -> services.catalog().ledger().files(table, List.of(url)).get(url))
            .orElse(FileEntry.UNSEEN);
    if (Loading.isUnchanged(services, table, job.input(), entry)) {
      return Optional.empty();
    }
    Loading loading =
        new Loading(
            services, table, job.input(), entry, services.catalog().writes().nextLoadIds(1));
    try (Transaction transaction = new Transaction(services, table);
        SegmentMemory.Share share = services.memory().share()) {
      return Optional.of(
          new ParallelLoad(services, workers, table, loading, transaction, share).commit());
    }
  }

  private Conclusion commit() {
    try {
      Conclusion conclusion = loading.run(share, this::readAll);
      transaction.add(conclusion);
      transaction.commit(conclusion.keepsRows());
      return conclusion;
    } catch (RuntimeException e) {
      abandon();
      throw e;
    }
  }

  private void abandon() {
    if (!transaction.mayBeCommitted()) {
      loading.abandon();
    }
    try {
      if (begun) {
        services.catalog().writes().abandonLoad(loading.origin().loadId());
      }
    } catch (FirnException e) {
      LOG.warn(
          "Load {} shows as in progress until this server stops: {}",
          loading.origin().loadId(),
          e.getMessage());
    }
  }

  private void readAll(Reading reading) throws IOException {
    int threads = services.settings().ingest().threads();
    try {
      int targetBytes = 0;
      boolean more = true;
      for (int count = 0; more; count++) {
        targetBytes =
            count % threads == 0
                ? segmentSize(reading, threads)
                : Math.min(targetBytes, share.largestSegment());
        services.checkRunning();
        Segment segment = reading.next(targetBytes);
        submit(segment, count == 0 && segment.last());
        if (!begun && !segment.last()) {
          services.catalog().writes().beginLoad(table, loading.origin());
          begun = true;
        }
        more = !segment.last() && loading.wantsMore();
        while (!inFlight.isEmpty()
            && (!more || inFlight.size() > threads || inFlight.element().isDone())) {
          resultOf(inFlight.remove()).ifPresent(transaction::append);
        }
      }
    } finally {
      inFlight.forEach(
          unwanted ->
              unwanted
                  .exceptionally(failure -> Optional.empty())
                  .join()
                  .ifPresent(RowGroup::close));
    }
  }

  /** A size at which what is left keeps every thread busy until the same moment. */
  private int segmentSize(Reading reading, int threads) {
    int largest = share.largestSegment();
    OptionalLong remaining = reading.remainingBytes();
    if (remaining.isEmpty()) {
      return largest;
    }
    double rounds = Math.max(1, Math.ceil((double) remaining.getAsLong() / threads / largest));
    return (int)
        Math.max(
            Math.min(SMALLEST_SEGMENT, largest),
            remaining.getAsLong() / rounds / threads * SEGMENT_SLACK);
  }

  private void submit(Segment segment, boolean whole) {
    CompletableFuture<Void> previousTurn = lastTurn;
    CompletableFuture<Void> turn = new CompletableFuture<>();
    lastTurn = turn;
    services.memory().admit(segment);
    // Workers take segments in order, so the one that another waits for is always running.
    inFlight.add(
        CompletableFuture.supplyAsync(
            () -> toRowGroup(segment, whole, previousTurn, turn), workers));
  }

  private Optional<RowGroup> toRowGroup(
      Segment segment,
      boolean whole,
      CompletableFuture<Void> previousTurn,
      CompletableFuture<Void> turn) {
    try (BatchBuilder builder = transaction.newBatch(segment.length())) {
      boolean wanted = loading.scan(segment, builder, previousTurn::join) && builder.rows() > 0;
      services.memory().recycle(segment);
      Optional<Batch> batch = wanted ? Optional.of(transaction.finish(builder)) : Optional.empty();
      turn.complete(null);
      return batch.map(finished -> transaction.encode(finished, whole));
    } catch (RuntimeException | Error e) {
      turn.completeExceptionally(e);
      throw e;
    } finally {
      services.memory().release(segment);
    }
  }

  private static Optional<RowGroup> resultOf(CompletableFuture<Optional<RowGroup>> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }
}
