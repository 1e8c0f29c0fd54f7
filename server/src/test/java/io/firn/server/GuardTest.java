package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GuardTest extends SharedServerTest {
  @ParameterizedTest(name = "Host {0}, Origin {1}")
  @CsvSource({
    "127.0.0.1:8484, , 200",
    "LOCALHOST, , 200",
    "[::1]:8484, , 200",
    "localhost:8484, http://localhost:8484, 200",
    "example.test, , 403",
    "127.0.0.1.example.test:8484, , 403",
    "localhost.example.test, , 403",
    "localhost@example.test, , 403",
    "0.0.0.0:8484, , 403",
    "'', , 403",
    "example.test:8484, http://example.test:8484, 403",
    "localhost:8484, http://example.test, 403",
    "localhost:8484, http://localhost:3000, 403",
    "localhost:8484, null, 403"
  })
  void onlyLoopbackHostsAndTheServersOwnOriginPass(String host, String origin, int status)
      throws IOException {
    String table = "t" + UUID.randomUUID().toString().replace("-", "");
    String headers = "Host: " + host + (origin == null ? "" : "\r\nOrigin: " + origin);
    try (Wire wire = api.connect()) {
      wire.send(
          "POST /v1/tables/%s/rows HTTP/1.1\r\n%s\r\nContent-Length: 2\r\n\r\n{}"
              .formatted(table, headers));
      assertThat(wire.reply())
          .startsWith("HTTP/1.1 " + status)
          .contains("X-Content-Type-Options: nosniff");
    }
    assertThat(api.rows("SHOW TABLES").contains(table)).isEqualTo(status == 200);
  }

  static Stream<Arguments> oddRequests() {
    String host = " HTTP/1.1\r\nHost: localhost";
    return Stream.of(
        arguments("GET /health HTTP/1.1", "400", "BAD_REQUEST"),
        arguments("GET /%zz" + host, "400", "BAD_REQUEST"),
        arguments("POST /v1/tables/t/rows?a=%zz" + host, "400", "BAD_REQUEST"),
        arguments("GET /" + "a".repeat(40_000) + host, "400", "BAD_REQUEST"),
        arguments("POST /v1/query" + host + "\r\nContent-Length: many", "400", "BAD_REQUEST"),
        arguments("POST /v1/query" + host + "\r\nContent-Encoding: gzip", "415", "UNSUPPORTED"),
        arguments("POST /v1/tables/t/rows" + host + "\r\nIdempotency-Key:", "400", "is empty"),
        arguments(
            "POST /v1/tables/t/rows" + host + "\r\nContent-Type: multipart/form-data",
            "415",
            "--data-binary"),
        arguments("OPTIONS *" + host, "404", "NOT_FOUND"),
        arguments("DELETE /health" + host, "405", "allow: GET, HEAD"),
        arguments("GET /" + host, "200", "/v1/query"));
  }

  @ParameterizedTest(name = "{index}: {1} {2}")
  @MethodSource("oddRequests")
  void anOddRequestGetsAClearAnswer(String head, String status, String content) throws IOException {
    try (Wire wire = api.connect()) {
      assertThat(wire.send(head + "\r\n\r\n").reply())
          .containsSubsequence(" " + status + " ", content)
          .contains("nosniff");
    }
  }

  @Test
  void sqlCannotReadOrWriteFiles() throws IOException {
    Path secret =
        Files.writeString(
            Files.createDirectories(settings.store()).resolve("secret.csv"), "hidden");
    Path copy = settings.store().resolve("copy.csv");
    for (String sql :
        List.of(
            "SELECT * FROM read_csv('" + secret + "')",
            "SELECT * FROM \"" + secret + "\"",
            "COPY (SELECT 1) TO '" + copy + "'",
            "SET threads = 1")) {
      assertThat(api.query(sql).statusCode()).as(sql).isBetween(400, 499);
    }
    assertThat(copy).doesNotExist();
  }
}
