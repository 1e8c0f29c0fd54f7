package io.firn.pipes.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.FirnException;
import io.firn.query.load.PipeStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** A paused pipe's last known lag. Asking for it has the brokers asked, in the background. */
final class PausedStatus implements Supplier<PipeStatus> {
  /** Shared by all pipes, so that a list of them waits in vain once, and not once for each. */
  static final class Patience {
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final Duration REST = Duration.ofSeconds(2);

    private volatile long waitsAgainAt = System.nanoTime();

    void await(CountDownLatch answer) {
      if (System.nanoTime() - waitsAgainAt >= 0
          && !Uninterruptibles.awaitUninterruptibly(answer, WAIT)) {
        waitsAgainAt = System.nanoTime() + REST.toNanos();
      }
    }
  }

  private final Supplier<Survey> brokers;
  private final Patience patience;
  private CountDownLatch answer = new CountDownLatch(0);
  private volatile Optional<Survey> known = Optional.empty();
  private volatile Optional<String> error = Optional.of("The brokers have not yet told the lag");

  PausedStatus(Supplier<Survey> brokers, Patience patience) {
    this.brokers = brokers;
    this.patience = patience;
  }

  @Override
  public PipeStatus get() {
    patience.await(ask());
    Optional<String> failure = error;
    Optional<Survey> survey = known;
    return new PipeStatus(
        PipeStatus.State.PAUSED,
        0,
        Optional.empty(),
        Optional.empty(),
        failure,
        survey.map(Survey::lags).orElse(List.of()),
        survey.map(Survey::gaps).orElse(List.of()));
  }

  /** One question at a time. */
  private synchronized CountDownLatch ask() {
    if (answer.getCount() == 0) {
      CountDownLatch next = new CountDownLatch(1);
      Thread thread = new Thread(() -> refresh(next), "firn-kafka-lag");
      thread.setDaemon(true);
      thread.start();
      answer = next;
    }
    return answer;
  }

  private void refresh(CountDownLatch done) {
    try {
      known = Optional.of(brokers.get());
      error = Optional.empty();
    } catch (FirnException e) {
      error = Optional.of(e.getMessage());
    } finally {
      done.countDown();
    }
  }
}
