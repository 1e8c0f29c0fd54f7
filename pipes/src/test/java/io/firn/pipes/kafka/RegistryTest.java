package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.expectAt;
import static io.firn.pipes.kafka.KafkaRig.expectError;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.firn.catalog.Definition;
import io.firn.core.Reject;
import io.firn.core.Secret;
import io.firn.ingest.Destination;
import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.testing.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values in other formats than JSON, from a real broker, with a small registry. */
class RegistryTest {
  private static final String MONEY =
      "{'type':'fixed','name':'Money','size':1,'logicalType':'decimal','precision':2,'scale':1}";
  private static final String ORDER =
      "{'type':'record','name':'Order','fields':[{'name':'n','type':'int'},{'name':'price','type':'Money'}]}";
  private static final Map<String, Map<String, Object>> REPLIES =
      Map.of(
          "/schemas/ids/1",
          Map.of(
              "schema",
              ORDER.replace('\'', '"'),
              "references",
              List.of(Map.of("name", "Money", "subject", "a/b", "version", 3))),
          "/subjects/a%2Fb/versions/3",
          Map.of("schema", MONEY.replace('\'', '"')),
          "/schemas/ids/2",
          Map.of("schema", "\"long\""),
          "/schemas/ids/3",
          Map.of("schema", "{}", "schemaType", "JSON"),
          "/schemas/ids/4",
          Map.of("schema", "message M {}", "schemaType", "PROTOBUF"));

  private final KafkaBroker broker = KafkaBroker.shared();
  private final String topic = broker.newTopic(1);
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile int outage;
  private HttpServer registry;
  private KafkaRig rig;

  @BeforeEach
  void open(@TempDir Path data) throws IOException {
    rig = new KafkaRig(data, Map.of());
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/", this::answer);
    registry.start();
  }

  @AfterEach
  void close() {
    rig.close();
    registry.stop(0);
  }

  private void answer(HttpExchange call) throws IOException {
    String path = call.getRequestURI().getRawPath();
    asked.add(path);
    boolean known = "Basic bWU6aHVzaA==".equals(call.getRequestHeaders().getFirst("Authorization"));
    int status = outage > 0 ? outage : !known ? 401 : REPLIES.containsKey(path) ? 200 : 404;
    Object reply =
        status == 200 ? REPLIES.get(path) : Map.of("error_code", outage > 0 ? outage : 40403);
    call.sendResponseHeaders(status, 0);
    new ObjectMapper().writeValue(call.getResponseBody(), reply);
  }

  private ResolvedPipe pipe(
      boolean hasRegistry, Map<String, String> options, Map<String, String> format) {
    Definition.Stage stage =
        KafkaRig.stage(
            "kafka://" + broker.address() + "/" + topic,
            hasRegistry
                ? Map.of(
                    RegistryAddress.URL,
                    "http://127.0.0.1:" + registry.getAddress().getPort() + "/")
                : Map.of(),
            hasRegistry ? Map.of(RegistryAddress.LOGIN, new Secret("me:hush")) : Map.of());
    Definition.Pipe pipe = KafkaRig.pipe(Optional.empty(), options, Map.of());
    return new ResolvedPipe(
        pipe,
        stage,
        new Destination(
            rig.table,
            format,
            Optional.empty(),
            stage.url(),
            Optional.of(pipe.name()),
            Optional.empty(),
            false));
  }

