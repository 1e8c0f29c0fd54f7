package io.firn.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobTest {
  private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1);
  private final AtomicInteger runs = new AtomicInteger();

  @BeforeEach
  void dropCancelledRuns() {
    thread.setRemoveOnCancelPolicy(true);
  }

  @AfterEach
  void stop() {
    thread.shutdownNow();
  }

  @Test
  void theSoonestRequestWinsAndThoseDuringARunMakeOneMore() {
    Semaphore mayFinish = new Semaphore(0);
    Job job =
        new Job(
            "test",
            thread,
            () -> {
              runs.incrementAndGet();
              mayFinish.acquireUninterruptibly();
              return Optional.empty();
            });
    job.runWithin(Duration.ofDays(1));
    job.runWithin(Duration.ZERO);
    await().until(() -> runs.get() == 1);
    IntStream.range(0, 100).forEach(request -> job.runWithin(Duration.ZERO));
    job.runWithin(Duration.ofDays(1));
    mayFinish.release(1000);

    await().until(() -> runs.get() > 1 && isIdle());
    assertThat(runs).hasValue(2);
  }

  @Test
  void aFailedRunIsRepeatedAndCanAskForAnother() {
    new Job(
            "test",
            thread,
            () ->
                switch (runs.incrementAndGet()) {
                  case 1 -> throw new OutOfMemoryError("for the test");
                  case 2 -> Optional.of(Duration.ZERO);
                  default -> Optional.empty();
                })
        .runWithin(Duration.ZERO);

    await().until(() -> runs.get() > 2 && isIdle());
    assertThat(runs).hasValue(3);
  }

  private boolean isIdle() {
    return thread.getQueue().isEmpty() && thread.getActiveCount() == 0;
  }
}
