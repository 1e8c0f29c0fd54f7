package io.firn.ingest;

import io.firn.catalog.Progress;
import io.firn.catalog.Table;
import io.firn.core.Threads;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Loads each large input in a transaction of its own, on every core. */
final class LargeLoader implements AutoCloseable {
  private static final int FILES_AT_ONCE = 4;
  private static final int STREAMS_AT_ONCE = 16;

  private final Services services;
  private final Executor workers;
  private final Replacing replacing;
  private final ExecutorService files = Threads.pool("firn-file", FILES_AT_ONCE);
  private final ExecutorService replacers = Threads.pool("firn-replace", FILES_AT_ONCE);
  private final ExecutorService streams = Threads.pool("firn-stream", STREAMS_AT_ONCE);

  LargeLoader(Services services, Executor workers, Replacing replacing) {
    this.services = services;
    this.workers = workers;
    this.replacing = replacing;
  }

  /** Never blocks. */
  void load(Job job) {
    (job.input().isRemote() ? streams : files).execute(() -> loadAlone(job));
  }

  private void loadAlone(Job job) {
    Input input = job.input();
    Transaction transaction;
    try {
      transaction = new Transaction(services, Job.table(List.of(job), services.catalog().tables()));
    } catch (RuntimeException | Error e) {
      job.reply().completeExceptionally(e);
      return;
    }
    try {
      Earlier earlier = Earlier.lookUp(services, transaction.table(), List.of(input)).apply(input);
      Loading loading = new Loading(services, transaction, input, earlier);
      Conclusion conclusion =
          SegmentPipeline.run(services, workers, transaction, loading, services::checkRunning);
      // Waiting for a table's other changes must hold up no load.
      Executor committer = Replacing.isNeededBy(conclusion) ? replacers : Runnable::run;
      committer.execute(() -> commitAlone(job, transaction, conclusion));
    } catch (RuntimeException | Error e) {
      transaction.close();
      job.reply().completeExceptionally(e);
    }
  }

  private void commitAlone(Job job, Transaction transaction, Conclusion conclusion) {
    try (transaction) {
      if (conclusion.keepsRows()) {
        replacing.commit(transaction, List.of(conclusion), () -> {});
      } else {
        transaction.commit(List.of(conclusion), false);
      }
    } catch (RuntimeException | Error e) {
      if (transaction.wasStale()
          && conclusion.progress().orElse(null) instanceof Progress.RequestAnswered request) {
        answerAsRepeat(job, transaction.table(), request, e);
      } else {
        job.reply().completeExceptionally(e);
      }
      return;
    }
    conclusion.answer(job.reply());
  }

  /** Another node has meanwhile loaded a request with the same key. */
  private void answerAsRepeat(
      Job job, Table table, Progress.RequestAnswered request, Throwable refusal) {
    try {
      services
          .catalog()
          .ledger()
          .answer(table, request.idempotencyKey())
          .ifPresentOrElse(
              first -> job.reply().complete(Planner.repeat(table, first, request.bodyHash())),
              () -> job.reply().completeExceptionally(refusal));
    } catch (RuntimeException e) {
      job.reply().completeExceptionally(e);
    }
  }

  @Override
  public void close() {
    Stream.of(files, replacers, streams).forEach(ExecutorService::shutdown);
  }
}
