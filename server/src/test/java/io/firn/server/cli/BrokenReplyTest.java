package io.firn.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that a healthy server does not send. */
class BrokenReplyTest {
  private static final String START = "{\"columns\":[{\"name\":\"n\"}],\"rows\":[[1]";

  private HttpServer server;
  private String url;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "json"})
  void aCutConnectionFails(String format) {
    reply(200, START, true);

    Run run = Run.of("sql", "--url", url, "--format", format, "SELECT 1");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains("1");
    assertThat(run.err()).contains("before the reply was complete").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "json"})
  void anErrorAfterTheFirstRowsFails(String format) {
    reply(200, START + "],\"error\":{\"code\":\"QUERY_TIMEOUT\",\"message\":\"Too slow\"}}", false);

    Run run = Run.of("sql", "--url", url, "--format", format, "SELECT 1");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).isEqualTo("firn: QUERY_TIMEOUT: Too slow\n");
  }

  @ParameterizedTest
  @CsvSource({
    "200, <html>, not from Firn",
    "502, <html>, answered HTTP 502",
    "302, '', answered HTTP 302"
  })
  void anotherKindOfServerIsNamed(int status, String body, String expected) {
    reply(status, body, false);

    Run run = Run.of("sql", "--url", url, "SELECT 1");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains(expected).hasLineCount(1);
  }

  @Test
  void noServerGetsOneLine(@TempDir Path folder) throws IOException {
    String file = Files.writeString(folder.resolve("a.json"), "{}").toString();
    server.stop(0);

    for (Run run :
        List.of(
            Run.of("sql", "--url", url, "SELECT 1"),
            Run.of("load", "--url", url, "t", file, file))) {
      assertThat(run.exit()).isEqualTo(1);
      assertThat(run.err()).startsWith("firn: No server answers at " + url).hasLineCount(1);
    }
  }

  private void reply(int status, String body, boolean cut) {
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.getResponseBody().flush();
          if (cut) {
            throw new IOException("makes the server drop the connection");
          }
          exchange.close();
        });
  }
}
