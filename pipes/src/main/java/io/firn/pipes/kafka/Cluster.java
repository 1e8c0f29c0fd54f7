package io.firn.pipes.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.re2j.Pattern;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.load.Loader.SeekTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks a cluster about a subscription's topics, from any thread. Failures are FirnExceptions. */
final class Cluster implements AutoCloseable {
  private static final Instant LAST_TIME = Instant.ofEpochMilli(Long.MAX_VALUE);

  private final ClientProperties properties;
  private final Subscription subscription;
  private @Nullable Admin admin;
  private boolean closed;

  private interface Question<T> {
    T ask(Admin admin) throws ExecutionException, InterruptedException, TimeoutException;
  }

  Cluster(ClientProperties properties, Subscription subscription) {
    this.properties = properties;
    this.subscription = subscription;
  }

  Topology topology() {
    return ask(
        client -> {
          KafkaFuture<String> cluster = client.describeCluster().clusterId();
          Map<String, Topology.Topic> topics = new HashMap<>();
          for (KafkaFuture<TopicDescription> reply :
              client.describeTopics(names(client)).topicNameValues().values()) {
            try {
              TopicDescription topic = answer(reply);
              topics.put(
                  topic.name(),
                  new Topology.Topic(
                      answer(cluster) + "/" + topic.topicId(), topic.partitions().size()));
            } catch (ExecutionException e) {
              if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
              }
            }
          }
          answer(cluster);
          return new Topology(topics);
        });
  }

  private List<String> names(Admin client)
      throws ExecutionException, InterruptedException, TimeoutException {
    Optional<Pattern> pattern = subscription.pattern();
    return pattern.isEmpty()
        ? subscription.url().topics()
        : answer(client.listTopics().names()).stream().filter(pattern.get()::matches).toList();
  }

  Map<TopicPartition, Long> earliest(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED);
  }

  /** Where reading has to stop for now: at the end, or at the first open transaction. */
  Map<TopicPartition, Long> latest(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  Map<TopicPartition, Long> resolve(Collection<TopicPartition> partitions, SeekTarget target) {
    if (target instanceof SeekTarget.Earliest) {
      return earliest(partitions);
    }
    // The end is asked for first, so that a record which arrives meanwhile is not passed over.
    Map<TopicPartition, Long> offsets = latest(partitions);
    if (target instanceof SeekTarget.Time at) {
      list(partitions, OffsetSpec.forTimestamp(millis(at.time())), IsolationLevel.READ_COMMITTED)
          .forEach(
              (partition, offset) -> {
                if (offset >= 0) {
                  offsets.put(partition, offset);
                }
              });
    } else if (target instanceof SeekTarget.Offset exact) {
      Map<TopicPartition, Long> earliest = earliest(partitions);
      offsets.replaceAll(
          (partition, last) -> {
            long first = requireNonNull(earliest.get(partition));
            if (exact.offset() < first || exact.offset() > last) {
              throw new FirnException(
                  ErrorCode.INVALID_OPTION,
                  "Offset %d is not in partition %d of topic %s, where it can be %d to %d"
                      .formatted(
                          exact.offset(), partition.partition(), partition.topic(), first, last));
            }
            return exact.offset();
          });
    }
    return offsets;
  }

  /** Kafka gives negative times other meanings. */
  private static long millis(Instant time) {
    return Comparators.min(Comparators.max(time, Instant.EPOCH), LAST_TIME).toEpochMilli();
  }

  private Map<TopicPartition, Long> list(
      Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
    return ask(
        client -> {
          Map<TopicPartition, Long> offsets = new HashMap<>();
          answer(
                  client
                      .listOffsets(
                          Maps.toMap(partitions, partition -> spec), new ListOffsetsOptions(level))
                      .all())
              .forEach((partition, found) -> offsets.put(partition, found.offset()));
          return offsets;
        });
  }

  /** Sets the group's offsets. Kafka refuses this while the group has members. */
  void mirror(Map<TopicPartition, Long> offsets) {
    ask(
        client ->
            answer(
                client
                    .alterConsumerGroupOffsets(
                        subscription.group(), Maps.transformValues(offsets, OffsetAndMetadata::new))
                    .all()));
  }

  private <T> T answer(KafkaFuture<T> reply)
      throws ExecutionException, InterruptedException, TimeoutException {
    return reply.get(properties.timeout().toMillis(), TimeUnit.MILLISECONDS);
  }

  @CanIgnoreReturnValue
  private <T> T ask(Question<T> question) {
    try {
      return question.ask(connected());
    } catch (TimeoutException e) {
      // A new client starts again from the stage's brokers, and has no old questions queued.
      disconnect();
      throw properties.explain(
          new TimeoutException(
              "no answer in "
                  + properties.timeout().toMillis()
                  + " ms; check that the brokers are up, and the stage's URL and 'security.protocol'"));
    } catch (ExecutionException | KafkaException e) {
      disconnect();
      throw properties.explain(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw properties.explain(e);
    }
  }

  private synchronized Admin connected() {
    if (closed) {
      throw new FirnException(ErrorCode.SHUTTING_DOWN, "The pipe is stopping");
    }
    if (admin == null) {
      admin = Admin.create(properties.forAdmin());
    }
    return admin;
  }

  private synchronized void disconnect() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }

  /** Also fails the questions that are waiting. */
  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }
}
