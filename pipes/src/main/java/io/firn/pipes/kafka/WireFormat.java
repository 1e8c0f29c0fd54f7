package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.firn.config.Settings;
import io.firn.core.FirnException;
import io.firn.core.Format;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.avro.AvroSchema;
import io.firn.typeinfer.format.JsonOutput;
import io.firn.typeinfer.json.NormalJson;
import io.firn.typeinfer.json.SliceParser;
import io.firn.typeinfer.typed.Decoded;
import io.firn.typeinfer.typed.RowWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decodes keys and values in Confluent's framing: a zero byte, a schema id of four bytes, and the
 * data. It throws if the registry cannot answer. For one thread.
 */
final class WireFormat {
  /** The bytes for the loader, and what they are unless it is to scan them by their TYPE. */
  record Value(ByteBuffer bytes, @Nullable Decoded decoded) {}

  private static final int HEADER_BYTES = 5;
  private static final Decoded NO_REGISTRY =
      new Decoded.Fault(
          "The value looks like Avro in Confluent's wire format; set '"
              + RegistryAddress.URL
              + "' under the stage's PROPERTIES");
  private static final Decoded NOT_FRAMED =
      new Decoded.Fault(
          "The value is not in Confluent's wire format, which starts with a zero byte and a schema id");

  private final @Nullable SchemaRegistry registry;
  private final Settings.Limits limits;
  private final boolean avroKeys;
  private final boolean onlyAvro;
  private final boolean mayBeFramed;
  private final RowWriter row;
  private final SliceParser parser;

  WireFormat(
      Optional<SchemaRegistry> registry,
      LoadOptions options,
      boolean avroKeys,
      Settings.Limits limits) {
    Format type = options.format().orElse(Format.JSON);
    this.registry = registry.orElse(null);
    this.limits = limits;
    this.avroKeys = avroKeys;
    this.onlyAvro = type == Format.AVRO;
    this.mayBeFramed = onlyAvro || type == Format.JSON;
    this.row = new RowWriter(options, limits);
    this.parser = new SliceParser(limits.nesting());
  }

  private static boolean isFramed(ByteBuffer bytes) {
    return bytes.remaining() >= HEADER_BYTES && bytes.get(bytes.position()) == 0;
  }

  /** Its bytes last until the next value or key is decoded. */
  Value value(ByteBuffer bytes) {
    if (mayBeFramed && isFramed(bytes)) {
      return decode(bytes);
    }
    return new Value(bytes, onlyAvro ? NOT_FRAMED : null);
  }

  /** A key as JSON, if keys are Avro and this one can be decoded. */
  Optional<String> key(byte[] key) {
    if (!avroKeys || !isFramed(ByteBuffer.wrap(key))) {
      return Optional.empty();
    }
    Value value = decode(ByteBuffer.wrap(key));
    if (!(value.decoded instanceof Decoded.Row)) {
      return Optional.empty();
    }
    try {
      JsonOutput json = row.json();
      return Optional.of(
          UTF_8.decode(NormalJson.of(parser, json.bytes(), 0, json.length()).text()).toString());
    } catch (IOException pastLimits) {
      return Optional.empty();
    }
  }

  private Value decode(ByteBuffer bytes) {
    if (registry == null) {
      return new Value(bytes, NO_REGISTRY);
    }
    int id = bytes.getInt(bytes.position() + 1);
    ByteBuffer data = bytes.duplicate().position(bytes.position() + HEADER_BYTES);
    SchemaRegistry.Entry entry = registry.find(id);
    if (entry instanceof SchemaRegistry.Unusable unusable) {
      return new Value(bytes, new Decoded.Fault(unusable.problem()));
    }
    if (!(entry instanceof SchemaRegistry.Avro avro)) {
      return new Value(data, null);
    }
    try {
      return new Value(json(avro.schema(), data), new Decoded.Row(avro.schema().conversion()));
    } catch (IOException | FirnException e) {
      String problem = "The value cannot be read with Avro schema " + id + ": " + e.getMessage();
      return new Value(bytes, new Decoded.Fault(problem));
    }
  }

  private ByteBuffer json(AvroSchema schema, ByteBuffer data) throws IOException {
    JsonOutput json = row.json();
    json.truncate(0);
    schema.decode(data, row, limits);
    if (!Utf8.isWellFormed(json.bytes(), 0, json.length())) {
      throw new IOException("a string is not valid UTF-8");
    }
    return ByteBuffer.wrap(json.bytes(), 0, json.length());
  }
}
