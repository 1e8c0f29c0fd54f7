package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.config.SettingsLoader;
import io.firn.core.LoadOptions;
import io.firn.core.MessageMetadata;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessagesTest {
  private static final long SEED = Long.getLong("firn.seed", 1);

  private record Seen(MessageMetadata metadata, @Nullable ByteBuffer value) {}

  @Test
  void givesBackWhatWasAppendedWhileOtherBatchesComeAndGo(@TempDir Path data) {
    Random random = new Random(SEED);
    WireFormat wireFormat =
        new WireFormat(
            Optional.empty(),
            LoadOptions.parse(List.of()),
            false,
            SettingsLoader.forData(data, Map.of()).limits());
    Messages earlier = new Messages();
    List<Seen> expectedEarlier = List.of();
    for (int batch = 0; batch < 4; batch++) {
      Messages messages = new Messages();
      List<Seen> expected = new ArrayList<>();
      for (int offset = 0; offset < 2000; offset++) {
        byte[] bytes =
            new byte[offset == 1500 ? 3 << 19 : random.nextInt(10) == 0 ? 0 : random.nextInt(4000)];
        random.nextBytes(bytes);
        ByteBuffer value = random.nextInt(10) == 0 ? null : ByteBuffer.wrap(bytes);
        String key = random.nextBoolean() ? null : "é".repeat(random.nextInt(3));
        String topic = "topic" + offset / 700;
        int partition = random.nextInt(20) / 19;
        boolean appendTime = random.nextInt(50) == 0;
        messages.append(
            new ConsumerRecord<>(
                topic,
                partition,
                offset,
                batch,
                appendTime ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME,
                -1,
                -1,
                key == null ? null : key.getBytes(UTF_8),
                value,
                new RecordHeaders(),
                Optional.empty()),
            wireFormat);
        expected.add(
            new Seen(
                new MessageMetadata(
                    topic,
                    partition,
                    offset,
                    batch,
                    appendTime,
                    key == null ? null : '"' + key + '"',
                    null),
                value));
      }
      assertThat(seen(messages)).as("seed %d", SEED).isEqualTo(expected);
      assertThat(seen(earlier)).as("seed %d", SEED).isEqualTo(expectedEarlier);
      earlier.release();
      earlier = messages;
      expectedEarlier = expected;
    }
  }

  private static List<Seen> seen(Messages messages) {
    List<Seen> seen = new ArrayList<>();
    messages.forEach(message -> seen.add(new Seen(message.metadata(), message.value())));
    return seen;
  }
}
