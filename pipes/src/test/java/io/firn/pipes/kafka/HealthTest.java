package io.firn.pipes.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Offsets;
import io.firn.core.TableName;
import io.firn.query.load.PipeStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  @ParameterizedTest(name = "{0}")
  @CsvSource({"standing with lag, 5, 1, true", "moving, 6, 1, false", "caught up, 5, 0, false"})
  void pointsAtTheGroupWhenAPartitionStandsStill(
      String why, long laterOffset, long lag, boolean stalled) {
    AtomicReference<Instant> now = new AtomicReference<>(START);
    InstantSource source = now::get;
    Subscription subscription =
        Subscription.of(
            KafkaRig.pipe(Optional.empty(), Map.of(), Map.of()),
            KafkaRig.stage("kafka://127.0.0.1:9092/t", Map.of(), Map.of()));
    Health health = new Health(TableName.of("p"), subscription, source.withZone(ZoneOffset.UTC));
    health.saw(survey(5, lag));
    now.set(START.plusSeconds(31));
    health.saw(survey(laterOffset, lag));
    assertThat(health.status().error().orElse("").contains("GROUP_ID")).as(why).isEqualTo(stalled);
  }

  private static Survey survey(long next, long lag) {
    return new Survey(
        0,
        Map.of(),
        List.of(new PipeStatus.PartitionLag(new Offsets.TopicPartition("t", 0), next, lag)),
        List.of());
  }
}
