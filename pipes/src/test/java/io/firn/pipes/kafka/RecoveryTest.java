package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.expectAt;
import static io.firn.pipes.kafka.KafkaRig.expectError;
import static io.firn.pipes.kafka.KafkaRig.send;
import static io.firn.pipes.kafka.KafkaRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.query.load.PipeStatus;
import io.firn.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Outages and rivals. Each record must end up in the table once. */
class RecoveryTest {
  private KafkaRig rig;

  @BeforeEach
  void open(@TempDir Path data) {
    rig = new KafkaRig(data, Map.of("ingest.inline_bytes", "1B"));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void outlivesABrokerOutageAndNoticesANewCluster(@TempDir Path folder) {
    try (KafkaBroker broker = KafkaBroker.inFolder(folder)) {
      String topic = broker.newTopic(1);
      send(broker, topic, 1, 0, 5);
      try (RunningPipe pipe = rig.start(rig.resolve(broker, topic, Map.of()))) {
        rig.expect(0, 5);
        broker.stop();
        expectError(pipe, "Kafka at " + broker.address());
        assertThat(pipe.status().state()).isEqualTo(PipeStatus.State.STALLED_EXECUTION_ERROR);
        Uninterruptibles.sleepUninterruptibly(
            Duration.ofSeconds(Long.getLong("outage.seconds", 0)));
        broker.start();
        send(broker, topic, 1, 5, 10);
        rig.expect(0, 10);
        expectAt(pipe, 10L);

        broker.replaceCluster();
        broker.createTopic(topic, 1, Map.of());
        send(broker, topic, 1, 10, 30);
        expectAt(pipe, 20L);
        rig.expect(0, 30);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CATALOG_UNAVAILABLE", "STORAGE_UNAVAILABLE"})
  void outlivesAnOutage(ErrorCode code) {
    KafkaBroker broker = KafkaBroker.shared();
    String topic = broker.newTopic(2);
    RunningPipe pipe = rig.start(rig.resolve(broker, topic, Map.of()));
    send(broker, topic, 2, 0, 10);
    rig.expect(0, 10);
    AtomicBoolean down = new AtomicBoolean(true);
    Consumer<String> outage =
        method -> {
          if (down.get()) {
            throw new FirnException(code, "out of order");
          }
        };
    if (code == ErrorCode.CATALOG_UNAVAILABLE) {
      rig.beforeCatalog = outage;
    } else {
      rig.beforeStore = outage;
    }
    send(broker, topic, 2, 10, 20);
    expectError(pipe, "out of order");
    down.set(false);
    expectAt(pipe, 10L, 10L);
    rig.expect(0, 20);
  }

  @Test
  void refusesTheCommitOfAFormerOwnerThatWakes(@TempDir Path otherData) {
    KafkaBroker broker = KafkaBroker.shared();
    String topic = broker.newTopic(2);
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of());
    RunningPipe first = rig.start(resolved);
    send(broker, topic, 2, 0, 4);
    rig.expect(0, 4);

    CountDownLatch asleep = new CountDownLatch(1);
    CountDownLatch wake = new CountDownLatch(1);
    AtomicBoolean once = new AtomicBoolean();
    rig.beforeCatalog =
        method -> {
          if (method.equals("commit") && !once.getAndSet(true)) {
            asleep.countDown();
            Uninterruptibles.awaitUninterruptibly(wake);
          }
        };
    send(broker, topic, 2, 4, 10);
    soon().until(() -> asleep.getCount() == 0);
    try (RunningPipe second = rig.otherServer(otherData).start(resolved)) {
      rig.expect(0, 10);
      wake.countDown();
      send(broker, topic, 2, 10, 20);
      expectAt(first, 10L, 10L);
      expectAt(second, 10L, 10L);
    } finally {
      wake.countDown();
    }
    first.close();
    rig.expect(0, 20);
  }

  @Test
  void takesThePlaceOfItsCrashedSelfWithoutWaitingForTheSessionToExpire() {
    KafkaBroker broker = KafkaBroker.shared();
    String topic = broker.newTopic(1);
    ResolvedPipe resolved = rig.resolve(broker, topic, Map.of("GROUP_ID", topic));
    send(broker, topic, 1, 0, 5);
    rig.start(resolved);
    rig.expect(0, 5);
    // The first never leaves the group. Under another name, the second would wait behind it.
    RunningPipe second = rig.start(resolved);
    send(broker, topic, 1, 5, 10);
    rig.expect(0, 10);
    soon().until(() -> second.status().partitions().size() == 1);
    soon()
        .untilAsserted(
            () ->
                assertThat(
                        broker
                            .admin()
                            .describeConsumerGroups(List.of(topic))
                            .all()
                            .get()
                            .get(topic)
                            .members())
                    .singleElement()
                    .matches(member -> member.groupInstanceId().isPresent()));
  }
}
