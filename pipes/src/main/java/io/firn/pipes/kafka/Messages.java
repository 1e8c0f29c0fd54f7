package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.firn.core.JsonTokens;
import io.firn.core.MessageMetadata;
import io.firn.ingest.Message;
import io.firn.typeinfer.typed.Decoded;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A batch of Kafka's records, as the loader takes them. They are packed into blocks that are used
 * again, so that the fetched buffers and their objects are garbage before a collection could copy
 * them.
 */
@SuppressWarnings("ByteBufferBackingArray") // each buffer wraps a whole array
final class Messages implements Iterable<Message> {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int FIRST_BLOCK_BYTES = 4 << 10;

  /** The number of the run, the offset, the time, and the lengths of key, headers and value. */
  private static final int ENTRY_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;

  private static final int RUN_BYTES = 64;
  private static final int ABSENT = -1;

  /** No more than were once in flight, and the collector takes them when it needs the room. */
  private static final Deque<SoftReference<byte[]>> SPARE = new ConcurrentLinkedDeque<>();

  /** What records that follow each other mostly share. */
  private record Run(String topic, int partition, boolean appendTime, @Nullable Decoded decoded) {}

  private final List<ByteBuffer> blocks = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long bytes;
  private long valueBytes;

  void append(ConsumerRecord<byte[], ByteBuffer> record, WireFormat wireFormat) {
    byte[] given = record.key();
    byte[] key = given == null ? null : utf8(wireFormat.key(given).orElseGet(() -> json(given)));
    byte[] headers = utf8(json(record.headers()));
    WireFormat.Value unframed = record.value() == null ? null : wireFormat.value(record.value());
    ByteBuffer value = unframed == null ? null : unframed.bytes();
    int length = value == null ? 0 : value.remaining();
    makeRoom(ENTRY_BYTES + length + lengthOf(key) + lengthOf(headers));
    block.putInt(runOf(record, unframed == null ? null : unframed.decoded()));
    block.putLong(record.offset()).putLong(record.timestamp());
    putText(key);
    putText(headers);
    block.putInt(value == null ? ABSENT : length);
    if (value != null) {
      block.put(value.array(), value.arrayOffset() + value.position(), length);
      valueBytes += length;
    }
  }

  private int runOf(ConsumerRecord<?, ?> record, @Nullable Decoded decoded) {
    boolean appendTime = record.timestampType() == TimestampType.LOG_APPEND_TIME;
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last == null
        || last.partition() != record.partition()
        || last.appendTime() != appendTime
        || !last.topic().equals(record.topic())
        || !Objects.equals(last.decoded(), decoded)) {
      runs.add(new Run(record.topic(), record.partition(), appendTime, decoded));
      bytes += RUN_BYTES;
    }
    return runs.size() - 1;
  }

  /** The first blocks double, since most batches of a quiet topic are small. */
  private void makeRoom(int needed) {
    if (block.remaining() < needed) {
      bytes += block.remaining();
      int size = Math.max(needed, (int) Math.min(BLOCK_BYTES, FIRST_BLOCK_BYTES + 2 * bytes));
      SoftReference<byte[]> spare = size == BLOCK_BYTES ? SPARE.poll() : null;
      byte[] array = spare == null ? null : spare.get();
      block =
          ByteBuffer.wrap(array == null ? new byte[size] : array).order(ByteOrder.nativeOrder());
      blocks.add(block);
    }
    bytes += needed;
  }

  private void putText(byte @Nullable [] text) {
    block.putInt(text == null ? ABSENT : text.length);
    if (text != null) {
      block.put(text);
    }
  }

  /** For when nothing will read the messages again. */
  void release() {
    for (ByteBuffer used : blocks) {
      if (used.capacity() == BLOCK_BYTES) {
        SPARE.push(new SoftReference<>(used.array()));
      }
    }
    blocks.clear();
  }

  @Override
  public Iterator<Message> iterator() {
    Iterator<ByteBuffer> unread = blocks.iterator();
    return new Iterator<>() {
      private ByteBuffer entries = ByteBuffer.allocate(0);

      @Override
      public boolean hasNext() {
        return entries.hasRemaining() || unread.hasNext();
      }

      @Override
      public Message next() {
        if (!entries.hasRemaining()) {
          entries = unread.next().duplicate().flip().order(ByteOrder.nativeOrder());
        }
        Run run = runs.get(entries.getInt());
        MessageMetadata metadata =
            new MessageMetadata(
                run.topic(),
                run.partition(),
                entries.getLong(),
                entries.getLong(),
                run.appendTime(),
                text(),
                text());
        return new Message(slice(), metadata, run.decoded());
      }

      private @Nullable String text() {
        ByteBuffer text = slice();
        return text == null
            ? null
            : new String(text.array(), text.position(), text.remaining(), UTF_8);
      }

      private @Nullable ByteBuffer slice() {
        int length = entries.getInt();
        if (length == ABSENT) {
          return null;
        }
        int start = entries.position();
        entries.position(start + length);
        return ByteBuffer.wrap(entries.array(), start, length);
      }
    };
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  long valueBytes() {
    return valueBytes;
  }

  /** About the heap that the batch holds. */
  long bytes() {
    return bytes;
  }

  private static byte @Nullable [] utf8(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  private static int lengthOf(byte @Nullable [] text) {
    return text == null ? 0 : text.length;
  }

  private static @Nullable String json(Headers headers) {
    Header[] all = headers.toArray();
    if (all.length == 0) {
      return null;
    }
    Map<String, List<String>> byName = new LinkedHashMap<>();
    for (Header header : all) {
      byName.computeIfAbsent(header.key(), name -> new ArrayList<>(1)).add(json(header.value()));
    }
    StringJoiner object = new StringJoiner(",", "{", "}");
    byName.forEach(
        (name, values) ->
            object.add(
                JsonTokens.quote(name)
                    + ":"
                    + (values.size() == 1 ? values.get(0) : "[" + String.join(",", values) + "]")));
    return object.toString();
  }

  private static String json(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "null";
    }
    return Utf8.isWellFormed(bytes)
        ? JsonTokens.quote(new String(bytes, UTF_8))
        : "{\"base64\":\"" + Base64.getEncoder().encodeToString(bytes) + "\"}";
  }
}
