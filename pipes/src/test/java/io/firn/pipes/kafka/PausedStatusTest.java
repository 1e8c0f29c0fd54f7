package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Offsets;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.load.PipeStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class PausedStatusTest {
  @Test
  void keepsTheLastKnownLagWhileTheBrokersAreSilent() {
    List<PipeStatus.PartitionLag> lags =
        List.of(new PipeStatus.PartitionLag(new Offsets.TopicPartition("t", 0), 3, 4));
    AtomicBoolean up = new AtomicBoolean(true);
    CompletableFuture<String> timeout = new CompletableFuture<>();
    PausedStatus paused =
        new PausedStatus(
            () -> {
              if (up.getAndSet(false)) {
                return new Survey(0, Map.of(), lags, List.of());
              }
              throw new FirnException(ErrorCode.INPUT_UNAVAILABLE, timeout.join());
            },
            new PausedStatus.Patience());
    soon().until(() -> paused.get().error().isEmpty());
    soon().until(() -> paused.get().partitions().equals(lags));

    timeout.complete("no answer");
    soon().untilAsserted(() -> assertThat(paused.get().error()).contains("no answer"));
    assertThat(paused.get().partitions()).isEqualTo(lags);
  }
}
