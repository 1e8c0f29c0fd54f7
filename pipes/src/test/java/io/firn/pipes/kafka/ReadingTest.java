package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.expectAt;
import static io.firn.pipes.kafka.KafkaRig.expectError;
import static io.firn.pipes.kafka.KafkaRig.send;
import static io.firn.pipes.kafka.KafkaRig.sendAll;
import static io.firn.pipes.kafka.KafkaRig.soon;
import static io.firn.pipes.kafka.KafkaRig.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.firn.catalog.Offsets;
import io.firn.core.MessageMetadata;
import io.firn.core.Reject;
import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What topics can hold, and what can happen to them. */
class ReadingTest {
  private final KafkaBroker broker = KafkaBroker.shared();
  private KafkaRig rig;

  @BeforeEach
  void open(@TempDir Path data) {
    rig = new KafkaRig(data, Map.of("ingest.row_group_bytes", "128KB"));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private RunningPipe start(String topics) {
    return rig.start(rig.resolve(broker, topics, Map.of()));
  }

  @Test
  void drainsABacklogInFullBatchesAndInOrder() {
    String topic = broker.newTopic(3);
    send(broker, topic, 3, 0, 30_000);
    expectAt(start(topic), 10_000L, 10_000L, 10_000L);
    rig.expect(0, 30_000);
    assertThat(rig.loads()).hasSizeBetween(5, 40);
    assertThat(
            rig.rows().stream()
                .map(KafkaRig.Row::message)
                .filter(message -> message.partition() == 1)
                .map(MessageMetadata::offset)
                .toList())
        .isSorted();
  }

  @Test
  void neverShowsAbortedOrOpenTransactions() {
    String topic = broker.newTopic(1);
    RunningPipe pipe = start(topic);
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      send(producer, topic, 1, 0, 5);
      producer.commitTransaction();
      producer.beginTransaction();
      send(producer, topic, 1, 100, 105);
      expectAt(pipe, 6L);
      producer.abortTransaction();
      expectAt(pipe, 12L);
      producer.beginTransaction();
      send(producer, topic, 1, 5, 10);
      producer.commitTransaction();
    }
    expectAt(pipe, 18L);
    rig.expect(0, 10);
    assertThat(pipe.status().gaps()).isEmpty();
  }

  @Test
  void passesOverWhatCompactionRemoved() {
    broker.createTopic(
        "compacted",
        1,
        Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      long now = System.currentTimeMillis();
      sendAll(
          producer,
          IntStream.range(0, 10)
              .mapToObj(
                  number ->
                      new ProducerRecord<>(
                          "compacted", 0, now - 1000, value(number % 2), value(number)))
              .toList());
      sendAll(producer, List.of(new ProducerRecord<>("compacted", 0, now, value(2), value(10))));
    }
    Map<String, Object> config = Map.of("bootstrap.servers", broker.address());
    var bytes = new ByteArrayDeserializer();
    try (KafkaConsumer<byte[], byte[]> plain = new KafkaConsumer<>(config, bytes, bytes)) {
      plain.assign(List.of(new TopicPartition("compacted", 0)));
      soon()
          .untilAsserted(
              () -> {
                plain.seekToBeginning(plain.assignment());
                assertThat(plain.poll(Duration.ofSeconds(5)))
                    .extracting(ConsumerRecord::offset)
                    .startsWith(8L);
              });
    }
    RunningPipe pipe = start("compacted");
    rig.expect(8, 11);
    expectAt(pipe, 11L);
    assertThat(pipe.status().gaps()).isEmpty();
  }

