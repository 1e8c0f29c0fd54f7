package io.firn.typeinfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.firn.config.Settings;
import io.firn.core.Field;
import io.firn.core.FieldKey;
import io.firn.core.KeyPath;
import io.firn.core.RowOrigin;
import io.firn.core.TableSchema;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchBuilderTest {
  private static final RowOrigin ORIGIN = new RowOrigin(1, 0, "f");
  private static final ObjectMapper STRICT =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final BufferPool pool = new BufferPool(1 << 20);
  private final List<BatchBuilder> builders = new ArrayList<>();
  private final AtomicInteger lastId = new AtomicInteger(100);
  private PathRegistry registry = registry(TableSchema.EMPTY, 1024, 256);

  @AfterEach
  void releasesAllMemory() {
    builders.forEach(BatchBuilder::close);
    pool.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -9223372036854775808                     | BIGINT       | false
          -0                                       | BIGINT       | true
          9223372036854775808                      | DECIMAL      | false
          -99999999999999999999999999999999999999  | DECIMAL      | false
          100000000000000000000000000000000000000  | HUGE_INTEGER | false
          1.5                                      | DOUBLE       | false
          1e3                                      | DOUBLE       | false
          0.12345678901234567890                   | DOUBLE       | true
          1e999                                    | DOUBLE       | true
          1e-999                                   | DOUBLE       | true
          NaN                                      | DOUBLE       | true
          "NaN"                                    | VARCHAR      | false
          "007"                                    | VARCHAR      | false
          "2023-02-30"                             | VARCHAR      | false
          "0000-01-01"                             | VARCHAR      | false
          "2024-01-01T24:00:00"                    | VARCHAR      | false
          "2024-01-01 10:00:00 "                   | VARCHAR      | false
          "2024-01-01T10:00:00.1234567890Z"        | VARCHAR      | false
          "9999-12-31"                             | DATE         | false
          "2024\\u002d02-29"                       | DATE         | false
          "2024-01-01 10:00"                       | TIMESTAMP    | false
          "2024-01-01T10:00:00.120+02:00"          | TIMESTAMP_TZ | false
          "2024-01-01T10:00:00.123456789Z"         | TIMESTAMP_TZ | true
          null                                     | NULL         | false
          []                                       | ARRAY        | false
          {}                                       | OBJECT       | false
          """)
  void typesEachValue(String value, ValueType type, boolean inexact) throws IOException {
    Batch.TypedColumn column = build("{\"v\":" + value + "}").finish().typed().get(1);
    assertThat(column.key()).isEqualTo(new FieldKey(KeyPath.of("v"), type));
    assertThat(column.values().traits().contains(Trait.INEXACT)).isEqualTo(inexact);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":1,"a":2}                     | {"a":2}
          {"a":{"x":1}, "b":1.50, "a":2}    | { "b":1.50, "a":2}
          {"l":[{"k":1,"\\u006b":[NaN]}]}   | {"l":[{"\\u006b":["NaN"]}]}
          {"x":-Infinity,"y":+Infinity}     | {"x":"-Infinity","y":"Infinity"}
          {"s":"a\\ud800\\\\ud800"}         | {"s":"a\\ufffd\\\\ud800"}
          {"\\ud83d\\ude00\\udc00":1}                     | {"\\ud83d\\ude00\\ufffd":1}
          {"\\ud800":1}                     | {"\\ufffd":1}
          """)
  void normalisesRawAndKeepsTheSource(String source, String raw) throws IOException {
    Batch batch = build("{\"s\":\"\\u0000\\ud83d\\ude00\"}\n" + source).finish();
    assertThat(text(batch.raw(), 1)).isEqualTo(raw);
    assertThat(batch.source().count()).isEqualTo(1);
    assertThat(text(batch.source(), 0)).isEqualTo(source);
    assertThat(paths(batch)).doesNotContain("a.x");
  }

  @Test
  void anyFractionIsTypedAsTheJdkReadsIt() throws IOException {
    Random random = new Random(1);
    List<String> written = new ArrayList<>();
    for (int row = 0; row < 20_000; row++) {
      String digits =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 1 + random.nextInt(22))
              .toPlainString();
      String exponent = List.of("e", "E+", "e-").get(random.nextInt(3)) + random.nextInt(400);
      written.add(digits + (random.nextInt(3) == 0 ? exponent : ""));
    }
    Batch batch = build("{\"v\": " + String.join("}\n{\"v\":", written) + "}").finish();
    WordColumn values = (WordColumn) batch.typed().get(1).values();
    for (int row = 0; row < written.size(); row++) {
      assertThat(values.get(row))
          .as(written.get(row))
          .isEqualTo(Double.doubleToRawLongBits(Double.parseDouble(written.get(row))));
    }
  }

  @Test
  void rejectedAndTruncatedRowsLeaveNoTrace() throws IOException {
    BatchBuilder builder =
        build("{\"a\":1.5}\n{\"a\":1e999,\"bad\":{\"x\":1}\n{\"a\":2.5}\n{\"late\":1,\"a\":NaN}");
    builder.truncate(2);
    Batch batch = builder.finish();
    assertThat(paths(batch)).containsExactly("", "a");
    assertThat(batch.typed().get(1).values().traits()).isEmpty();
    assertThat(batch.source().count()).isZero();
    assertThat(batch.rowNumbers().get(1)).isEqualTo(3);
    assertThat(registry.size()).isEqualTo(1);
  }

  @Test
  void aRunawayMapKeepsItsFrequentKeysAndLeavesRoomForOthers() throws IOException {
    String records =
        lines(
            20_000,
            i ->
                "{\"m\":{\"k"
                    + i
                    + "\":{\"x\":1,\"y\":2,\"z\":3}"
                    + (i > 500 ? ",\"usual\":1" : "")
                    + "}}");
    Batch batch = build(records + "{\"after\":{\"b\":1}}").finish();
    assertThat(paths(batch)).contains("m.usual", "m.k0.x", "after.b").hasSizeLessThan(800);
    assertThat(column(batch, "m").traits()).containsExactlyInAnyOrder(Trait.OPEN, Trait.FULL);
    assertThat(column(batch, "").traits()).isEmpty();
  }

  @Test
  void aPathAdmittedMeanwhileIsTypedInEveryRow() throws IOException {
    registry = registry(TableSchema.EMPTY, 100, 2);
    BatchBuilder slow = build(lines(50, i -> "{\"m\":{\"k" + i + "\":" + i + "}}"));
    build("{\"m\":{\"k49\":true}}").finish();
    Batch batch = slow.finish();
    assertThat(paths(batch)).containsExactly("", "m", "m.k0", "m.k49");
    assertThat(column(batch, "m.k49").rows().start(0)).isEqualTo(49);
  }

  @Test
  void aFullObjectStaysClosedWhenTheCapsAreRaised() throws IOException {
    Field root =
        new Field(
            100, new FieldKey(KeyPath.ROOT, ValueType.OBJECT), 1, Set.of(Trait.OPEN, Trait.FULL));
    registry = registry(new TableSchema(List.of(root)), 1024, 256);
    assertThat(paths(build("{\"a\":1}").finish())).containsExactly("");
  }

  @Test
  void anOverlongKeyDoesNotCloseItsObject() throws IOException {
    assertThat(column(build("{\"" + "k".repeat(300) + "\":1}").finish(), "").traits())
        .containsExactly(Trait.OPEN);
    assertThat(paths(build("{\"a\":1}").finish())).contains("a");
  }

  /**
   * Damaged input gives only rows and rejects, and each row's columns say what its raw text says.
   */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void columnsAgreeWithAnIndependentParse(long seed) throws IOException {
    Random random = new Random(seed);
    registry = seed % 2 == 0 ? registry : registry(TableSchema.EMPTY, 30, 3);
    byte[] input = lines(3000, i -> new RandomJson(random).object(0)).getBytes(UTF_8);
    for (int i = 0; i < 600; i++) {
      input[random.nextInt(input.length)] =
          random.nextBoolean() ? (byte) random.nextInt() : input[random.nextInt(input.length)];
    }
    BatchBuilder builder = newBuilder();
    Scanned scanned = Scanned.of(input, Map.of(), 3000, builder.readerFor(ORIGIN));
    Batch batch = builder.finish();
    assertThat(batch.rows()).isEqualTo(scanned.records().size()).isGreaterThan(2000);
    assertThat(
            significantCharacters(
                String.join("", scanned.records()) + String.join("", scanned.rejectedTexts())))
        .isEqualTo(significantCharacters(new String(input, UTF_8)));

    Map<String, Integer> expected = new TreeMap<>();
    Set<String> typedPaths = new HashSet<>(paths(batch));
    List<JsonNode> rows = new ArrayList<>();
    for (int row = 0; row < batch.rows(); row++) {
      rows.add(STRICT.readTree(text(batch.raw(), row)));
      if (rows.get(row).isObject()) {
        countPaths(rows.get(row), KeyPath.ROOT, batch, typedPaths, expected);
      }
    }
    Map<String, Integer> actual = new TreeMap<>();
    for (Batch.TypedColumn column : batch.typed()) {
      actual.merge(column.key().path().toString(), column.values().count(), Integer::sum);
      assertValues(column, rows);
    }
    assertThat(actual).isEqualTo(expected);
  }

  private static long significantCharacters(String text) {
    return text.chars().filter(character -> "{}[]\":".indexOf(character) >= 0).count();
  }

  private static void countPaths(
      JsonNode value,
      KeyPath path,
      Batch batch,
      Set<String> typedPaths,
      Map<String, Integer> counts) {
    counts.merge(path.toString(), 1, Integer::sum);
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      if (typedPaths.contains(path.child(member.getKey()).toString())) {
        countPaths(member.getValue(), path.child(member.getKey()), batch, typedPaths, counts);
      } else {
        assertThat(batch.typed())
            .anyMatch(
                column ->
                    column.key().path().equals(path)
                        && column.values().traits().contains(Trait.OPEN));
      }
    }
  }

  private static void assertValues(Batch.TypedColumn typed, List<JsonNode> rows)
      throws IOException {
    Column column = typed.values();
    int index = 0;
    for (int run = 0; run < column.rows().runs(); run++) {
      for (int row = column.rows().start(run); row < column.rows().end(run); row++, index++) {
        JsonNode value = rows.get(row);
        for (String key : typed.key().path().keys()) {
          value = value.required(key);
        }
        if (column.type() == ValueType.VARCHAR) {
          assertThat(text((BytesColumn) column, index)).isEqualTo(value.textValue());
        } else if (column.type() == ValueType.ARRAY) {
          assertThat(STRICT.readTree(text((BytesColumn) column, index))).isEqualTo(value);
        } else if (column.type() == ValueType.DOUBLE) {
          assertThat((Double) Double.longBitsToDouble(((WordColumn) column).get(index)))
              .isEqualTo(Double.valueOf(value.asText()));
        } else if (column.type() == ValueType.BIGINT || column.type() == ValueType.BOOLEAN) {
          assertThat(((WordColumn) column).get(index)).isEqualTo(value.asLong());
        }
      }
    }
  }

  private PathRegistry registry(TableSchema schema, int paths, int keys) {
    return new PathRegistry(
        schema,
        new Settings.Inference(paths, keys),
        wanted -> wanted.stream().map(key -> lastId.incrementAndGet()).toList());
  }

  private BatchBuilder newBuilder() {
    builders.add(new BatchBuilder(registry, pool, 0));
    return builders.get(builders.size() - 1);
  }

  private BatchBuilder build(String input) throws IOException {
    BatchBuilder builder = newBuilder();
    Scanned.of(input.getBytes(UTF_8), Map.of(), 1 << 24, builder.readerFor(ORIGIN));
    return builder;
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }

  private static List<String> paths(Batch batch) {
    return batch.typed().stream().map(column -> column.key().path().toString()).distinct().toList();
  }

  private static Column column(Batch batch, String path) {
    return batch.typed().stream()
        .filter(column -> column.key().path().toString().equals(path))
        .findFirst()
        .orElseThrow()
        .values();
  }

  private static String text(BytesColumn column, int index) {
    return new String(column.get(index, Integer.MAX_VALUE), UTF_8);
  }
}
