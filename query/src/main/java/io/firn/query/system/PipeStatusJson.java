package io.firn.query.system;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.firn.catalog.Offsets;
import io.firn.query.load.PipeStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** A pipe's status as JSON, under Snowflake's keys. What is unknown is left out. */
final class PipeStatusJson {
  private static final JsonFactory JSON = new JsonFactory();

  private PipeStatusJson() {}

  static String of(PipeStatus status) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("executionState", status.state().name());
      json.writeNumberField("pendingFileCount", status.pendingFiles());
      optional(json, "lastIngestedTimestamp", status.lastIngestedAt());
      optional(json, "lastIngestedFilePath", status.lastIngestedPath());
      optional(json, "error", status.error());
      if (!status.partitions().isEmpty()) {
        partitions(json, status);
      }
      if (!status.partitions().isEmpty() || !status.gaps().isEmpty()) {
        gaps(json, status.gaps());
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  static long lag(PipeStatus status) {
    return status.partitions().stream().mapToLong(PipeStatus.PartitionLag::lag).sum();
  }

  private static void partitions(JsonGenerator json, PipeStatus status) throws IOException {
    json.writeNumberField("lag", lag(status));
    json.writeArrayFieldStart("partitions");
    for (PipeStatus.PartitionLag partition : status.partitions()) {
      start(json, partition.partition());
      json.writeNumberField("nextOffset", partition.nextOffset());
      json.writeNumberField("lag", partition.lag());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void gaps(JsonGenerator json, List<Offsets.Gap> gaps) throws IOException {
    json.writeArrayFieldStart("gaps");
    for (Offsets.Gap gap : gaps) {
      start(json, gap.partition());
      json.writeNumberField("from", gap.from());
      json.writeNumberField("to", gap.to());
      json.writeStringField("reason", gap.reason());
      json.writeStringField("noticedAt", gap.noticedAt().toString());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void start(JsonGenerator json, Offsets.TopicPartition partition)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("topic", partition.topic());
    json.writeNumberField("partition", partition.partition());
  }

  private static void optional(JsonGenerator json, String key, Optional<?> value)
      throws IOException {
    if (value.isPresent()) {
      json.writeStringField(key, value.get().toString());
    }
  }
}