  @Test
  void startsWhereTheLogDoesAndReportsWhatRetentionTookLater() throws Exception {
    String topic = broker.newTopic(1);
    send(broker, topic, 1, 0, 10);
    deleteBefore(topic, 4);
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of());
    try (RunningPipe first = rig.start(resolved)) {
      rig.expect(4, 10);
      assertThat(first.status().gaps()).isEmpty();
    }
    send(broker, topic, 1, 10, 20);
    deleteBefore(topic, 15);
    RunningPipe second = rig.start(resolved);
    rig.expect(4, 10, 15, 20);
    expectAt(second, 20L);
    soon().until(() -> !second.status().gaps().isEmpty());
    assertThat(second.status().gaps())
        .extracting(Offsets.Gap::from, Offsets.Gap::to)
        .containsExactly(tuple(10L, 15L));
  }

  private void deleteBefore(String topic, long offset) throws Exception {
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  @ParameterizedTest(name = "running: {0}")
  @ValueSource(booleans = {true, false})
  void readsARecreatedTopicFromItsStart(boolean keepsRunning) throws Exception {
    String topic = broker.newTopic(1);
    send(broker, topic, 1, 0, 5);
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of());
    RunningPipe first = rig.start(resolved);
    rig.expect(0, 5);
    if (!keepsRunning) {
      first.close();
    }
    broker.admin().deleteTopics(List.of(topic)).all().get();
    broker.createTopic(topic, 1, Map.of());
    send(broker, topic, 1, 5, 25);
    RunningPipe pipe = keepsRunning ? first : rig.start(resolved);
    expectAt(pipe, 20L);
    rig.expect(0, 25);
    soon()
        .untilAsserted(
            () ->
                assertThat(pipe.status().gaps())
                    .singleElement()
                    .extracting(Offsets.Gap::reason)
                    .asString()
                    .contains("recreated"));
  }

  @Test
  void keepsMetadataAndRejectsWhatIsNotJson() {
    String topic = broker.newTopic(1);
    long time = System.currentTimeMillis();
    ProducerRecord<byte[], byte[]> headed =
        new ProducerRecord<>(topic, 0, time, "é\"\n".getBytes(UTF_8), value(1));
    headed.headers().add("a", "1".getBytes(UTF_8)).add("b", null).add("a", new byte[] {-1});
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(Map.of("compression.type", "lz4"))) {
      sendAll(
          producer,
          List.of(
              new ProducerRecord<byte[], byte[]>(topic, 0, time, new byte[] {-1, 0}, null),
              headed,
              new ProducerRecord<>(topic, 0, time, null, "not json".getBytes(UTF_8))));
    }
    expectAt(start(topic), 3L);
    assertThat(rig.rows())
        .containsExactly(
            new KafkaRig.Row(
                "null",
                new MessageMetadata(topic, 0, 0, time, false, "{\"base64\":\"/wA=\"}", null)),
            new KafkaRig.Row(
                "{\"n\":1}",
                new MessageMetadata(
                    topic,
                    0,
                    1,
                    time,
                    false,
                    "\"é\\\"\\n\"",
                    "{\"a\":[\"1\",{\"base64\":\"/w==\"}],\"b\":null}")));
    List<Reject> rejects = new ArrayList<>();
    rig.catalog.history().rejects(rig.table, rejected -> rejects.add(rejected.reject()));
    assertThat(rejects).extracting(Reject::record).containsExactly("not json");
  }

  @Test
  void picksUpNewPartitionsAndMatchingTopics() throws Exception {
    broker.createTopic("orders-a", 1, Map.of());
    broker.createTopic("old-orders-a", 1, Map.of());
    send(broker, "orders-a", 1, 100, 105);
    send(broker, "old-orders-a", 1, 100, 105);
    RunningPipe pipe =
        rig.start(
            rig.resolve(
                KafkaRig.stage("kafka://" + broker.address(), Map.of(), Map.of()),
                KafkaRig.pipe(
                    Optional.of("orders-.*"), Map.of("START_POSITION", "latest"), Map.of())));
    send(broker, "orders-a", 1, 0, 2);
    rig.expect(0, 2);
    broker.admin().createPartitions(Map.of("orders-a", NewPartitions.increaseTo(2))).all().get();
    broker.awaitPartitions("orders-a", 2);
    broker.createTopic("orders-b", 1, Map.of());
    send(broker, "orders-a", 2, 2, 6);
    send(broker, "orders-b", 1, 6, 9);
    rig.expect(0, 9);
    expectAt(pipe, 9L, 2L, 3L);
  }

  @Test
  void waitsForATopicAndDoesNotCreateIt() throws Exception {
    ResolvedPipe resolved = rig.resolve(broker, "late", Map.of("START_POSITION", "LATEST"));
    try (RunningPipe pipe = rig.start(resolved)) {
      expectError(pipe, "do not exist: late");
    }
    assertThat(broker.admin().listTopics().names().get()).doesNotContain("late");
    broker.createTopic("late", 1, Map.of());
    send(broker, "late", 1, 0, 3);
    expectAt(rig.start(resolved), 3L);
    rig.expect(0, 3);
  }
}
