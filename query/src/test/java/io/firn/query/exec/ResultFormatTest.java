package io.firn.query.exec;

import static io.firn.query.exec.ExecutorFixture.plan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFormatTest {
  private static ExecutorFixture engine;

  @BeforeAll
  static void start(@TempDir Path data) {
    engine = new ExecutorFixture(data, Map.of());
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true | BOOLEAN | true
          7 | BIGINT | 7
          7::UTINYINT | BIGINT | 7
          9007199254740993 | BIGINT | 9007199254740993
          -9223372036854775809::HUGEINT | DECIMAL(38,0) | -9223372036854775809
          18446744073709551615::UBIGINT | DECIMAL(38,0) | 18446744073709551615
          '-0.00000000000000000012'::DECIMAL(38,20) | DECIMAL(38,20) | -0.00000000000000000012
          0.1::DOUBLE | DOUBLE | 0.1
          'nan'::DOUBLE | DOUBLE | "NaN"
          '-inf'::DOUBLE | DOUBLE | "-Infinity"
          concat('a"😀', chr(0)) | VARCHAR | "a\\"😀\\u0000"
          NULL | VARCHAR | null
          NULL::BIGINT[] | VARIANT | null
          DATE '0001-04-18' | DATE | "0001-04-18"
          TIMESTAMP '2024-01-01 10:00:00' | TIMESTAMP | "2024-01-01T10:00:00"
          TIMESTAMP '1969-12-31 23:59:59.999999' | TIMESTAMP | "1969-12-31T23:59:59.999999"
          TIMESTAMPTZ '2024-01-01 10:00:00.12+02' | TIMESTAMP_TZ | "2024-01-01T08:00:00.120Z"
          TIMESTAMPTZ '9999-12-31 10:00:00' | TIMESTAMP_TZ | "9999-12-31T10:00:00Z"
          '2024-01-01 00:00:00.123456789'::TIMESTAMP_NS | TIMESTAMP | "2024-01-01T00:00:00.123456789"
          '2024-01-01 02:00:00.123456789+02'::TIMESTAMPTZ_NS | TIMESTAMP_TZ | "2024-01-01T00:00:00.123456789Z"
          '{"p": 0.12345678901234567890}'::JSON | VARIANT | {"p": 0.12345678901234567890}
          [1, NULL] | VARIANT | [1,null]
          [1.5::DECIMAL(4,1)] | VARIANT | [1.5]
          {a: 'NaN', b: ['nan'::DOUBLE, '-inf']} | VARIANT | {"a":"NaN","b":["NaN","-Infinity"]}
          [TIMESTAMPTZ '2024-01-01 10:00:00+02'] | VARIANT | ["2024-01-01T08:00:00.000000Z"]
          TIME '10:00:00' | VARCHAR | "10:00:00"
          INTERVAL 3 DAY | VARCHAR | "3 days"
          """)
  void jsonShowsEachTypeWithAllItsDigits(String expression, String type, String json) {
    assertThat(engine.text(plan("SELECT " + expression, "v"), ResultFormat.JSON))
        .startsWith(
            "{\"columns\":[{\"name\":\"v\",\"type\":\"%s\"}],\"rows\":[[%s]],"
                .formatted(type, json));
  }

  @Test
  void jsonKeepsRepeatedNamesAndEndsWithTheStatistics() {
    List<Plan.Output> outputs = List.of(new Plan.Output("a"), new Plan.Output("a"));
    Plan plan =
        new Plan(
            "SELECT 5::BIGINT, NULL::VARCHAR", outputs, new ScanStats(40, 1, 81234), List.of());
    assertThat(engine.text(plan, ResultFormat.JSON).replaceFirst("Ms\":\\d+", "Ms\":4"))
        .isEqualTo(
            """
            {"columns":[{"name":"a","type":"BIGINT"},{"name":"a","type":"VARCHAR"}],"rows":[[5,null]],\
            "stats":{"partitionsTotal":40,"partitionsScanned":1,"bytesScanned":81234,"elapsedMs":4}}
            """);
  }

  @Test
  void aPlanCanSayWhatTextAndIntegersStandFor() {
    List<Plan.Output> outputs =
        List.of(
            new Plan.Output("v", Optional.of(ResultType.VARIANT)),
            new Plan.Output("t", Optional.of(ResultType.TIMESTAMP_TZ_NANOS)));
    assertThat(engine.text(plan("SELECT '[1]', -1::HUGEINT", outputs), ResultFormat.NDJSON))
        .isEqualTo("{\"v\":[1],\"t\":\"1969-12-31T23:59:59.999999999Z\"}\n");
  }

  @Test
  void convertingAColumnKeepsTheOrderOfRows() {
    Plan plan = plan("SELECT [range] FROM range(300000) ORDER BY range DESC", "v");
    assertThat(engine.text(plan, ResultFormat.CSV).lines().skip(1))
        .isEqualTo(IntStream.range(0, 300_000).mapToObj(i -> "[" + (299_999 - i) + "]").toList());
  }

  @Test
  void ndjsonHasOneLinePerRowAndOneKeyPerColumn() {
    Plan plan =
        plan("SELECT '{\r\n\"k\": \"\\n\"\n}'::JSON, range, 9 FROM range(2)", "a", "a", "a_2");
    assertThat(engine.text(plan, ResultFormat.NDJSON))
        .isEqualTo(
            """
            {"a":{  "k": "\\n" },"a_3":0,"a_2":9}
            {"a":{  "k": "\\n" },"a_3":1,"a_2":9}
            """);
  }

  @Test
  void csvQuotesOnlyWhatNeedsItAndTellsNullFromEmpty() {
    Plan plan = plan("SELECT NULL, '', 'a\"b', 'c\nd', 1.5::DOUBLE", "n", "e", "q", "l", "x,y");
    assertThat(engine.text(plan, ResultFormat.CSV))
        .isEqualTo("n,e,q,l,\"x,y\"\n,\"\",\"a\"\"b\",\"c\nd\",1.5\n");
  }

  @Test
  void arrowKeepsTypesAndNullsOverSeveralBatches() throws IOException {
    String sql =
        """
        SELECT range, CASE WHEN range % 3 = 0 THEN 'é' || range END, 1.50, true, DATE '1970-01-03',
          TIMESTAMP '9999-12-31 00:00:00.000001', 0.5::DOUBLE FROM range(50000)""";
    byte[] stream =
        engine.run(plan(sql, "a", "a", "c", "d", "e", "f", "g"), ResultFormat.ARROW).toByteArray();
    long row = 0;
    int batches = 0;
    try (BufferAllocator allocator = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(stream), allocator)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      for (; reader.loadNextBatch(); batches++) {
        for (int i = 0; i < batch.getRowCount(); i++, row++) {
          int index = i;
          assertThat(batch.getFieldVectors().stream().map(v -> "" + v.getObject(index)).toList())
              .hasToString(
                  "[%d, %s, 1.50, true, 2, 9999-12-31T00:00:00.000001, 0.5]",
                  row, row % 3 == 0 ? "é" + row : null);
        }
      }
    }
    assertThat(row).isEqualTo(50_000);
    assertThat(batches).isGreaterThan(1);
  }

  @Test
  void arrowRefusesATimeItCannotHold() {
    Plan.Output nanos = new Plan.Output("t", Optional.of(ResultType.TIMESTAMP_NANOS));
    Plan plan = plan("SELECT 20000000000000000000::HUGEINT", List.of(nanos));
    assertThatThrownBy(() -> engine.run(plan, ResultFormat.ARROW))
        .hasMessageContainingAll("2603-10-11T11:33:20", "column t");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 3000, 100_000})
  void longTextIsWrittenAsShortTextIs(int repeats) throws IOException {
    String sql =
        "SELECT 1, repeat('é\"😀\n,', %1$d), ('[' || repeat('\"😀\",\n', %1$d) || '0]')::JSON"
            .formatted(repeats);
    Plan plan = plan(sql, "n", "t", "v");
    String text = "é\"😀\n,".repeat(repeats);
    String quoted = '"' + "é\\\"😀\\n,".repeat(repeats) + '"';
    String variant = "[" + "\"😀\",\n".repeat(repeats) + "0]";
    assertThat(engine.text(plan, ResultFormat.JSON))
        .contains("[[1," + quoted + "," + variant + "]]");
    assertThat(engine.text(plan, ResultFormat.NDJSON))
        .isEqualTo("{\"n\":1,\"t\":%s,\"v\":%s}\n", quoted, variant.replace('\n', ' '));
    assertThat(engine.text(plan, ResultFormat.CSV))
        .isEqualTo(
            "n,t,v\n1,\"%s\",\"%s\"\n", text.replace("\"", "\"\""), variant.replace("\"", "\"\""));
    assertThat(engine.text(plan, ResultFormat.ARROW)).contains(text, variant);
  }

  @Test
  void literalRowsNeedNoEngine() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    List<ResultColumn> columns =
        List.of(
            new ResultColumn("s", ResultType.VARCHAR), new ResultColumn("n", ResultType.BIGINT));
    Execution execution = engine.executor.newExecution();
    assertThat(execution.write(columns, sink -> sink.row("ok", 3L), ResultFormat.CSV, out)).isOne();
    assertThat(out.toString(UTF_8)).isEqualTo("s,n\nok,3\n");
  }
}
