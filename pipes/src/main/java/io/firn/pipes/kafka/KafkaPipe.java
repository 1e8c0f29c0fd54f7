package io.firn.pipes.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.ErrorCode;
import io.firn.pipes.RunningPipe;
import io.firn.query.load.PipeStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Kafka pipe at work: one thread watches the cluster, and one runs session after session. */
final class KafkaPipe implements RunningPipe {
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(2);
  private static final long FIRST_RETRY_MILLIS = 100;
  private static final long LAST_RETRY_MILLIS = 3000;

  private final PipeContext context;
  private final Health health;
  private final Supplier<String> member;
  private final Consumer<KafkaPipe> onClose;
  private final Thread watcher;
  private final Thread reader;
  private final Semaphore watchNow = new Semaphore(0);
  private final Semaphore readNow = new Semaphore(0);
  private volatile @Nullable Session session;
  private volatile boolean closed;

  KafkaPipe(PipeContext context, Supplier<String> member, Consumer<KafkaPipe> onClose) {
    this.context = context;
    this.health = context.health();
    this.member = member;
    this.onClose = onClose;
    watcher = new Thread(this::watch, "firn-kafka-watch-" + context.offsets().pipe());
    reader = new Thread(this::read, "firn-kafka-read-" + context.offsets().pipe());
  }

  void start() {
    try {
      // Before the caller goes on, so that what it produces next counts as later than LATEST.
      context.fixStart();
    } catch (RuntimeException e) {
      failed(Health.Part.WATCHER, e);
    }
    for (Thread thread : List.of(watcher, reader)) {
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void watch() {
    while (!closed) {
      try {
        Topology topology = context.cluster().topology();
        if (health.saw(topology)) {
          readNow.release();
        }
        health.saw(Survey.take(topology, context.cluster(), context.offsets()));
        health.recovered(Health.Part.WATCHER);
      } catch (RuntimeException e) {
        failed(Health.Part.WATCHER, e);
      }
      rest(watchNow, WATCH_INTERVAL);
    }
  }

  private void read() {
    long retryMillis = FIRST_RETRY_MILLIS;
    while (!closed) {
      try {
        Optional<Topology> topology = health.topology();
        if (topology.isPresent()) {
          context.fixStart();
        }
        if (topology.isPresent() && !topology.get().topics().isEmpty()) {
          runSession(topology.get());
        } else {
          health.recovered(Health.Part.READER);
          rest(readNow, WATCH_INTERVAL);
        }
      } catch (RuntimeException e) {
        retryMillis =
            health.isFailing(Health.Part.READER)
                ? Math.min(retryMillis * 2, LAST_RETRY_MILLIS)
                : FIRST_RETRY_MILLIS;
        // A refused commit follows a seek or a rebalance, and is no fault.
        if (context.properties().explain(e).code() != ErrorCode.CONCURRENT_CHANGE) {
          failed(Health.Part.READER, e);
        }
        rest(readNow, Duration.ofMillis(retryMillis));
      }
    }
  }

  private void runSession(Topology topology) {
    Session current = new Session(context, topology, member.get());
    session = current;
    try {
      if (!closed) {
        if (health.isFailing(Health.Part.READER)) {
          watchNow.release(); // only a later survey can show that the failure is over
        }
        current.run();
      }
    } finally {
      session = null;
      current.close(closed);
    }
  }

  private void failed(Health.Part part, RuntimeException failure) {
    if (!closed) {
      health.failed(part, context.properties().explain(failure).getMessage());
    }
  }

  private void rest(Semaphore alarm, Duration time) {
    if (!closed && Uninterruptibles.tryAcquireUninterruptibly(alarm, time)) {
      alarm.drainPermits();
    }
  }

  /** Goes back to the catalog's offsets, and shows them. */
  void restart(Survey now) {
    health.saw(now);
    endSession();
  }

  private void endSession() {
    Session current = session;
    if (current != null) {
      current.end();
    }
  }

  @Override
  public PipeStatus status() {
    return health.status();
  }

  @Override
  public void close() {
    closed = true;
    endSession();
    watchNow.release();
    readNow.release();
    context.cluster().close();
    Uninterruptibles.joinUninterruptibly(reader);
    onClose.accept(this);
  }
}
