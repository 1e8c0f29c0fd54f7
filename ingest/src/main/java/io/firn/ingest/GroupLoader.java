package io.firn.ingest;

import io.firn.catalog.Ledger.FileEntry;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.json.Segment;
import io.firn.typeinfer.json.Segmenter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads small inputs of one table on one thread, as one partition in one commit. */
final class GroupLoader {
  /** An input turned out larger than it looked. */
  private static final class NotSmall extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private record Concluded(Job job, Loading loading, Conclusion conclusion) {}

  private final Services services;
  private final Consumer<Job> largeLoader;

  GroupLoader(Services services, Consumer<Job> largeLoader) {
    this.services = services;
    this.largeLoader = largeLoader;
  }

  /** Inputs up to this size gain more from sharing a partition than from several cores. */
  static long largestInput(Settings.Ingest settings) {
    return settings.rowGroupBytes() / 4;
  }

  /** Answers or hands on every job, except those it returns, for which the batch had no room. */
  List<Job> load(List<Job> jobs) {
    Deque<Job> waiting = new ArrayDeque<>(jobs);
    List<Concluded> concluded = new ArrayList<>();
    try {
      services.checkRunning();
      Optional<Table> table = Job.table(jobs, services.catalog().tables());
      if (table.isPresent()) {
        load(table.get(), waiting, concluded);
        concluded.forEach(each -> each.conclusion().answer(each.job().reply()));
        return List.copyOf(waiting);
      }
      jobs.forEach(job -> job.reply().complete(LoadResult.SKIPPED));
    } catch (RuntimeException | Error e) {
      concluded.forEach(each -> each.job().reply().completeExceptionally(e));
      waiting.forEach(job -> job.reply().completeExceptionally(e));
    }
    return List.of();
  }

  private void load(Table table, Deque<Job> waiting, List<Concluded> concluded) {
    List<String> urls = waiting.stream().flatMap(job -> job.url().stream()).toList();
    Map<String, FileEntry> entries =
        urls.isEmpty() ? Map.of() : services.catalog().ledger().files(table, urls);
    Function<Job, FileEntry> entryOf = job -> job.url().map(entries::get).orElse(FileEntry.UNSEEN);
    waiting.removeIf(
        job ->
            Loading.isUnchanged(services, table, job.input(), entryOf.apply(job))
                && job.reply().complete(LoadResult.SKIPPED));
    if (waiting.isEmpty()) {
      return;
    }
    long loadId = services.catalog().writes().nextLoadIds(waiting.size());
    Transaction transaction = new Transaction(services, table);
    try (transaction;
        BatchBuilder builder =
            transaction.newBatch(waiting.stream().mapToLong(Job::estimatedBytes).sum())) {
      while (!waiting.isEmpty()
          && builder.rawBytes() < services.settings().ingest().rowGroupBytes()) {
        Job job = waiting.element();
        Loading loading = new Loading(services, table, job.input(), entryOf.apply(job), loadId++);
        read(job, loading, builder)
            .ifPresent(conclusion -> concluded.add(new Concluded(job, loading, conclusion)));
        waiting.remove();
      }
      if (builder.rows() > 0) {
        transaction.append(transaction.encode(transaction.finish(builder), true));
      }
      concluded.forEach(each -> transaction.add(each.conclusion()));
      transaction.commit(true);
    } finally {
      if (!transaction.mayBeCommitted()) {
        concluded.forEach(each -> each.loading().abandon());
      }
    }
  }

  /** Empty if the job has been failed or handed on; its neighbours are not affected. */
  private Optional<Conclusion> read(Job job, Loading loading, BatchBuilder builder) {
    int firstRow = builder.rows();
    try {
      Conclusion conclusion =
          loading.run(boundedBuffers(), reading -> readAll(reading, loading, builder));
      if (!conclusion.keepsRows()) {
        builder.truncate(firstRow);
      }
      return Optional.of(conclusion);
    } catch (RuntimeException e) {
      builder.truncate(firstRow);
      loading.abandon();
      if (e instanceof NotSmall) {
        largeLoader.accept(job);
      } else {
        job.reply().completeExceptionally(e);
      }
      return Optional.empty();
    }
  }

  private void readAll(Reading reading, Loading loading, BatchBuilder builder) throws IOException {
    Segment segment;
    do {
      segment = reading.nextSmall();
      loading.scan(segment, builder, () -> {});
      services.memory().recycle(segment);
    } while (!segment.last() && loading.wantsMore());
  }

  /** Buffers for one input, enough to survey and then load it if it really is small. */
  private Segmenter.Buffers boundedBuffers() {
    AtomicLong allowance =
        new AtomicLong(largestInput(services.settings().ingest()) * 2 + Reading.SMALL_SEGMENT);
    return length -> {
      if (allowance.addAndGet(-length) < 0) {
        throw new NotSmall();
      }
      return services.memory().take(length);
    };
  }
}
