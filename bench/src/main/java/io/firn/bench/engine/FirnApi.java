package io.firn.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.firn.bench.data.FileFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Firn's HTTP interface, used as any outside program would. */
public record FirnApi(String url) {
  private static final int BUFFER_BYTES = 256 << 10;

  /** The first row as text; empty if there is none, or no such table. */
  public List<String> firstRow(String sql) throws IOException {
    return rows(sql).path(0).valueStream().map(JsonNode::asText).toList();
  }

  /** The one value of a query, where no table, no row and NULL are 0. */
  public long number(String sql) throws IOException {
    return rows(sql).path(0).path(0).asLong();
  }

  /** An array of arrays; empty if there is no such table. */
  public JsonNode rows(String sql) throws IOException {
    return query(sql).path("rows");
  }

  /** The whole reply. */
  public JsonNode query(String sql) throws IOException {
    byte[] body = sql.getBytes(UTF_8);
    JsonNode reply =
        post(
            "/v1/query",
            "text/plain",
            new ByteArrayInputStream(body),
            body.length,
            Worker.QUERY_LIMIT);
    if (!reply.at("/error/code").asText().equals("UNKNOWN_TABLE")) {
      check(reply);
    }
    return reply;
  }

  public void postRows(String table, Path file, Duration limit) throws IOException {
    postRows(table, file, FileFormat.of(file).mediaType(), limit);
  }

  public void postRows(String table, Path file, String type, Duration limit) throws IOException {
    try (InputStream body = Files.newInputStream(file)) {
      check(post("/v1/tables/" + table + "/rows", type, body, Files.size(file), limit));
    }
  }

  /** The body of the reply, which must be a success. */
  public byte[] call(String method, String path, String accept, byte[] body) throws IOException {
    HttpURLConnection connection = open(path, accept, Worker.QUERY_LIMIT);
    connection.setRequestMethod(method);
    if (body.length > 0) {
      send(connection, new ByteArrayInputStream(body), body.length);
    }
    try (InputStream reply = reply(connection)) {
      byte[] bytes = reply.readAllBytes();
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException(path + " answered " + new String(bytes, UTF_8));
      }
      return bytes;
    }
  }

  /** The same, for a reply in JSON. */
  public JsonNode call(String method, String path, byte[] body) throws IOException {
    return Worker.JSON.readTree(call(method, path, "application/json", body));
  }

  private static void check(JsonNode reply) throws IOException {
    if (reply.has("error")) {
      throw new IOException(reply.at("/error/message").asText());
    }
  }

  private JsonNode post(String path, String type, InputStream body, long length, Duration limit)
      throws IOException {
    HttpURLConnection connection = open(path, "application/json", limit);
    connection.setRequestProperty("Content-Type", type);
    send(connection, body, length);
    try (InputStream reply = reply(connection)) {
      return Worker.JSON.readTree(reply);
    }
  }

  private HttpURLConnection open(String path, String accept, Duration limit) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(url + path).toURL().openConnection();
    connection.setRequestProperty("Accept", accept);
    connection.setReadTimeout(Math.toIntExact(limit.toMillis()));
    return connection;
  }

  private static void send(HttpURLConnection connection, InputStream body, long length)
      throws IOException {
    connection.setDoOutput(true);
    if (length > BUFFER_BYTES) {
      // Not for a short body: in this mode a kept connection is first probed for a millisecond.
      connection.setFixedLengthStreamingMode(length);
    }
    try (OutputStream output = connection.getOutputStream()) {
      byte[] buffer = new byte[(int) Math.min(length + 1, BUFFER_BYTES)];
      for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
        output.write(buffer, 0, count);
      }
    }
  }

  private static InputStream reply(HttpURLConnection connection) throws IOException {
    return connection.getResponseCode() == HttpURLConnection.HTTP_OK
        ? connection.getInputStream()
        : connection.getErrorStream();
  }
}
