package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.expectAt;
import static io.firn.pipes.kafka.KafkaRig.send;
import static io.firn.pipes.kafka.KafkaRig.sendAll;
import static io.firn.pipes.kafka.KafkaRig.soon;
import static io.firn.pipes.kafka.KafkaRig.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.query.load.Loader.SeekTarget;
import io.firn.query.load.PipeStatus;
import io.firn.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starting, pausing and seeking, and what the group is told. */
class PositionTest {
  private final Instant start = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);

  private final KafkaBroker broker = KafkaBroker.shared();
  private final String topic = broker.newTopic(2);
  private KafkaRig rig;

  /** Ten records, a second apart, to the two partitions in turn. */
  @BeforeEach
  void open(@TempDir Path data) {
    rig = new KafkaRig(data, Map.of());
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      sendAll(
          producer,
          IntStream.range(0, 10)
              .mapToObj(
                  number ->
                      new ProducerRecord<byte[], byte[]>(
                          topic,
                          number % 2,
                          start.plusSeconds(number).toEpochMilli(),
                          null,
                          value(number)))
              .toList());
    }
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void latestIsFixedWhenThePipeFirstStarts() {
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of("START_POSITION", "LATEST"));
    rig.start(resolved).close();
    send(broker, topic, 2, 10, 14);
    expectAt(rig.start(resolved), 7L, 7L);
    rig.expect(10, 14);
  }

  @Test
  void aTopicThatIsAddedLaterIsReadFromItsBeginning() {
    String first = broker.newTopic(1);
    ResolvedPipe resolved = rig.resolve(broker, first, Map.of("START_POSITION", "LATEST"));
    rig.start(resolved).close();
    rig.start(
        rig.resolve(rig.resolve(broker, first + "," + topic, Map.of()).stage(), resolved.pipe()));
    rig.expect(0, 10);
  }

  @Test
  void startsAtATime() {
    expectAt(
        rig.start(
            rig.resolve(broker, topic, Map.of("START_POSITION", start.plusSeconds(9).toString()))),
        5L,
        5L);
    rig.expect(9, 10);
  }

  @Test
  void aRunningPipeFollowsASeek(@TempDir Path otherData) {
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of());
    RunningPipe pipe = rig.start(resolved);
    rig.expect(0, 10);
    rig.pipes.seek(resolved, Optional.of(topic), Optional.of(1), new SeekTarget.Offset(4));
    rig.expect(0, 10, 9, 10);
    rig.pipes.seek(
        resolved, Optional.empty(), Optional.empty(), new SeekTarget.Time(start.plusMillis(6500)));
    rig.expect(0, 10, 9, 10, 7, 10);
    rig.otherServer(otherData)
        .seek(resolved, Optional.empty(), Optional.empty(), new SeekTarget.Earliest());
    rig.expect(0, 10, 9, 10, 7, 10, 0, 10);
    expectAt(pipe, 5L, 5L);
  }

  @Test
  void refusesASeekToNowhere() {
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of());
    assertThatThrownBy(
            () ->
                rig.pipes.seek(
                    resolved, Optional.empty(), Optional.empty(), new SeekTarget.Offset(6)))
        .hasMessageContaining("can be 0 to 5");
    assertThatThrownBy(
            () ->
                rig.pipes.seek(
                    resolved, Optional.of(topic), Optional.of(2), new SeekTarget.Latest()))
        .hasMessageContaining("no partition 2");
    assertThat(rig.catalog.offsets().positions(rig.table, resolved.pipe().name())).isEmpty();
  }

  @Test
  void aPausedPipeShowsItsLagAndTheGroupMirrorsTheCatalog() throws Exception {
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of("GROUP_ID", topic));
    try (RunningPipe pipe = rig.start(resolved)) {
      soon().until(() -> groupOffsets().equals(List.of(5L, 5L)));
      assertThat(pipe.status().lastIngestedAt()).isPresent();
    }
    assertThat(rig.catalog.history().latestLoad(rig.table, resolved.pipe().name())).isPresent();
    send(broker, topic, 2, 10, 13);
    PipeStatus paused =
        soon().until(rig.pipes.pausedStatus(resolved)::get, status -> status.error().isEmpty());
    assertThat(paused.state()).isEqualTo(PipeStatus.State.PAUSED);
    assertThat(paused.partitions())
        .extracting(PipeStatus.PartitionLag::lag)
        .containsExactly(2L, 1L);
    rig.expect(0, 10);

    rig.pipes.seek(resolved, Optional.empty(), Optional.empty(), new SeekTarget.Latest());
    assertThat(groupOffsets()).containsExactly(7L, 6L);

    // The group's offsets decide nothing.
    broker
        .admin()
        .alterConsumerGroupOffsets(
            topic, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0)))
        .all()
        .get();
    send(broker, topic, 2, 13, 15);
    expectAt(rig.start(resolved), 8L, 7L);
    rig.expect(0, 10, 13, 15);
  }

  private List<Long> groupOffsets() throws Exception {
    return broker
        .admin()
        .listConsumerGroupOffsets(topic)
        .partitionsToOffsetAndMetadata()
        .get()
        .entrySet()
        .stream()
        .sorted(Comparator.comparing(entry -> entry.getKey().partition()))
        .map(entry -> entry.getValue().offset())
        .toList();
  }
}
