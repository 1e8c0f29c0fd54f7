package io.firn.ingest;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.HybridRows;
import io.firn.catalog.KeyChanges;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the row stores of hybrid tables small, and has dead rows purged. Each job has a thread, so
 * that a long purge holds up no merge. The node that maintains a table does both, but any writer
 * may have to merge.
 */
final class HybridUpkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HybridUpkeep.class);
  private static final Duration LONGEST_TICK = Duration.ofMillis(500);
  private static final Duration SHORTEST_TICK = Duration.ofMillis(20);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

  private static final int ROWS_TO_MERGE = 2000;
  private static final long BYTES_TO_MERGE = 2 << 20;

  /** A writer that finds so many times that waiting merges the rows itself. */
  private static final int PATIENCE = 10;

  /** A table that has been written since it was last found to need nothing. */
  private static final class Watched {
    final Table table;
    final AtomicLong rows = new AtomicLong();
    final AtomicLong bytes = new AtomicLong();
    final AtomicBoolean mayHavePending = new AtomicBoolean();
    final AtomicBoolean mayHaveDead = new AtomicBoolean();
    Optional<Instant> pendingSince = Optional.empty();
    volatile Instant pausedUntil = Instant.MIN;
    long deadAtLastPurge;

    Watched(Table table) {
      this.table = table;
    }

    boolean exceeds(int times) {
      return rows.get() >= (long) ROWS_TO_MERGE * times || bytes.get() >= BYTES_TO_MERGE * times;
    }
  }

  private final Services services;
  private final Editor editor;
  private final HybridRows rows;
  private final DeadRowPurge purge;
  private final Map<Long, Watched> watched = new ConcurrentHashMap<>();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, Threads.named("firn-hybrid"));
  private final AtomicBoolean started = new AtomicBoolean();

  HybridUpkeep(Services services, Editor editor, MergedRows merged) {
    this.services = services;
    this.editor = editor;
    this.rows = services.catalog().tables().hybridRows();
    this.purge = new DeadRowPurge(services, editor, merged);
    services.catalog().tables().onChange(this::changed);
    services.catalog().tables().list().forEach(this::changed);
  }

  private void changed(Table table) {
    if (table.isHybrid()) {
      written(table, 0, 0);
      watch(table).mayHaveDead.set(true);
    }
  }

  void written(Table table, long count, long bytes) {
    Watched own = watch(table);
    own.rows.addAndGet(count);
    own.bytes.addAndGet(bytes);
    own.mayHavePending.set(true);
  }

  /** Slows writers down to the pace of merging. */
  void makeRoom(Table table) {
    Watched own = watch(table);
    if (own.exceeds(PATIENCE)) {
      synchronized (own) {
        if (own.exceeds(PATIENCE)) {
          merge(own);
        }
      }
    }
  }

  private Watched watch(Table table) {
    if (!started.get() && !started.getAndSet(true)) {
      repeat("merge the row store of", this::mergeIfDue);
      repeat("purge the dead rows of", this::purgeIfDue);
    }
    return watched.computeIfAbsent(table.id(), id -> new Watched(table));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // each run logs its failures
  private void repeat(String verb, Consumer<Watched> job) {
    long wanted = services.settings().maintenance().flushAfter().toMillis() / 2;
    long tick = Math.max(SHORTEST_TICK.toMillis(), Math.min(LONGEST_TICK.toMillis(), wanted));
    try {
      threads.scheduleWithFixedDelay(
          () -> watched.values().forEach(own -> attempt(verb, job, own)),
          tick,
          tick,
          TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopped) {
      // The next start finds what is left.
    }
  }

  private void attempt(String verb, Consumer<Watched> job, Watched own) {
    try {
      if (!services.stopping().get()
          && now().isAfter(own.pausedUntil)
          && services.catalog().nodes().maintains(own.table)) {
        job.accept(own);
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof FirnException known && known.code() == ErrorCode.UNKNOWN_TABLE) {
        watched.remove(own.table.id());
      } else if (!services.stopping().get()) {
        LOG.warn("Cannot {} table {}; will try again", verb, own.table.name(), e);
        own.pausedUntil = now().plus(PAUSE_AFTER_FAILURE);
        own.mayHavePending.set(true);
        own.mayHaveDead.set(true);
      }
    }
  }

  private void mergeIfDue(Watched own) {
    // Other nodes' writes to the row store are not announced.
    if (!own.mayHavePending.getAndSet(false) && services.catalog().nodes().others().isEmpty()) {
      return;
    }
    synchronized (own) {
      long pending = rows.pendingRows(own.table);
      if (pending == 0) {
        // This fails if the table has been dropped, which ends the watch.
        services.catalog().tables().snapshot(own.table).close();
        own.pendingSince = Optional.empty();
        return;
      }
      own.mayHavePending.set(true);
      own.pendingSince = own.pendingSince.or(() -> Optional.of(now()));
      if (pending >= ROWS_TO_MERGE
          || own.exceeds(1)
          || hasWaited(own.pendingSince, services.settings().maintenance().flushAfter())) {
        merge(own);
      }
    }
  }

  private void merge(Watched own) {
    long countBefore = own.rows.get();
    long bytesBefore = own.bytes.get();
    HybridRows.Contents contents = rows.read(own.table);
    contents.snapshot().close();
    if (!contents.pending().isEmpty()) {
      try (Edit edit = editor.ofHybrid(own.table, () -> {})) {
        contents.pending().forEach(pending -> pending.row().ifPresent(edit::append));
        // If another server has been first, the next tick sees what it left.
        edit.commitKeys(
            false, new KeyChanges.Merged(contents.snapshot().version(), contents.pending()));
      }
    }
    own.rows.addAndGet(-countBefore);
    own.bytes.addAndGet(-bytesBefore);
    own.pendingSince = Optional.empty();
  }

  private void purgeIfDue(Watched own) {
    if (!own.mayHaveDead.getAndSet(false)) {
      return;
    }
    HybridRows.Dead dead = rows.deadRows(own.table);
    own.deadAtLastPurge = Math.min(own.deadAtLastPurge, dead.rows());
    if (dead.rows() == 0) {
      return;
    }
    own.mayHaveDead.set(true);
    boolean all = hasWaited(dead.since(), services.settings().hybrid().purgeAfter());
    if (all || dead.rows() - own.deadAtLastPurge >= ROWS_TO_MERGE) {
      own.deadAtLastPurge = dead.rows();
      purge.run(own.table, all);
    }
  }

  private boolean hasWaited(Optional<Instant> since, Duration wait) {
    return since.filter(start -> !start.plus(wait).isAfter(now())).isPresent();
  }

  private Instant now() {
    return services.clock().instant();
  }

  @Override
  public void close() {
    threads.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
  }
}
