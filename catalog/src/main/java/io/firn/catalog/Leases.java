package io.firn.catalog;

import com.google.common.collect.ObjectArrays;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.firn.core.Threads;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this process's lease. A lease does not lapse by itself: only another process ends it, so a
 * lone server can be suspended for any length of time.
 */
final class Leases implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final long HEARTBEAT_SECONDS = 60;

  private final Database database;
  private final Readers readers;
  private final String holder;
  private final Clock clock;
  private final ScheduledExecutorService timer;
  private final Future<?> heartbeats;
  private volatile Lease current;
  private volatile @Nullable BiConsumer<Handle, Lease> description;

  /** When the last renewal began, by two clocks: only the second runs while a machine sleeps. */
  private volatile long renewedAt = System.nanoTime();

  private volatile long renewedAtMillis;
  private boolean failing;
  private boolean closed;

  Leases(Database database, Readers readers, String holder, Clock clock) {
    this.holder = holder;
    this.database = database;
    this.readers = readers;
    this.clock = clock;
    this.current = database.write(handle -> take(handle, readers, holder, clock));
    this.timer = Executors.newSingleThreadScheduledExecutor(Threads.named("firn-lease"));
    this.heartbeats =
        timer.scheduleWithFixedDelay(
            this::heartbeat, HEARTBEAT_SECONDS, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
  }

  Lease current() {
    return current;
  }

  /** Whether the lease is live. If so, it cannot be revoked until the transaction ends. */
  boolean hold(Handle handle, Lease lease) {
    String sql = "SELECT id FROM leases WHERE id = ? AND ended_at IS NULL";
    return Plain.row(
            handle, database.isSqlite() ? sql : sql + " FOR KEY SHARE", row -> true, lease.id())
        .isPresent();
  }

  /** Has this lease and each later one described, and so ended by others after such a silence. */
  synchronized void enlist(Duration patience, BiConsumer<Handle, Lease> describe) {
    database.change(handle -> describe.accept(handle, current));
    description = describe;
    readers.beforeEachCheck(
        () -> {
          if (System.nanoTime() - renewedAt >= patience.toNanos()
              || clock.millis() - renewedAtMillis >= patience.toMillis()) {
            renew();
          }
        });
  }

  /** Whether other nodes may be writing too. */
  boolean isEnlisted() {
    return description != null;
  }

  /** As {@link #renew}, but a failure is only logged, and gives false. */
  @CanIgnoreReturnValue
  synchronized boolean heartbeat() {
    try {
      renew();
      failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        LOG.warn("Cannot renew the catalog lease: {}", e.getMessage());
      }
      failing = true;
    }
    return !failing;
  }

  /**
   * Shows that this process lives and what it still reads; takes a new lease if it has lost its.
   */
  private synchronized void renew() {
    if (closed) {
      return;
    }
    long begunAt = System.nanoTime();
    long begunAtMillis = clock.millis();
    boolean live =
        database.aside(
            handle -> {
              readers.advance(Counter.EPOCH.last(handle));
              return handle.execute(
                      "UPDATE leases SET horizon = ?, heartbeat_at = ? WHERE id = ? AND ended_at IS NULL",
                      readers.horizon(anyTable -> true),
                      Micros.now(clock),
                      current.id())
                  == 1;
            });
    if (!live) {
      current =
          database.aside(
              handle -> {
                Lease lease = take(handle, readers, holder, clock);
                if (description != null) {
                  description.accept(handle, lease);
                }
                return lease;
              });
      readers.voidPins();
      LOG.warn("Another server had revoked this one's lease; it goes on with a new one");
    }
    renewedAt = begunAt;
    renewedAtMillis = begunAtMillis;
  }

  /** The last epoch whose retired data no other process reads. */
  long othersHorizon(Handle handle) {
    return handle
        .select("SELECT min(horizon) FROM leases WHERE ended_at IS NULL AND id <> ?", current.id())
        .mapTo(Long.class)
        .findOne()
        .orElse(Long.MAX_VALUE);
  }

  /** False if the lease has had another heartbeat, or has ended already. */
  static boolean endUnlessRenewed(Handle handle, long id, long heartbeatAt, Clock clock) {
    return end(handle, clock, "id = ? AND heartbeat_at = ?", id, heartbeatAt);
  }

  /** For the leases that {@link Takeover} does not watch, such as a backup's. Spares one. */
  static void endSilentSince(Handle handle, long micros, long sparedId, Clock clock) {
    end(handle, clock, "heartbeat_at < ? AND id <> ? AND patience IS NULL", micros, sparedId);
  }

  /** Ends the leases of the processes that had the host's data folder before. */
  static void endFormer(Handle handle, Host host, Clock clock) {
    end(handle, clock, "(? OR holder = ?)", host.alone(), host.holder());
  }

  /** For a catalog that is a copy, which no process of the original uses. */
  static void endAll(Handle handle, Clock clock) {
    end(handle, clock, "TRUE");
  }

  /** Their running loads and their claims end with them. */
  @CanIgnoreReturnValue
  private static boolean end(Handle handle, Clock clock, String condition, Object... values) {
    String sql = "UPDATE leases SET ended_at = ? WHERE ended_at IS NULL AND " + condition;
    boolean ended = handle.execute(sql, ObjectArrays.concat(Micros.now(clock), values)) > 0;
    if (ended) {
      SqlFileQueue.releaseThoseOfEndedLeases(handle);
    }
    RunningLoads.forgetThoseOfEndedLeases(handle);
    return ended;
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    heartbeats.cancel(false);
    timer.shutdown();
    try {
      database.change(handle -> end(handle, clock, "id = ?", current.id()));
    } catch (RuntimeException e) {
      LOG.warn("Cannot end the catalog lease; the next server will", e);
    }
  }

  private static Lease take(Handle handle, Readers readers, String holder, Clock clock) {
    Lease lease = new Lease(Counter.LEASE.take(handle, 1), Lease.newToken());
    readers.advance(Counter.EPOCH.last(handle));
    handle.execute(
        "INSERT INTO leases (id, token, holder, heartbeat_at, horizon) VALUES (?, ?, ?, ?, ?)",
        lease.id(),
        lease.token(),
        holder,
        Micros.now(clock),
        readers.horizon(anyTable -> true));
    return lease;
  }
}
