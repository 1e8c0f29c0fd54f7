package io.firn.pipes.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One consumer, reading one topology. It ends at any failure or change; the next session starts
 * from the catalog, so nothing in memory needs mending.
 */
final class Session implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final Duration IDLE_POLL = Duration.ofMillis(500);
  private static final Duration BUSY_POLL = Duration.ofMillis(10);
  private static final Duration CLOSE_TIME = Duration.ofSeconds(1);
  private static final long MIRROR_INTERVAL = TimeUnit.SECONDS.toNanos(1);
  private static final long SLOW_COMMIT = TimeUnit.SECONDS.toNanos(10);

  /**
   * Fetching rests until this long before a commit, so that a stream comes in few, large fetches.
   */
  private static final long FETCH_LEAD = TimeUnit.MILLISECONDS.toNanos(5);

  private final PipeContext context;
  private final Topology topology;
  private final MetadataWatch metadata = new MetadataWatch();
  private final KafkaConsumer<byte[], ByteBuffer> consumer;
  private final long begunAt = System.nanoTime();
  private @Nullable Assignment assignment;
  private boolean isFirstAssignment = true;
  private boolean isMirrored;
  private long mirroredAt = System.nanoTime() - MIRROR_INTERVAL;
  private volatile boolean ending;

  /** A deserializer is the one place where a consumer tells of new metadata. */
  private static final class MetadataWatch extends ByteArrayDeserializer
      implements ClusterResourceListener {
    final AtomicBoolean changed = new AtomicBoolean();

    @Override
    public void onUpdate(ClusterResource cluster) {
      changed.set(true);
    }
  }

  Session(PipeContext context, Topology topology, String member) {
    this.context = context;
    this.topology = topology;
    this.consumer =
        new KafkaConsumer<>(
            context.properties().forConsumer(context.subscription().group(), member),
            metadata,
            new ByteBufferDeserializer());
  }

  /** Reads until the topics change, the offsets are moved, or {@link #end} is called. */
  void run() {
    consumer.subscribe(topology.topics().keySet(), this);
    try {
      while (!ending && !isOutdated()) {
        try {
          step();
        } catch (OffsetOutOfRangeException e) {
          if (confirmTopology()) {
            requireNonNull(assignment).recover(e);
          }
        }
      }
    } catch (WakeupException e) {
      ending = true;
    }
  }

  /** For any thread. */
  void end() {
    ending = true;
    consumer.wakeup();
  }

  private boolean isOutdated() {
    Assignment owned = assignment;
    return !context.health().topology().equals(Optional.of(topology))
        || (owned != null && context.health().survey().filter(owned::isContradictedBy).isPresent());
  }

  private void step() {
    Assignment owned = assignment;
    if (owned == null) {
      poll(IDLE_POLL);
      return;
    }
    isMirrored &= !owned.collect();
    mirror(owned);
    Batcher batcher = owned.batcher();
    if (batcher
        .oldest()
        .filter(write -> System.nanoTime() - write.begunAt() > SLOW_COMMIT)
        .isPresent()) {
      context
          .health()
          .failed(Health.Part.READER, "A commit is waiting for the table store or the catalog");
    }
    long timeLeft = batcher.timeLeft();
    if (batcher.isEmpty()) {
      pollAfresh(batcher);
    } else if (timeLeft <= 0 && batcher.hasRoom()) {
      // The consumer follows a recreated topic only after new metadata, and under the old offsets.
      if (!metadata.changed.getAndSet(false) || confirmTopology()) {
        owned.write();
      }
    } else if (batcher.isFull()) {
      if (!batcher.awaitOldest(IDLE_POLL)) {
        stayInGroup();
      }
    } else if (timeLeft > FETCH_LEAD && !batcher.hasBacklog()) {
      LockSupport.parkNanos(Math.min(timeLeft - FETCH_LEAD, IDLE_POLL.toNanos()));
      poll(Duration.ZERO);
    } else {
      poll(
          timeLeft > 0 && timeLeft < BUSY_POLL.toNanos()
              ? Duration.ofNanos(timeLeft).plusMillis(1)
              : BUSY_POLL);
    }
  }

  private void pollAfresh(Batcher batcher) {
    boolean isWriting = batcher.oldest().isPresent();
    poll(isWriting ? BUSY_POLL : IDLE_POLL);
    if (!isWriting
        && batcher.isEmpty()
        && context.health().survey().filter(this::showsNoLag).isPresent()) {
      context.health().recovered(Health.Part.READER);
    }
  }

  private boolean showsNoLag(Survey survey) {
    return survey.begunAt() - begunAt > 0
        && survey.lags().stream().allMatch(partition -> partition.lag() == 0);
  }

  private void poll(Duration timeout) {
    ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(timeout);
    if (assignment != null) {
      assignment.add(records);
    }
  }

  /** Takes part in rebalances, without reading more. */
  private void stayInGroup() {
    consumer.pause(requireNonNull(assignment).partitions());
    poll(Duration.ZERO);
    if (assignment != null) {
      consumer.resume(assignment.partitions());
    }
  }

  private boolean confirmTopology() {
    Topology now = context.cluster().topology();
    context.health().saw(now);
    if (!now.equals(topology)) {
      ending = true;
    }
    return !ending;
  }

  /** The group's offsets are only for Kafka's own tools, so a failure just means another try. */
  private void mirror(Assignment owned) {
    if (!isMirrored
        && System.nanoTime() - mirroredAt >= MIRROR_INTERVAL
        && !owned.committed().isEmpty()) {
      isMirrored = true;
      mirroredAt = System.nanoTime();
      consumer.commitAsync(
          groupOffsets(owned), (offsets, failure) -> isMirrored &= failure == null);
    }
  }

  private static Map<TopicPartition, OffsetAndMetadata> groupOffsets(Assignment owned) {
    return Map.copyOf(Maps.transformValues(owned.committed(), OffsetAndMetadata::new));
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    if (ending || (!partitions.stream().allMatch(topology::has) && !confirmTopology())) {
      consumer.pause(partitions);
      return;
    }
    assignment = new Assignment(context, topology, consumer, partitions);
    isMirrored = false;
    if (isFirstAssignment && partitions.size() < topology.partitions().size()) {
      // A member that returns is given what it had, without the partitions added since.
      consumer.enforceRebalance();
    }
    isFirstAssignment = false;
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    Assignment owned = assignment;
    assignment = null;
    if (owned != null) {
      owned.end();
    }
  }

  /** Waits for the writes in flight. A member that is to return keeps its place in the group. */
  void close(boolean leaveGroup) {
    Assignment owned = assignment;
    assignment = null;
    try {
      if (owned != null) {
        owned.end();
        if (leaveGroup) {
          owned.collect();
          consumer.commitAsync(groupOffsets(owned), (offsets, failure) -> {});
        }
      }
    } catch (RuntimeException e) {
      LOG.debug(
          "Pipe {} ended untidily: {}",
          context.offsets().pipe(),
          context.properties().explain(e).getMessage());
    } finally {
      consumer.close(
          CloseOptions.timeout(CLOSE_TIME)
              .withGroupMembershipOperation(
                  leaveGroup
                      ? GroupMembershipOperation.LEAVE_GROUP
                      : GroupMembershipOperation.REMAIN_IN_GROUP));
    }
  }
}
