package io.firn.server.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Threads that each repeat a step. The first step to fail fails the run. */
final class Loops implements AutoCloseable {
  interface Step {
    void run() throws Exception;
  }

  static final Duration PATIENCE = Duration.ofMinutes(3);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private volatile boolean finishing;

  void repeat(Duration pause, Step step) {
    threads.execute(
        () -> {
          try {
            while (!finishing) {
              step.run();
              Thread.sleep(pause.toMillis());
            }
          } catch (Exception | AssertionError e) {
            failure.compareAndSet(null, e);
          }
        });
  }

  void check() {
    if (failure.get() != null) {
      throw new AssertionError(failure.get().getMessage(), failure.get());
    }
  }

  /** Lets each thread complete the step that it is in, and tells whether all have. */
  boolean finish() {
    finishing = true;
    threads.shutdown();
    return threads.isTerminated();
  }

  @Override
  public void close() throws InterruptedException {
    finishing = true;
    threads.shutdownNow();
    assertThat(threads.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
  }
}
