package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Utf8;
import io.firn.core.MessageMetadata;
import io.firn.ingest.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Turns Kafka's records into those of the loader. The value is not copied. */
final class Messages {
  /** The heap that a message takes beside its texts. */
  private static final int OVERHEAD_BYTES = 128;

  private Messages() {}

  static Message of(ConsumerRecord<byte[], ByteBuffer> record) {
    return new Message(
        record.value(),
        new MessageMetadata(
            record.topic(),
            record.partition(),
            record.offset(),
            record.timestamp(),
            record.timestampType() == TimestampType.LOG_APPEND_TIME,
            record.key() == null ? null : json(record.key()),
            json(record.headers())));
  }

  static long bytes(Message message) {
    ByteBuffer value = message.value();
    return OVERHEAD_BYTES
        + (value == null ? 0L : value.remaining())
        + length(message.metadata().key())
        + length(message.metadata().headers());
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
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
                quoted(name)
                    + ":"
                    + (values.size() == 1 ? values.get(0) : "[" + String.join(",", values) + "]")));
    return object.toString();
  }

  private static String json(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "null";
    }
    return Utf8.isWellFormed(bytes)
        ? quoted(new String(bytes, UTF_8))
        : "{\"base64\":\"" + Base64.getEncoder().encodeToString(bytes) + "\"}";
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder(text.length() + 2).append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    return json.append('"').toString();
  }
}
