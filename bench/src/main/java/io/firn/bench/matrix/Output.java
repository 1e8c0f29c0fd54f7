package io.firn.bench.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.firn.bench.engine.FirnApi;
import io.firn.bench.engine.FirnProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** A way to get the result of a query. */
public enum Output {
  JSON,
  NDJSON,
  CSV,
  ARROW,
  SQL_API,
  SQL_TABLE,
  SQL_CSV,
  SQL_JSON;

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** The header and the rule below it. */
  private static final int TABLE_FRAME_LINES = 2;

  /** A result that has arrived, and is not yet decoded. */
  public interface Received {
    long rows() throws IOException;
  }

  public boolean startsProcess() {
    return this == SQL_TABLE || this == SQL_CSV || this == SQL_JSON;
  }

  public Received fetch(FirnProcess firn, String sql) throws IOException, TimeoutException {
    return switch (this) {
      case JSON -> json(query(firn, sql, "application/json"), "rows");
      case NDJSON -> lines(query(firn, sql, "application/x-ndjson"), 0);
      case CSV -> csv(query(firn, sql, "text/csv"));
      case ARROW -> arrow(query(firn, sql, "application/vnd.apache.arrow.stream"));
      case SQL_API -> statement(firn.api(), sql);
      case SQL_TABLE -> lines(firn.sql("table", sql, LIMIT), TABLE_FRAME_LINES);
      case SQL_CSV -> csv(firn.sql("csv", sql, LIMIT));
      case SQL_JSON -> json(firn.sql("json", sql, LIMIT), "rows");
    };
  }

  private static byte[] query(FirnProcess firn, String sql, String accept) throws IOException {
    return firn.api().call("POST", "/v1/query", accept, sql.getBytes(UTF_8));
  }

  private static Received statement(FirnApi api, String sql) throws IOException {
    JsonNode first =
        MAPPER.readTree(
            api.call(
                "POST",
                "/api/v2/statements",
                "application/json",
                MAPPER.writeValueAsBytes(Map.of("statement", sql))));
    List<byte[]> packed = new ArrayList<>();
    for (int part = 1; part < first.at("/resultSetMetaData/partitionInfo").size(); part++) {
      packed.add(
          api.call(
              "GET",
              first.path("statementStatusUrl").asText() + "?partition=" + part,
              "application/json",
              new byte[0]));
    }
    return () -> {
      long rows = first.path("data").size();
      for (byte[] part : packed) {
        rows +=
            json(new GZIPInputStream(new ByteArrayInputStream(part)).readAllBytes(), "data").rows();
      }
      return rows;
    };
  }

  private static Received json(byte[] reply, String key) {
    return () -> {
      try (JsonParser parser = MAPPER.createParser(reply)) {
        parser.nextToken();
        while (parser.nextValue() != null && !key.equals(parser.currentName())) {
          parser.skipChildren();
        }
        long rows = 0;
        for (; parser.nextToken() == JsonToken.START_ARRAY; rows++) {
          parser.skipChildren();
        }
        return rows;
      }
    };
  }

  private static Received lines(byte[] reply, int others) {
    return () -> IntStream.range(0, reply.length).filter(at -> reply[at] == '\n').count() - others;
  }

  private static Received csv(byte[] reply) {
    return () -> {
      try (CSVParser parser =
          CSVParser.parse(new ByteArrayInputStream(reply), UTF_8, CSVFormat.RFC4180)) {
        return parser.stream().count() - 1;
      }
    };
  }

  private static Received arrow(byte[] reply) {
    return () -> {
      InputStream input = new ByteArrayInputStream(reply);
      ReadChannel channel = new ReadChannel(Channels.newChannel(input));
      long rows = 0;
      for (MessageMetadataResult next; (next = MessageSerializer.readMessage(channel)) != null; ) {
        if (next.headerType() == MessageHeader.RecordBatch) {
          rows += ((RecordBatch) next.getMessage().header(new RecordBatch())).length();
        }
        input.skipNBytes(next.getMessageBodyLength());
      }
      return rows;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
