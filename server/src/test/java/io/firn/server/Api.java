package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A client of the server on one loopback port. Headers are given as name, value, name, value. */
record Api(int port) {
  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  static Settings settings(Path data, Map<String, String> overrides) {
    Map<String, String> all = new HashMap<>(Map.of("http.port", "0"));
    all.putAll(overrides);
    return SettingsLoader.forData(data, all);
  }

  /** NDJSON with the ids {@code from} up to {@code to}, about 120 bytes each. */
  static String records(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> "{\"id\":" + id + ",\"text\":\"" + "x".repeat(100) + "\"}\n")
        .collect(Collectors.joining());
  }

  static JsonNode json(HttpResponse<String> reply) {
    try {
      return JSON.readTree(reply.body());
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + reply.body(), e);
    }
  }

  /** The status and error code, such as {@code 404 NOT_FOUND}. */
  static String failure(HttpResponse<String> reply) {
    assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/json");
    assertThat(json(reply).at("/error/message").asText()).as(reply.body()).isNotEmpty();
    return reply.statusCode() + " " + json(reply).at("/error/code").asText();
  }

  HttpRequest request(String method, String target, BodyPublisher body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
            .method(method, body);
    return (headers.length == 0 ? request : request.headers(headers)).build();
  }

  HttpResponse<String> send(String method, String target, BodyPublisher body, String... headers) {
    return CLIENT.sendAsync(request(method, target, body, headers), BodyHandlers.ofString()).join();
  }

  HttpResponse<String> send(String method, String target, String body, String... headers) {
    return send(method, target, BodyPublishers.ofString(body), headers);
  }

  HttpResponse<String> load(String table, String body, String... headers) {
    return send("POST", "/v1/tables/" + table + "/rows", body, headers);
  }

  HttpResponse<String> query(String body, String... headers) {
    return send("POST", "/v1/query", body, headers);
  }

  /** The rows of a query that must succeed, as JSON. */
  String rows(String body) {
    HttpResponse<String> reply = query(body);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return json(reply).get("rows").toString();
  }

  Wire connect() throws IOException {
    return new Wire(new Socket(InetAddress.getLoopbackAddress(), port));
  }
}
