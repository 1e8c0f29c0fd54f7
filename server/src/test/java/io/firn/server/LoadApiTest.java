package io.firn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadApiTest extends SharedServerTest {
  private static final int SHORT = 10;
  private static final int LONG = 50_000;

  private static String counts(String table) {
    return api.rows("SELECT count(*), count(DISTINCT id) FROM " + table);
  }

  @ParameterizedTest(name = "{0} records, chunked {1}, gzip {2}")
  @CsvSource({
    "10, false, false",
    "10, true, true",
    "50000, false, false",
    "50000, true, false",
    "50000, false, true"
  })
  void aBodyLoadsHoweverItIsSent(int count, boolean chunked, boolean gzip) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = gzip ? new GZIPOutputStream(bytes) : bytes) {
      out.write(Api.records(0, count).getBytes(UTF_8));
    }
    String table = "sent_" + count + chunked + gzip;
    HttpResponse<String> reply =
        api.send(
            "POST",
            "/v1/tables/" + table + "/rows",
            chunked
                ? BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes.toByteArray()))
                : BodyPublishers.ofByteArray(bytes.toByteArray()),
            "Content-Encoding",
            gzip ? "gzip" : "identity");
    assertThat(reply.body()).isEqualTo("{\"loaded\":%d,\"rejected\":0,\"errors\":[]}\n", count);
    assertThat(counts(table)).isEqualTo("[[%d,%d]]", count, count);
  }

  @Test
  void goodRecordsLoadBesideABadOne() {
    HttpResponse<String> reply = api.load("mixed", "{\"id\":1}\n{\"id\":}\n{\"id\":3}\n");
    assertThat(reply.statusCode()).isEqualTo(200);
    assertThat(reply.body())
        .startsWith("{\"loaded\":2,\"rejected\":1,\"errors\":[{\"line\":2,\"column\":")
        .contains("\"record\":\"{\\\"id\\\":}\"");
  }

  @Test
  void aBodyWithNoGoodRecordIsAFailureWithItsRejects() {
    HttpResponse<String> reply = api.load("bad", "{\"id\":}\n");
    assertThat(Api.failure(reply)).isEqualTo("400 MALFORMED_INPUT");
    assertThat(reply.body()).contains("\"loaded\":0,\"rejected\":1,\"errors\":[{\"line\":1");
  }

  @Test
  void aFailedFirstLoadLeavesItsRejectsAndNoColumnAndARefusedOneLeavesNothing() {
    api.send("POST", "/v1/tables/first_failed/rows?ON_ERROR=SKIP_FILE", "{\"id\":1}\noops\n");
    assertThat(api.rows("DESCRIBE first_failed")).isEqualTo("[]");
    assertThat(api.rows("SELECT record FROM system.rejects WHERE table_name = 'first_failed'"))
        .contains("oops");

    api.send("POST", "/v1/tables/first_refused/rows?colour=red", "{}");
    assertThat(api.query("DESCRIBE first_refused").body()).contains("UNKNOWN_TABLE");
  }

  @Test
  void theUrlGivesTheTableAndTheOptions() {
    api.send(
        "POST",
        "/v1/tables/web.a+b%20%C3%A9/rows?record_path=x;y",
        "{\"x;y\":[{\"id\":1},{\"id\":2}]}");
    assertThat(counts("web.\"a+b é\"")).isEqualTo("[[2,2]]");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "POST, /v1/tables/t/rows?colour=red, 400 INVALID_OPTION",
    "POST, /v1/tables/t/rows?force=true&FORCE=false, 400 INVALID_OPTION",
    "POST, /v1/tables/a.b.c.d/rows, 400 INVALID_NAME",
    "POST, /v1/tables/system.loads/rows, 400 INVALID_NAME",
    "PUT, /v1/tables/t/files, 400 BAD_REQUEST",
    "PUT, /v1/tables/t/files?url=é, 400 BAD_REQUEST",
    "POST, /v1/tables/%ff/rows, 400 BAD_REQUEST",
    "PUT, /v1/tables/t/rows, 405 METHOD_NOT_ALLOWED",
    "POST, /v1/tables/t, 404 NOT_FOUND"
  })
  void aRefusalReachesAClientThatIsStillSending(String method, String target, String failure)
      throws IOException {
    String body = Api.records(0, 3 * LONG);
    try (Wire wire = api.connect()) {
      wire.send(
          "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
              .formatted(method, target, body.length()));
      assertThat(wire.send(body).reply()).containsSubsequence(failure.split(" ", -1));
      assertThat(wire.query("SELECT 1").reply()).contains("[[1]]");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {SHORT, LONG})
  void aRepeatedKeyLoadsNothingTwice(int count) {
    String table = "keyed" + count;
    String first = api.load(table, Api.records(0, count), "Idempotency-Key", "k").body();
    assertThat(api.load(table, Api.records(0, count), "Idempotency-Key", "k").body())
        .isEqualTo(first);
    assertThat(Api.failure(api.load(table, Api.records(1, count), "Idempotency-Key", "k")))
        .isEqualTo("409 IDEMPOTENCY_CONFLICT");
    assertThat(counts(table)).isEqualTo("[[%d,%d]]", count, count);
  }

  @Test
  void aFileAnswers200WithItsStatus() {
    String target = "/v1/tables/filed/files?url=file:///a.json&name=a.json";
    List<String> statuses =
        Stream.of("{\"id\":1}\n{]\n", Api.records(0, LONG), Api.records(0, LONG))
            .map(body -> api.send("PUT", target, body))
            .map(reply -> reply.statusCode() + " " + Api.json(reply).path("status").asText())
            .toList();
    assertThat(statuses).containsExactly("200 LOAD_FAILED", "200 LOADED", "200 LOAD_SKIPPED");
    assertThat(api.rows("SELECT METADATA$FILENAME, count(*) FROM filed GROUP BY 1"))
        .isEqualTo("[[\"a.json\",%d]]", LONG);
  }

  @ParameterizedTest(name = "{0} records, {1}")
  @CsvSource({
    "10, length",
    "10, chunks",
    "10, badChunk",
    "50000, length",
    "50000, chunks",
    "50000, badChunk"
  })
  void aBodyCutBetweenRecordsLoadsNothing(int count, String framing) throws IOException {
    String table = "cut" + count + framing;
    String target = "/v1/tables/" + table + "/rows";
    String part = Api.records(0, count);
    try (Wire wire = api.connect()) {
      if (!framing.equals("length")) {
        wire.post(target, "Idempotency-Key: k", "Transfer-Encoding: chunked");
        wire.send(Integer.toHexString(part.length()) + "\r\n" + part + "\r\n");
      } else {
        wire.post(target, "Idempotency-Key: k", "Content-Length: " + 2 * part.length()).send(part);
      }
      if (framing.equals("badChunk")) {
        wire.send("oops\r\n");
      } else {
        wire.socket().shutdownOutput();
      }
      wire.drain();
    }
    // This waits for the first request with the key, and would conflict had that one loaded.
    assertThat(api.load(table, "{\"id\":-1}", "Idempotency-Key", "k").statusCode()).isEqualTo(200);
    assertThat(counts(table)).isEqualTo("[[1,1]]");
  }

  @Test
  void aWaitingClientIsAskedForItsBodyOnlyIfItIsWanted() throws IOException {
    try (Wire wire = api.connect()) {
      wire.post("/v1/tables/asked/rows", "Expect: 100-continue", "Content-Length: 8");
      assertThat(wire.reply()).startsWith("HTTP/1.1 100");
      assertThat(wire.send("{\"id\":1}").reply()).contains("\"loaded\":1");
      wire.post("/v1/tables/asked/rows", "Expect: 100-continue", "Content-Length: 99999999999");
      assertThat(wire.reply()).startsWith("HTTP/1.1 413").contains("limits.body_bytes");
      assertThat(wire.drain()).isZero();
    }
  }

  @Test
  void manyClientsAppendAtOnce() throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(32);
    List<Callable<Integer>> appends =
        IntStream.range(0, 640)
            .<Callable<Integer>>mapToObj(
                id -> () -> api.load("busy", Api.records(id, id + 1)).statusCode())
            .toList();
    for (Future<Integer> status : clients.invokeAll(appends)) {
      assertThat(status.get()).isEqualTo(200);
    }
    clients.shutdown();
    assertThat(counts("busy")).isEqualTo("[[640,640]]");
  }
}
