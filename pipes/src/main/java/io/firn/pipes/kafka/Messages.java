package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.firn.core.JsonTokens;
import io.firn.core.MessageMetadata;
import io.firn.ingest.Message;
import io.firn.typeinfer.typed.Decoded;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A batch of Kafka's records, as the loader takes them. Values stay in the fetched buffers, and the
 * rest is kept in arrays: objects for each small record would cost more to collect than to load.
 */
final class Messages extends AbstractList<Message> {
  private static final int NUMBERS = 6;
  private static final int TEXTS = 3;
  private static final int ENTRY_BYTES = 64;
  private static final int STRING_BYTES = 48;

  private byte[][] buffers = new byte[0][];
  private long[] numbers = new long[0];
  private @Nullable String[] texts = new String[0];
  private @Nullable Decoded[] decoded = new Decoded[0];
  private int size;
  private long bytes;
  private long valueBytes;

  private final int expected;

  /** Room for the {@code expected} number is made at the first, which saves growing to it. */
  Messages(int expected) {
    this.expected = expected;
  }

  void append(ConsumerRecord<byte[], ByteBuffer> record, WireFormat wireFormat) {
    if (size == buffers.length) {
      int capacity = Math.max(Math.max(256, expected), size * 2);
      buffers = Arrays.copyOf(buffers, capacity);
      decoded = Arrays.copyOf(decoded, capacity);
      numbers = Arrays.copyOf(numbers, capacity * NUMBERS);
      texts = Arrays.copyOf(texts, capacity * TEXTS);
    }
    int at = size * NUMBERS;
    numbers[at] = record.partition();
    numbers[at + 1] = record.offset();
    numbers[at + 2] = record.timestamp();
    numbers[at + 3] = record.timestampType() == TimestampType.LOG_APPEND_TIME ? 1 : 0;
    if (record.value() != null) {
      WireFormat.Value unframed = wireFormat.value(record.value());
      ByteBuffer value = unframed.bytes();
      decoded[size] = unframed.decoded();
      buffers[size] = value.array();
      numbers[at + 4] = (long) value.arrayOffset() + value.position();
      numbers[at + 5] = value.remaining();
    }
    byte[] keyBytes = record.key();
    String key = keyBytes == null ? null : wireFormat.key(keyBytes).orElseGet(() -> json(keyBytes));
    String headers = json(record.headers());
    texts[size * TEXTS] = record.topic();
    texts[size * TEXTS + 1] = key;
    texts[size * TEXTS + 2] = headers;
    bytes += ENTRY_BYTES + numbers[at + 5] + bytesOf(key) + bytesOf(headers);
    valueBytes += numbers[at + 5];
    size++;
  }

  @Override
  public Message get(int index) {
    byte[] buffer = buffers[Objects.checkIndex(index, size)];
    int at = index * NUMBERS;
    return new Message(
        buffer == null
            ? null
            : ByteBuffer.wrap(buffer, (int) numbers[at + 4], (int) numbers[at + 5]),
        new MessageMetadata(
            Objects.requireNonNull(texts[index * TEXTS]),
            (int) numbers[at],
            numbers[at + 1],
            numbers[at + 2],
            numbers[at + 3] == 1,
            texts[index * TEXTS + 1],
            texts[index * TEXTS + 2]),
        decoded[index]);
  }

  @Override
  public int size() {
    return size;
  }

  long valueBytes() {
    return valueBytes;
  }

  /** About the heap that the batch holds. */
  long bytes() {
    return bytes;
  }

  private static int bytesOf(@Nullable String text) {
    return text == null ? 0 : STRING_BYTES + text.length();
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
