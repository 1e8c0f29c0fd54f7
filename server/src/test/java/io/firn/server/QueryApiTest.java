package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.SocketException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryApiTest extends SharedServerTest {
  private static final int NUMBERS = 200_000;

  @BeforeAll
  static void loadNumbers() {
    api.load("numbers", Api.records(0, NUMBERS));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1 + 2, '%41&b=c é' | [[3,"%41&b=c é"]]
          {"sql": "SELECT 1", "params": null} | [[1]]
          {"params": [true, null, "a'b"], "sql": "SELECT ?, ?, ?"} | [[true,null,"a'b"]]
          {"sql": "SELECT ?, ?", "params": [9223372036854775808, 0.12345678901234567891]} | [[9223372036854775808,0.12345678901234567891]]
          {"sql": "SELECT ?, ?", "params": [{"é": [0.12345678901234567891]}, []]} | [[{"é":[0.12345678901234567891]},[]]]
          """)
  void takesBareSqlOrJsonWhateverTheContentType(String body, String rows) {
    HttpResponse<String> reply =
        api.query(body, "Content-Type", "application/x-www-form-urlencoded");
    assertThat(Api.json(reply).get("rows")).as(reply.body()).hasToString(rows);
    assertThat(reply.headers().firstValueAsLong("Content-Length")).isPresent();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ` ` | 400 BAD_REQUEST | empty
          {"sql": "SELECT 1" | 400 BAD_REQUEST | line 1
          {"query": "SELECT 1"} | 400 BAD_REQUEST | "query"
          {"sql": ["SELECT 1"]} | 400 BAD_REQUEST | "sql" string
          {"sql": "SELECT 1", "sql": "SELECT 2"} | 400 BAD_REQUEST | Duplicate
          {"sql": "SELECT 1", "params": 1} | 400 BAD_REQUEST | array
          {"sql": "SELECT 1"} {} | 400 BAD_REQUEST | closing brace
          {"sql": "SELECT ?", "params": [1e99999999999]} | 400 BAD_REQUEST | out of range
          {"sql": "SELECT ?", "params": ["\\ud800"]} | 400 BAD_REQUEST | surrogate
          SELECT FROM WHERE | 400 SYNTAX_ERROR | line 1
          SELECT * FROM nowhere | 404 UNKNOWN_TABLE | nowhere
          SELECT text::int FROM numbers | 400 CONVERSION_FAILED | xxx
          """)
  void aFailureHasAStatusAndNamesItsCause(String body, String failure, String cause) {
    HttpResponse<String> reply = api.query(body);
    assertThat(Api.failure(reply)).isEqualTo(failure);
    assertThat(Api.json(reply).at("/error/message").asText()).contains(cause);
  }

  @Test
  void sqlInAnotherEncodingIsRefused() {
    byte[] latin = {'S', 'E', 'L', 'E', 'C', 'T', '\'', (byte) 0xE9, '\''};
    assertThat(api.send("POST", "/v1/query", BodyPublishers.ofByteArray(latin)).body())
        .contains("not UTF-8");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          */* | application/json | "rows":[[7]]
          text/html, image/gif, *; q=.2, */*; q=.2 | application/json | "rows":[[7]]
          TEXT/CSV; charset=utf-8 | text/csv; charset=utf-8 | 7
          text/* | text/csv; charset=utf-8 | 7
          text/csv;q=0.5, application/x-ndjson | application/x-ndjson | {"n":7}
          */*, text/csv | text/csv; charset=utf-8 | 7
          application/vnd.apache.arrow.stream | application/vnd.apache.arrow.stream | firn.type
          application/xml, text/csv;q=0 | application/json | NOT_ACCEPTABLE
          """)
  void acceptChoosesTheFormat(String accept, String contentType, String content) {
    HttpResponse<String> reply = api.query("SELECT 7 AS n", "Accept", accept);
    assertThat(reply.headers().firstValue("Content-Type")).hasValue(contentType);
    assertThat(reply.body()).contains(content);
  }

  @Test
  void aLongResultIsStreamedWhole() {
    HttpResponse<String> reply =
        api.query("SELECT id, text FROM numbers ORDER BY id", "Accept", "application/x-ndjson");
    assertThat(reply.headers().firstValue("Transfer-Encoding")).hasValue("chunked");
    assertThat(reply.body().equals(Api.records(0, NUMBERS))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.1", "1.0"})
  void aFailureInMidStreamResetsTheConnection(String version) throws IOException {
    String sql =
        "SELECT text, text, text, (CASE WHEN id = %d THEN 'x' ELSE '1' END)::int FROM numbers"
            .formatted(NUMBERS - 1);
    try (Wire wire = api.connect()) {
      wire.send(
          "POST /v1/query HTTP/%s\r\nHost: localhost\r\nAccept: text/csv\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(version, sql.length(), sql));
      assertThat(wire.reply()).contains("200 OK");
      assertThatThrownBy(wire::drain).isInstanceOf(SocketException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(a.id * b.id % 7) FROM numbers a, numbers b",
        "SELECT a.text FROM numbers a, numbers b"
      })
  void disconnectingCancelsTheQuery(String sql) throws IOException {
    String state = "SELECT status, error_code FROM system.queries WHERE query_text = '" + sql + "'";
    try (Wire wire = api.connect()) {
      wire.query(sql);
      await().untilAsserted(() -> assertThat(api.rows(state)).contains("RUNNING"));
    }
    await().untilAsserted(() -> assertThat(api.rows(state)).contains("QUERY_CANCELLED"));
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws IOException {
    try (Wire wire = api.connect()) {
      wire.query("SELECT 1").query("nonsense").post("/nowhere", "Content-Length: 1").send("x");
      wire.query("SELECT 2");
      assertThat(wire.reply()).contains("[[1]]");
      assertThat(wire.reply()).contains("SYNTAX_ERROR");
      assertThat(wire.reply()).contains("NOT_FOUND");
      assertThat(wire.reply()).contains("[[2]]");
    }
  }
}
