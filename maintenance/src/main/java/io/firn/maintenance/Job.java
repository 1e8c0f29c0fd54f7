package io.firn.maintenance;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Background work that runs when asked to. Requests that pile up make one run, and a run that fails
 * is repeated with back-off, which no request shortens.
 */
final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(500);
  private static final Duration LAST_RETRY = Duration.ofMinutes(1);

  interface Work {
    /** Returns when to run again unasked, if at all. */
    Optional<Duration> run();
  }

  private final ScheduledExecutorService thread;
  private final Work work;
  private final FailsafeExecutor<Optional<Duration>> retrying;

  private @Nullable ScheduledFuture<?> next;
  private boolean running;
  private @Nullable Duration askedWhileRunning;

  Job(String description, ScheduledExecutorService thread, Work work) {
    this.thread = thread;
    this.work = work;
    RetryPolicy<Optional<Duration>> policy =
        RetryPolicy.<Optional<Duration>>builder()
            .handleIf((result, failure) -> failure != null && !thread.isShutdown())
            .withMaxRetries(-1)
            .withBackoff(FIRST_RETRY, LAST_RETRY)
            .onFailedAttempt(
                attempt ->
                    LOG.warn("Cannot {}; will try again", description, attempt.getLastException()))
            .build();
    this.retrying = Failsafe.with(policy).with(thread);
  }

  synchronized void runWithin(Duration delay) {
    if (running) {
      if (askedWhileRunning == null || delay.compareTo(askedWhileRunning) < 0) {
        askedWhileRunning = delay;
      }
      return;
    }
    if (next != null
        && (next.getDelay(TimeUnit.MILLISECONDS) <= delay.toMillis() || !next.cancel(false))) {
      return;
    }
    try {
      next = thread.schedule(this::start, delay.toMillis(), TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopped) {
      next = null;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The policy has logged every failure.
  private synchronized void start() {
    next = null;
    // A start that was cancelled too late finds the run that it asked for still to come.
    if (!running) {
      running = true;
      retrying.getAsync(work::run).thenAccept(this::finished);
    }
  }

  private synchronized void finished(Optional<Duration> again) {
    running = false;
    again.ifPresent(this::runWithin);
    if (askedWhileRunning != null) {
      runWithin(askedWhileRunning);
      askedWhileRunning = null;
    }
  }
}