  /** Each value is in hexadecimal, and has the key 21 in Avro. */
  private void send(String... values) {
    HexFormat hex = HexFormat.of();
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      KafkaRig.sendAll(
          producer,
          Stream.of(values)
              .map(
                  value ->
                      new ProducerRecord<>(
                          topic,
                          hex.parseHex("00000000022a"),
                          value == null ? null : hex.parseHex(value)))
              .toList());
    }
  }

  private List<Reject> rejects() {
    List<Reject> rejects = new ArrayList<>();
    rig.catalog.history().rejects(rig.table, stored -> rejects.add(stored.reject()));
    return rejects;
  }

  @Test
  void decodesWhatItCanAndKeepsTheBytesOfTheRest() {
    send(
        "0000000001020f",
        "000000000104ff",
        null,
        "00000000037b7d",
        "5b5d",
        "00000000635c",
        "000000000102",
        "000000000400");
    expectAt(rig.start(pipe(true, Map.of("KEY_FORMAT", "AVRO"), Map.of())), 8L);
    assertThat(rig.rows())
        .extracting(KafkaRig.Row::text)
        .containsExactly("{\"n\":1,\"price\":1.5}", "{\"n\":2,\"price\":-0.1}", "null", "{}", "[]");
    assertThat(rig.rows()).extracting(row -> row.message().key()).containsOnly("21");
    assertThat(rejects())
        .satisfiesExactly(
            unknown ->
                assertThat(unknown.error() + unknown.record())
                    .contains(
                        "no schema with the id 99", "offset 5", "\\x00\\x00\\x00\\x00\\x63\\x5C"),
            damaged -> assertThat(damaged.error()).contains("Avro schema 1", "past the end"),
            protobuf -> assertThat(protobuf.error()).contains("Protobuf"));
    assertThat(asked).doesNotHaveDuplicates();
  }

  @Test
  void aRegistryThatCannotAnswerStallsThePipe() {
    outage = 503;
    send("7b226e223a307d", "000000000202", "000000000204");
    RunningPipe pipe = rig.start(pipe(true, Map.of(), Map.of()));
    expectError(pipe, "answered with HTTP 503");
    outage = 401;
    expectError(pipe, "check 'basic.auth.user.info'");
    assertThat(pipe.status().error().orElseThrow()).doesNotContain("hush");
    outage = 404;
    expectError(pipe, "check 'schema.registry.url'");
    outage = 0;
    expectAt(pipe, 3L);
    rig.expect(0, 3);
    assertThat(rejects()).isEmpty();
    registry.stop(0);
    send("0000000001020f");
    expectError(pipe, "cannot be reached");
  }

  @Test
  void withoutARegistryTheRejectSaysWhatToSet() {
    send("000000000202");
    expectAt(rig.start(pipe(false, Map.of(), Map.of())), 1L);
    assertThat(rejects())
        .singleElement()
        .extracting(Reject::error)
        .asString()
        .contains("set 'schema.registry.url'");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
  TYPE | XML | <a><n>7</n></a>
  TYPE | CSV | a,7
  TYPE | LINES | seven is 7
  CONNECT_ENVELOPE | AUTO | {"schema":{"type":"int8","optional":true},"payload":7}
  """)
  void readsAValueByItsType(String option, String type, String value) {
    send(HexFormat.of().formatHex(value.getBytes(UTF_8)), null);
    expectAt(rig.start(pipe(false, Map.of(), Map.of(option, type))), 2L);
    assertThat(rig.rows()).extracting(KafkaRig.Row::text).containsExactly(value, "null");
  }

  @ParameterizedTest(name = "{0} = {1}")
  @CsvSource({
    "TYPE, AVRO, needs 'schema.registry.url'",
    "TYPE, PARQUET, does not apply",
    "COMPRESSION, GZIP, does not apply",
    "RECORD_PATH, a, does not apply"
  })
  void refusesAnOptionAlsoAtAStart(String name, String value, String error) {
    ResolvedPipe pipe = pipe(false, Map.of(), Map.of(name, value));
    assertThatThrownBy(() -> rig.pipes.check(pipe)).hasMessageContaining(error);
    assertThatThrownBy(() -> rig.start(pipe)).hasMessageContaining(error);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "file:///hush",
        "http://me:hush@localhost",
        "http://localhost?key=hush",
        "localhost:8081",
        "http://localhost,"
      })
  void refusesARegistryUrl(String url) {
    assertThatThrownBy(() -> RegistryAddress.of(url, null))
        .hasMessageContaining("must read like")
        .hasMessageNotContaining("hush");
  }
}
