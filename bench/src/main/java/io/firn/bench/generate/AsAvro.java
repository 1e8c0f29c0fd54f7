package io.firn.bench.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.firn.bench.stream.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Writes the records of {@link Generator#TRIPS} again as Avro. */
public final class AsAvro {
  public static final String SCHEMA =
      """
      {"type": "record", "name": "Trip", "fields": [
        {"name": "id", "type": "string"},
        {"name": "started_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "rider", "type": "long"},
        {"name": "zone", "type": "string"},
        {"name": "payment", "type": "string"},
        {"name": "meters", "type": "long"},
        {"name": "fare", "type": "double"},
        {"name": "shared", "type": "boolean"}]}""";

  private static final Schema PARSED = new Schema.Parser().parse(SCHEMA);
  private static final GenericDatumWriter<GenericRecord> WRITER = new GenericDatumWriter<>(PARSED);
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The magic byte, and the id of the schema in a registry. */
  private static final byte[] FRAME = {0, 0, 0, 0, 1};

  private AsAvro() {}

  /** A container file with no codec. */
  public static void write(Path ndjson, long records, Path file) throws IOException {
    try (Lines lines = new Lines(ndjson);
        DataFileWriter<GenericRecord> output =
            new DataFileWriter<>(WRITER).create(PARSED, file.toFile())) {
      for (long record = 0; record < records; record++) {
        output.append(trip(lines.next()));
      }
    }
  }

  /** A Kafka value in Confluent's wire format. */
  public static byte[] message(byte[] json) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.writeBytes(FRAME);
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(message, null);
    WRITER.write(trip(json), encoder);
    return message.toByteArray();
  }

  private static GenericRecord trip(byte[] json) throws IOException {
    JsonNode values = JSON.readTree(json);
    GenericRecord trip = new GenericData.Record(PARSED);
    for (Schema.Field field : PARSED.getFields()) {
      JsonNode value = values.required(field.name());
      trip.put(
          field.pos(),
          switch (field.schema().getType()) {
            case LONG ->
                value.isTextual() ? Instant.parse(value.asText()).toEpochMilli() : value.asLong();
            case DOUBLE -> value.asDouble();
            case BOOLEAN -> value.asBoolean();
            default -> value.asText();
          });
    }
    return trip;
  }
}
