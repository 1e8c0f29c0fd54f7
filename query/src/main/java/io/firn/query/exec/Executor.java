package io.firn.query.exec;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs generated SQL on an embedded DuckDB, within the limits of {@link Settings.Query}. */
public final class Executor implements AutoCloseable {
  /** Registers macros and Java functions, before the configuration is locked. */
  @FunctionalInterface
  public interface Setup {
    void apply(Connection connection) throws SQLException;
  }

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);
  private static final Duration TRIM_DELAY = Duration.ofSeconds(5);

  /** Between queries, cached footers may keep one part in this many of the memory limit. */
  private static final int IDLE_MEMORY_SHARE = 16;

  private static final Logger LOG = LoggerFactory.getLogger(Executor.class);

  final Settings settings;

  final ScheduledThreadPoolExecutor timer;
  private final Semaphore slots;
  private final Set<Execution> active = ConcurrentHashMap.newKeySet();
  private final Setup setup;
  private final MemoryWatch watch;
  private final AtomicBoolean trimPending = new AtomicBoolean();
  private volatile Engine engine;
  private volatile boolean closed;

  public Executor(Settings settings, Setup setup) {
    this.settings = settings;
    this.setup = setup;
    watch = new MemoryWatch(MemoryWatch.allowedBytes(settings));
    try {
      Files.createDirectories(settings.scratch());
      engine = new Engine(settings, setup, watch::isExceeded);
    } catch (SQLException | IOException e) {
      throw new FirnException(
          ErrorCode.INTERNAL, "The query executor did not start: " + e.getMessage(), e);
    }
    slots = new Semaphore(settings.query().maxConcurrent(), true);
    timer = new ScheduledThreadPoolExecutor(1, Threads.named("firn-query-timer"));
    timer.setRemoveOnCancelPolicy(true);

    long period = MemoryWatch.PERIOD.toMillis();
    var unused =
        timer.scheduleWithFixedDelay(this::watchMemory, period, period, TimeUnit.MILLISECONDS);
  }

  private void watchMemory() {
    // Those that wait for their turn, or only send an answer, cannot be to blame.
    Set<Execution> running =
        active.stream().filter(Execution::isAdmitted).collect(Collectors.toSet());
    for (Execution suspect :
        watch.look(running, running.isEmpty() ? 0 : MemoryWatch.residentBytes())) {
      suspect.cancel(
          new FirnException(
              ErrorCode.QUERY_OUT_OF_MEMORY,
              "The running queries took far more memory than query.memory_bytes (%d), so all were stopped"
                  .formatted(settings.query().memoryBytes())));
    }
  }

  /** A handle for one statement. It holds nothing yet, and its time limit counts from now. */
  public Execution newExecution() {
    return new Execution(this);
  }

  void register(Execution execution) {
    active.add(execution);
    if (closed) {
      active.remove(execution);
      throw shuttingDown();
    }
  }

  void unregister(Execution execution) {
    active.remove(execution);
  }

  /** Waits for a free slot; unless patient, not for so long that no time would be left to run. */
  void admit(boolean patient) throws InterruptedException {
    if (patient) {
      slots.acquire();
      return;
    }
    long waitNanos = Math.min(LONGEST_WAIT.toNanos(), settings.query().timeout().toNanos() / 2);
    if (!slots.tryAcquire(waitNanos, TimeUnit.NANOSECONDS)) {
      throw new FirnException(
          ErrorCode.OVERLOADED,
          "As many queries are running as query.max_concurrent (%d) allows; try again shortly"
              .formatted(settings.query().maxConcurrent()));
    }
  }

  /** For a query that has been admitted. */
  Engine engine() {
    return engine;
  }

  void leave() {
    // Before the slot is free, as closing stops the timer once it has them all.
    if (!closed && trimPending.compareAndSet(false, true)) {
      var unused = timer.schedule(this::trim, TRIM_DELAY.toMillis(), TimeUnit.MILLISECONDS);
    }
    slots.release();
  }

  /**
   * DuckDB evicts footers only at its memory limit, and a locked one cannot be told to drop them.
   * So an idle engine that holds too many is replaced. A busy one is looked at after its next
   * query.
   */
  void trim() {
    trimPending.set(false);
    int all = settings.query().maxConcurrent();
    if (!slots.tryAcquire(all)) {
      return;
    }
    try {
      Engine old = engine;
      if (old.cachedBytes() > settings.query().memoryBytes() / IDLE_MEMORY_SHARE) {
        engine = new Engine(settings, setup, watch::isExceeded);
        old.close();
      }
    } catch (SQLException | RuntimeException e) {
      LOG.warn("Could not free the executor's cache of Parquet footers", e);
    } finally {
      slots.release(all);
    }
  }

  static FirnException shuttingDown() {
    return new FirnException(ErrorCode.SHUTTING_DOWN, "The server is stopping");
  }

  /** Cancels the running queries and waits for them. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    active.forEach(execution -> execution.cancel(shuttingDown()));
    // Closing the database under a query that has not stopped would crash the process.
    if (Uninterruptibles.tryAcquireUninterruptibly(
        slots, settings.query().maxConcurrent(), CLOSE_WAIT)) {
      engine.close();
    }
    timer.shutdownNow();
  }
}
