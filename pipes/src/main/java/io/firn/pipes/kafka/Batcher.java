package io.firn.pipes.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.firn.catalog.Offsets;
import io.firn.catalog.Progress.OffsetsAdvanced;
import io.firn.config.Settings;
import io.firn.ingest.LoadResult;
import io.firn.ingest.MessageWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Gathers records into batches, and decides when each is written: at once after a quiet time, every
 * commit interval in a steady stream, and when full under a backlog. For one thread.
 */
final class Batcher {
  /** A backlog that comes slowly is committed at least this often. */
  private static final long LONGEST_FILL = TimeUnit.SECONDS.toNanos(1);

  /**
   * Batches in flight when there is no backlog. With more, a slow commit would breed small ones.
   */
  private static final int STEADY_WRITES = 2;

  /** What a pipe may gather while other pipes hold all the memory. */
  private static final long LEAST_BATCH_BYTES = 1 << 20;

  /** A short first batch starts a thread while the next is being fetched. */
  private static final long FIRST_BATCH_BYTES = 8 << 20;

  /** A batch on its way, and the offsets that commit with it. */
  record Write(
      CompletableFuture<LoadResult> result,
      Map<TopicPartition, Long> next,
      boolean hasRecords,
      long begunAt) {}

  private final MessageWriter writer;
  private final WireFormat wireFormat;
  private final Settings.Ingest limits;
  private final long interval;
  private final AtomicLong heldByAll;
  private final Deque<Write> writes = new ArrayDeque<>();
  private final Set<TopicPartition> behind = new HashSet<>();
  private final Map<TopicPartition, Long> next = new HashMap<>();
  private final List<Offsets.Gap> gaps = new ArrayList<>();
  private Messages messages = new Messages();
  private boolean isFirst = true;
  private boolean wasBehind;
  private long openedAt;
  private long writtenAt;

  /** {@code heldByAll} counts the bytes that all pipes have in flight. */
  Batcher(MessageWriter writer, WireFormat wireFormat, Settings settings, AtomicLong heldByAll) {
    this.wireFormat = wireFormat;
    this.writer = writer;
    this.limits = settings.ingest();
    this.interval = settings.pipes().commitInterval().toNanos();
    this.heldByAll = heldByAll;
    this.writtenAt = System.nanoTime() - interval;
  }

  /** After a failure the batch is ahead of its offsets, and must not be written. */
  void add(ConsumerRecords<byte[], ByteBuffer> records) {
    for (TopicPartition partition : records.partitions()) {
      for (ConsumerRecord<byte[], ByteBuffer> record : records.records(partition)) {
        messages.append(record, wireFormat);
      }
    }
    // These also pass over transaction markers and aborted records.
    records.nextOffsets().forEach((partition, offset) -> advance(partition, offset.offset()));
  }

  void advance(TopicPartition partition, long offset) {
    if (next.isEmpty()) {
      openedAt = System.nanoTime();
    }
    next.put(partition, offset);
  }

  void report(Offsets.Gap gap) {
    gaps.add(gap);
  }

  void setBehind(TopicPartition partition, boolean isBehind) {
    if (isBehind) {
      behind.add(partition);
    } else {
      behind.remove(partition);
    }
  }

  boolean hasBacklog() {
    return !behind.isEmpty();
  }

  boolean isEmpty() {
    return next.isEmpty();
  }

  boolean isFull() {
    long bytes = messages.bytes();
    return bytes >= limits.rowGroupBytes() || (bytes >= LEAST_BATCH_BYTES && isMemoryShort());
  }

  private boolean isMemoryShort() {
    return heldByAll.get() >= limits.memoryBytes();
  }

  /** Nanoseconds until a batch that is not empty should be written; none or fewer if it is time. */
  long timeLeft() {
    long due = hasBacklog() ? openedAt + Math.max(interval, LONGEST_FILL) : writtenAt + interval;
    return isFull() || endsBacklog() || (isFirst && messages.bytes() >= FIRST_BATCH_BYTES)
        ? 0
        : due - System.nanoTime();
  }

  private boolean endsBacklog() {
    return wasBehind && !hasBacklog();
  }

  boolean hasRoom() {
    int most =
        endsBacklog()
            ? limits.threads() + 2
            : messages.bytes() >= LEAST_BATCH_BYTES * 4 || isFull()
                ? limits.threads() + 1
                : STEADY_WRITES;
    return writes.isEmpty() || (writes.size() < most && !isMemoryShort());
  }

  void write(BiFunction<Map<TopicPartition, Long>, List<Offsets.Gap>, OffsetsAdvanced> progress) {
    Messages batch = messages;
    long size = batch.bytes();
    CompletableFuture<LoadResult> result =
        writer.write(batch, batch.valueBytes(), progress.apply(next, List.copyOf(gaps)));
    heldByAll.addAndGet(size);
    writtenAt = System.nanoTime();
    writes.add(
        new Write(
            result.whenComplete(
                (loaded, failure) -> {
                  batch.release();
                  heldByAll.addAndGet(-size);
                }),
            Map.copyOf(next),
            !batch.isEmpty(),
            writtenAt));
    messages = new Messages();
    isFirst = false;
    wasBehind = hasBacklog();
    next.clear();
    gaps.clear();
    behind.clear();
  }

  Optional<Write> oldest() {
    return Optional.ofNullable(writes.peek());
  }

  /** Takes the oldest write if it has committed, and throws if it has failed. */
  Optional<Write> takeCommitted() {
    Optional<Write> done = oldest().filter(write -> write.result().isDone());
    done.ifPresent(write -> writes.remove().result().join());
    return done;
  }

  /** Whether the oldest write, if any, ended in the time, for good or ill. */
  @CanIgnoreReturnValue
  boolean awaitOldest(Duration time) {
    return writes.isEmpty() || ends(writes.element().result(), time);
  }

  boolean awaitAll(Duration time) {
    return ends(
        CompletableFuture.allOf(
            writes.stream().map(Write::result).toArray(CompletableFuture<?>[]::new)),
        time);
  }

  private static boolean ends(CompletableFuture<?> result, Duration time) {
    try {
      Uninterruptibles.getUninterruptibly(result, time);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }
}
