package io.firn.ingest;

import io.firn.catalog.NewPartition;
import io.firn.core.Awaiting;
import io.firn.core.StoredRow;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.format.Conversion;
import io.firn.writer.RowGroup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Shreds and encodes rows on other threads, and writes them in order. The rows come in runs, each
 * of which gets partitions of its own.
 */
final class RowGroupPipeline implements AutoCloseable {
  /** The threads, and the room for row groups under way, that all edits share. */
  record Workers(Executor threads, Semaphore room) {
    Workers(Executor threads, int count) {
      this(threads, new Semaphore(count, true));
    }
  }

  private record Row(StoredRow stored, Conversion conversion) {}

  private sealed interface Step {}

  private record Encoding(CompletableFuture<RowGroup> rowGroup) implements Step {}

  private record RunEnd(Consumer<List<NewPartition>> taker) implements Step {}

  /** Roughly what a row's objects take beside its text. */
  private static final int ROW_OVERHEAD = 128;

  private final Transaction transaction;
  private final Workers workers;
  private final long rowGroupBytes;
  private final Deque<Step> steps = new ArrayDeque<>();
  private List<Row> rows = new ArrayList<>();
  private long bytes;
  private boolean runHasRowGroups;

  RowGroupPipeline(Transaction transaction, Workers workers, long rowGroupBytes) {
    this.transaction = transaction;
    this.workers = workers;
    this.rowGroupBytes = rowGroupBytes;
  }

  void add(StoredRow row, Conversion conversion) {
    if (bytes + row.bytes() > rowGroupBytes || rows.size() > rowGroupBytes * 2 / ROW_OVERHEAD) {
      submit(false);
    }
    rows.add(new Row(row, conversion));
    bytes += row.bytes();
  }

  /** The taker gets the run's partitions once they are durable. */
  void endRun(Consumer<List<NewPartition>> taker) {
    submit(!runHasRowGroups);
    runHasRowGroups = false;
    steps.add(new RunEnd(taker));
  }

  /** Writes everything. The last rows are encoded here, as this thread has nothing else to do. */
  void finish() {
    RowGroup last = rows.isEmpty() ? null : encode(rows, bytes, !runHasRowGroups);
    rows = new ArrayList<>();
    try (last) {
      while (!steps.isEmpty()) {
        takeStep();
      }
      if (last != null) {
        transaction.write(last);
      }
    }
  }

  private void submit(boolean whole) {
    if (rows.isEmpty()) {
      return;
    }
    // Only an edit that holds no room may wait for some.
    while (!workers.room().tryAcquire()) {
      if (steps.isEmpty()) {
        workers.room().acquireUninterruptibly();
        break;
      }
      takeStep();
    }
    List<Row> group = rows;
    long groupBytes = bytes;
    try {
      steps.add(
          new Encoding(
              CompletableFuture.supplyAsync(
                  () -> encode(group, groupBytes, whole), workers.threads())));
    } catch (RejectedExecutionException e) {
      workers.room().release();
      throw Services.shuttingDown();
    }
    rows = new ArrayList<>();
    bytes = 0;
    runHasRowGroups = true;
  }

  private RowGroup encode(List<Row> group, long groupBytes, boolean whole) {
    try (BatchBuilder builder = transaction.newBatch(groupBytes)) {
      Conversion current = Conversion.NONE;
      for (Row row : group) {
        if (!row.conversion().equals(current)) {
          current = row.conversion();
          builder.convertedBy(current);
        }
        builder.add(row.stored());
      }
      return transaction.encode(transaction.finish(builder), whole);
    }
  }

  private void takeStep() {
    Step step = steps.remove();
    if (step instanceof RunEnd end) {
      end.taker().accept(transaction.endPartitions());
      return;
    }
    try {
      transaction.append(Awaiting.resultOf(((Encoding) step).rowGroup()));
    } finally {
      workers.room().release();
    }
  }

  @Override
  public void close() {
    for (Step step : steps) {
      if (step instanceof Encoding abandoned) {
        abandoned.rowGroup().thenAccept(RowGroup::close).exceptionally(failure -> null).join();
        workers.room().release();
      }
    }
    steps.clear();
  }
}
