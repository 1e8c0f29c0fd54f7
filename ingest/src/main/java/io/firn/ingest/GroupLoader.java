package io.firn.ingest;

import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import io.firn.catalog.Table;
import io.firn.core.FirnException;
import io.firn.typeinfer.BatchBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads small inputs of one table on one thread, as one partition in one commit. */
final class GroupLoader {
  private record Concluded(Job job, Conclusion conclusion) {}

  private final Services services;
  private final Consumer<Job> largeLoader;
  private final Set<CompletableFuture<LoadResult>> retried =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  GroupLoader(Services services, Consumer<Job> largeLoader) {
    this.services = services;
    this.largeLoader = largeLoader;
  }

  /** Answers or hands on every job, except those it returns, which must go into another batch. */
  List<Job> load(List<Job> jobs) {
    Deque<Job> waiting = new ArrayDeque<>(jobs);
    List<Concluded> concluded = new ArrayList<>();
    try {
      services.checkRunning();
      load(Job.table(jobs, services.catalog().tables()), waiting, concluded);
      concluded.forEach(each -> each.conclusion().answer(each.job().reply()));
      return List.copyOf(waiting);
    } catch (RuntimeException | Error e) {
      concluded.forEach(each -> each.job().reply().completeExceptionally(e));
      waiting.forEach(job -> job.reply().completeExceptionally(e));
      return List.of();
    }
  }

  private void load(Table table, Deque<Job> waiting, List<Concluded> concluded) {
    Function<Input, Earlier> ledger =
        Earlier.lookUp(services, table, waiting.stream().map(Job::input).toList());
    long expectedBytes = waiting.stream().mapToLong(job -> job.input().estimatedBytes()).sum();
    try (Transaction transaction =
            new Transaction(services, table, services.registries().acquireCurrent(table));
        BatchBuilder builder = transaction.newBatch(expectedBytes)) {
      while (!waiting.isEmpty()
          && builder.rawBytes() < services.settings().ingest().rowGroupBytes()) {
        Job job = waiting.remove();
        try {
          Loading loading =
              new Loading(services, transaction, job.input(), ledger.apply(job.input()));
          int firstRow = builder.rows();
          Optional<Conclusion> conclusion = SmallRead.into(builder, loading, services);
          // Replacing rows waits for other changes, which the group must not.
          if (conclusion.isEmpty() || Replacing.isNeededBy(conclusion.get())) {
            builder.truncate(firstRow);
            largeLoader.accept(job);
          } else {
            concluded.add(new Concluded(job, conclusion.get()));
          }
        } catch (RuntimeException | Error e) {
          // Its neighbours are not affected.
          job.reply().completeExceptionally(e);
        }
      }
      transaction.append(builder, true);
      commit(transaction, concluded, waiting);
    }
  }

  /**
   * One stale load must not fail its neighbours, so then all are planned again. After a race with
   * another node each load gets one more try, which finds what that node has committed.
   */
  private void commit(Transaction transaction, List<Concluded> concluded, Deque<Job> waiting) {
    try {
      transaction.commit(concluded.stream().map(Concluded::conclusion).toList(), true);
    } catch (FirnException e) {
      boolean again = transaction.wasStale() && concluded.size() > 1;
      if (!again && (transaction.wasStale() || transaction.wasOutdated())) {
        again = retried.addAll(Lists.transform(concluded, each -> each.job().reply()));
      }
      if (!again) {
        throw e;
      }
      Lists.reverse(concluded).forEach(each -> waiting.addFirst(each.job()));
      concluded.clear();
    }
  }
}
