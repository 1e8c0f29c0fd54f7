package io.firn.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.reflect.Reflection;
import io.firn.catalog.NewPartition;
import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.FixedColumn;
import io.firn.core.RowOrigin;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.storage.LocalObjectStore;
import io.firn.storage.ObjectStore;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.column.BytesColumn;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PartitionWriterTest extends WriterFixture {
  /** A value as JSON, and as the readers show it. */
  private record Value(String json, String read) {
    static Value of(Object value) {
      return new Value(value.toString(), value.toString());
    }

    static Value text(String text) {
      return new Value('"' + text + '"', text);
    }
  }

  private final AtomicInteger keys = new AtomicInteger();

  private static Map<String, IntFunction<Value>> shapes(Random random) {
    Map<String, IntFunction<Value>> shapes = new TreeMap<>();
    shapes.put("rising", row -> Value.of(row * 1000L + random.nextInt(1000)));
    shapes.put("anyLong", row -> Value.of(random.nextLong()));
    shapes.put("anyWidth", row -> Value.of(random.nextLong() >>> (1 + row / 64 % 63)));
    shapes.put(
        "wrapping",
        row -> Value.of(row % 5000 == 7 ? Long.MIN_VALUE : row % 5000 == 8 ? Long.MAX_VALUE : row));
    shapes.put("fewLongs", row -> Value.of(random.nextInt(9) * 1_000_000_007L));
    shapes.put("runs", row -> Value.text("run" + row / (1 + row % 1000 / 10) / 50 % 300));
    shapes.put("constant", row -> Value.text(""));
    shapes.put("word", row -> Value.text("é😀 a longer word " + random.nextInt(500)));
    shapes.put(
        "unique", row -> Value.text(Long.toHexString(random.nextLong()).repeat(random.nextInt(8))));
    shapes.put("flag", row -> Value.of(random.nextBoolean()));
    shapes.put("real", row -> Value.of(random.nextGaussian() * 1e5));
    shapes.put("price", row -> Value.of(random.nextInt(50) / 4.0));
    shapes.put(
        "decimal",
        row -> Value.of(BigInteger.valueOf(random.nextBoolean() ? row + 1 : -7).shiftLeft(70)));
    shapes.put("array", row -> Value.of("[" + random.nextInt(1 + row) + ",{}]"));
    shapes.put("nothing", row -> new Value("null", "true"));
    shapes.put(
        "day",
        row ->
            new Value(
                '"' + LocalDate.ofEpochDay(row - 5000L).toString() + '"',
                String.valueOf(row - 5000)));
    shapes.put(
        "moment",
        row ->
            new Value(
                '"' + Instant.ofEpochMilli(row * 7L).toString() + '"',
                String.valueOf(row * 7000L)));
    shapes.put(
        "local",
        row ->
            new Value(
                "\"1970-01-01 00:00:0" + row % 10 + '"', String.valueOf(row % 10 * 1_000_000L)));
    return shapes;
  }

  @ParameterizedTest(name = "seed {0}, {1} rows a group")
  @CsvSource({"1, 1", "2, 9", "3, 129", "4, 3000", "5, 40000"})
  void twoOtherReadersSeeEveryValue(long seed, int groupRows) throws IOException, SQLException {
    Random random = new Random(seed);
    Map<String, IntFunction<Value>> shapes = shapes(random);
    Map<String, List<String>> typed = new HashMap<>();
    Map<Integer, List<String>> expected = new TreeMap<>();
    NewPartition partition;
    try (PartitionWriter writer = writer(Long.MAX_VALUE, 0)) {
      for (int group = 0; group < 3; group++) {
        Map<String, Double> presence = new HashMap<>();
        shapes
            .keySet()
            .forEach(
                name ->
                    presence.put(
                        name, new double[] {0, 0.002, 0.5, 0.999, 1, 1}[random.nextInt(6)]));
        try (BatchBuilder builder = new BatchBuilder(registry, pool, 0)) {
          for (int row = group * groupRows; row < (group + 1) * groupRows; row++) {
            StringJoiner json = new StringJoiner(",", "{", "}");
            for (String name : shapes.keySet()) {
              Value value =
                  random.nextDouble() < presence.get(name) ? shapes.get(name).apply(row) : null;
              typed
                  .computeIfAbsent(name, absent -> new ArrayList<>())
                  .add(value == null ? null : value.read());
              if (value != null) {
                json.add('"' + name + "\":" + value.json());
              }
            }
            long load = row / (group * group * 25 + 1);
            RowOrigin origin =
                new RowOrigin(load, load / 3, load % 3 == 1 ? null : "file " + load % 7);
            builder.add(origin, row + 1L, json.toString().getBytes(UTF_8));
            expect(expected, FixedColumn.RAW, json);
            expect(expected, FixedColumn.FILE_ROW_NUMBER, row + 1);
            expect(expected, FixedColumn.FILENAME, origin.fileName());
            expect(expected, FixedColumn.LOAD_TIME, origin.loadTimeMicros());
            expect(expected, FixedColumn.LOAD_ID, load);
          }
          Packing packing = List.of(Packing.QUICK, Packing.HASTY, Packing.USUAL).get(group);
          try (RowGroup rowGroup = RowGroup.encode(builder.finish(), true, packing, pool)) {
            writer.append(rowGroup);
          }
        }
      }
      partition = writer.finish().get(0);
    }
    ids.forEach(
        (name, id) ->
            expected.put(
                id, name.isEmpty() ? Collections.nCopies(groupRows * 3, "true") : typed.get(name)));

    for (Map<Integer, List<String>> read :
        List.of(
            IndependentReaders.parquetJava(file(partition)),
            IndependentReaders.duckDb(file(partition)))) {
      assertThat(read.keySet()).isEqualTo(expected.keySet());
      expected.forEach(
          (id, values) ->
              assertThat(read.get(id).equals(values)).as("field %d of %s", id, ids).isTrue());
    }
    assertThat(partition.storedBytes()).isEqualTo(Files.size(file(partition)));
    expected.forEach((id, values) -> assertZone(partition.zones().column(id), values));
  }

  private static void expect(
      Map<Integer, List<String>> expected, FixedColumn column, Object value) {
    expected
        .computeIfAbsent(column.fieldId(), id -> new ArrayList<>())
        .add(Objects.toString(value, null));
  }

  private static void assertZone(ColumnZone zone, List<String> withNulls) {
    List<String> values = withNulls.stream().filter(Objects::nonNull).toList();
    assertThat(zone.count()).isEqualTo(values.size());
    long distinct = values.stream().distinct().count();
    assertThat(zone.distinct()).isBetween(distinct / 8, distinct * 8);
    if (zone.bounds() instanceof Bounds.Longs range) {
      var statistics =
          values.stream()
              .mapToLong(
                  text -> text.equals("true") ? 1 : text.equals("false") ? 0 : Long.parseLong(text))
              .summaryStatistics();
      assertThat(range).isEqualTo(new Bounds.Longs(statistics.getMin(), statistics.getMax()));
    } else if (zone.bounds() instanceof Bounds.Doubles range) {
      var statistics = values.stream().mapToDouble(Double::parseDouble).summaryStatistics();
      assertThat(range).isEqualTo(new Bounds.Doubles(statistics.getMin(), statistics.getMax()));
    } else if (zone.bounds() instanceof Bounds.Decimals range) {
      List<BigInteger> numbers = values.stream().map(BigInteger::new).toList();
      assertThat(range)
          .isEqualTo(new Bounds.Decimals(Collections.min(numbers), Collections.max(numbers)));
    } else if (zone.bounds() instanceof Bounds.Texts range) {
      assertThat(values)
          .allMatch(
              text ->
                  Bounds.compareText(range.min(), text) <= 0
                      && Bounds.compareText(text, range.max()) <= 0);
      assertThat(range.cut() || values.containsAll(List.of(range.min(), range.max()))).isTrue();
    }
  }

  @Test
  void inHasteOnlyWhatShrinksWellIsCompressed() {
    Random random = new Random(1);
    IntFunction<String> mixed = row -> Long.toHexString(random.nextLong()) + "-".repeat(40);
    assertThat(storedShareOfRaw(mixed, Packing.QUICK)).isLessThan(0.5);
    assertThat(storedShareOfRaw(mixed, Packing.HASTY)).isBetween(0.85, 1.05);
    assertThat(storedShareOfRaw(row -> "-".repeat(200) + row, Packing.HASTY)).isLessThan(0.1);
  }

  @Test
  void textWithFewLongMatchesIsCodedByTheFrequencyOfItsBytes() {
    Random random = new Random(1);
    IntFunction<String> hex =
        row -> Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong());
    assertThat(storedShareOfRaw(row -> hex.apply(row) + hex.apply(row), Packing.QUICK))
        .isLessThan(0.7);
  }

  @Test
  void textsThatDifferInAnyOneByteShareADictionary() {
    for (int length = 1; length <= 50; length++) {
      try (BytesColumn texts = new BytesColumn(ValueType.VARCHAR, pool, 0)) {
        for (int row = 0; row < 3 * length; row++) {
          byte[] text = new byte[length];
          text[row % length] = 1;
          texts.add(row, text, 0, length);
        }
        Dictionary dictionary = new Dictionary();

        assertThat(dictionary.build(texts)).as("of length %d", length).isTrue();
        assertThat(dictionary.entries()).isEqualTo(length);
      }
    }
  }

  @Test
  void anOddFirstPageDoesNotDecideForTheRest() {
    Random random = new Random(1);
    String usual = BaseEncoding.base64().encode(Hashing.sha512().hashInt(1).asBytes());
    IntFunction<String> text = row -> row > 3000 ? usual : new BigInteger(450, random).toString(36);
    assertThat(storedShareOfRaw(text, Packing.QUICK)).isLessThan(0.2);
  }

  @Test
  void longRecordsThatRepeatOnlyEachOtherAreCompressedInHaste() {
    String shared = new BigInteger(64_000, new Random(1)).toString(36);
    assertThat(storedShareOfRaw(row -> shared + row, 500, Packing.HASTY)).isLessThan(0.1);
  }

  private double storedShareOfRaw(IntFunction<String> text, Packing packing) {
    return storedShareOfRaw(text, 50_000, packing);
  }

  private double storedShareOfRaw(IntFunction<String> text, int rows, Packing packing) {
    try (BatchBuilder builder = new BatchBuilder(registry, pool, 0);
        PartitionWriter writer = writer(Long.MAX_VALUE, 0)) {
      for (int row = 0; row < rows; row++) {
        byte[] record = ("{\"t\":\"" + text.apply(row) + "\"}").getBytes(UTF_8);
        builder.add(new RowOrigin(1, 0, null), row, record);
      }
      try (RowGroup rowGroup = RowGroup.encode(builder.finish(), false, packing, pool)) {
        writer.append(rowGroup);
      }
      NewPartition partition = writer.finish().get(0);
      return (double) partition.storedBytes() / partition.rawBytes();
    }
  }

  @Test
  void choosesAnEncodingForEachColumn() throws SQLException {
    Map<String, IntFunction<Value>> shapes = shapes(new Random(1));
    List<String> names =
        List.of("rising", "anyLong", "fewLongs", "word", "unique", "real", "price");
    Stream<String> records =
        IntStream.range(0, 5000)
            .mapToObj(
                row ->
                    names.stream()
                        .map(name -> '"' + name + "\":" + shapes.get(name).apply(row).json())
                        .collect(Collectors.joining(",", "{", "}")));
    String sql =
        "SELECT string_split(encodings, ', ')[-1] FROM parquet_metadata('%s') WHERE compression = 'ZSTD' AND path_in_schema NOT LIKE '\\_%' ESCAPE '\\'";
    assertThat(IndependentReaders.query(sql, file(write(true, 0, records.toList()))))
        .extracting(row -> row.get(0))
        .containsExactly(
            "DELTA_BINARY_PACKED",
            "PLAIN",
            "RLE_DICTIONARY",
            "RLE_DICTIONARY",
            "DELTA_LENGTH_BYTE_ARRAY",
            "BYTE_STREAM_SPLIT",
            "RLE_DICTIONARY");
  }

  static Stream<Arguments> edges() {
    String x = "x".repeat(254);
    String shared = "x".repeat(70);
    return Stream.of(
        arguments(
            List.of("\"\ufffd\"", "\"😀\""),
            new Bounds.Texts("\ufffd", "😀", false),
            Set.of(Trait.HAS_TEXT),
            "v > '\ufffd'"),
        arguments(
            List.of('"' + x + "😀a\"", '"' + x + "😀b\""),
            new Bounds.Texts(x, x.substring(1) + "y", true),
            Set.of(Trait.HAS_TEXT),
            "v = '" + x + "😀b'"),
        arguments(
            List.of('"' + "a".repeat(99) + '"', '"' + "b".repeat(99) + '"'),
            new Bounds.Texts("a".repeat(64), "b".repeat(63) + "c", true),
            Set.of(Trait.HAS_TEXT),
            "v > 'b'"),
        arguments(
            List.of('"' + shared + "a".repeat(99) + '"', '"' + shared + "b\""),
            new Bounds.Texts(shared + "a".repeat(32), shared + "b", true),
            Set.of(Trait.HAS_TEXT),
            "v = '" + shared + "b'"),
        arguments(List.of("\"\""), new Bounds.Texts("", "", false), Set.of(), "v = ''"),
        arguments(
            List.of("3.0", "NaN", "3.0"),
            new Bounds.Doubles(3, Double.NaN),
            Set.of(Trait.INEXACT),
            "v > 5"),
        arguments(List.of("-0.0"), new Bounds.Doubles(-0.0, -0.0), Set.of(), "v = 0"),
        arguments(
            List.of("9007199254740993"),
            new Bounds.Longs(9007199254740993L, 9007199254740993L),
            Set.of(Trait.WIDE),
            "v > 9007199254740992"),
        arguments(
            List.of("\"1970-01-01T00:00:00.000001001Z\""),
            new Bounds.Longs(1, 2),
            Set.of(Trait.INEXACT),
            "epoch_us(v) = 1"),
        arguments(
            List.of("\"9999-12-31\""),
            new Bounds.Longs(2932896, 2932896),
            Set.of(Trait.WIDE),
            "v > DATE '9999-01-01'"));
  }

  @ParameterizedTest
  @MethodSource("edges")
  void boundsHoldAtTheEdges(
      List<String> values, Bounds bounds, Set<Trait> traits, String filterMatchingOne)
      throws SQLException {
    NewPartition partition =
        write(true, 0, values.stream().map(value -> "{\"v\":" + value + "}").toList());
    ColumnZone zone = partition.zones().column(ids.get("v"));
    assertThat(zone.bounds()).isEqualTo(bounds);
    assertThat(zone.traits()).isEqualTo(traits);
    String sql = "SELECT v__" + ids.get("v") + " AS v FROM '%s' WHERE " + filterMatchingOne;
    assertThat(IndependentReaders.query(sql, file(partition))).hasSize(1);
  }

  @Test
  void anUntypedPartitionHasZonesButOnlyFixedColumns() throws IOException, SQLException {
    NewPartition partition = write(false, 10_000, List.of("{\"a\":1,\"a\":5}"));
    assertThat(partition.zones().column(ids.get("a")).bounds()).isEqualTo(new Bounds.Longs(5, 5));
    Path file =
        Files.write(
            folder.resolve("inline.parquet"),
            ((NewPartition.Inline) partition.content()).bytes().array());
    assertThat(IndependentReaders.parquetJava(file))
        .containsOnlyKeys(1, 2, 3, 4, 5, 6)
        .containsEntry(FixedColumn.SOURCE.fieldId(), List.of("{\"a\":1,\"a\":5}"));
    assertThat(
            IndependentReaders.query(
                "SELECT decode(key), decode(value) FROM parquet_kv_metadata('%s')", file))
        .containsExactly(List.of("firn.format", "1"));
  }

  @Test
  void muchTextGoesToTheStoreHoweverWellItCompresses() {
    NewPartition partition = write(false, 10_000, List.of('"' + "x".repeat(200_000) + '"'));
    assertThat(partition.storedBytes()).isLessThan(10_000);
    assertThat(file(partition)).hasSize(partition.storedBytes());
  }

  @Test
  void cutsPartitionsBySizeAndDiscardsThemAll() {
    try (PartitionWriter writer = writer(15, 0)) {
      for (int i = 0; i < 5; i++) {
        try (BatchBuilder builder = new BatchBuilder(registry, pool, 0)) {
          builder.add(new RowOrigin(1, 0, null), i, "{\"a\":1}".getBytes(UTF_8));
          append(writer, builder, true);
        }
      }
      assertThat(writer.finish())
          .extracting(partition -> partition.zones().rows())
          .containsExactly(2L, 2L, 1L);
      writer.discard();
    }
    assertThat(new LocalObjectStore(folder).list("")).isEmpty();
  }

  @Test
  void anUploadWhoseFirstWriteFailsIsAbandoned() {
    ObjectStore local = new LocalObjectStore(folder);
    ObjectStore full =
        Reflection.newProxy(
            ObjectStore.class,
            (store, create, key) -> {
              ObjectStore.Upload upload = (ObjectStore.Upload) create.invoke(local, key);
              return Reflection.newProxy(
                  ObjectStore.Upload.class,
                  (proxy, method, arguments) -> {
                    if (method.getName().equals("write")) {
                      throw new IllegalStateException("full");
                    }
                    return method.invoke(upload, arguments);
                  });
            });
    try (PartitionWriter writer =
            new PartitionWriter(
                full, () -> "t/p.parquet", new PartitionWriter.Sizes(100, 0), pool);
        BatchBuilder builder = new BatchBuilder(registry, pool, 0)) {
      builder.add(new RowOrigin(1, 0, null), 1, "{}".getBytes(UTF_8));
      assertThatThrownBy(() -> append(writer, builder, true)).hasMessage("full");
    }
    assertThat(local.list("")).isEmpty();
  }

  private NewPartition write(boolean typed, long inlineBytes, List<String> records) {
    try (PartitionWriter writer = writer(Long.MAX_VALUE, inlineBytes);
        BatchBuilder builder = new BatchBuilder(registry, pool, 0)) {
      records.forEach(
          record ->
              builder.add(new RowOrigin(1, 0, "f"), builder.rows() + 1L, record.getBytes(UTF_8)));
      append(writer, builder, typed);
      return writer.finish().get(0);
    }
  }

  private void append(PartitionWriter writer, BatchBuilder builder, boolean typed) {
    try (RowGroup group = RowGroup.encode(builder.finish(), typed, pool)) {
      writer.append(group);
    }
  }

  private PartitionWriter writer(long rawBytes, long inlineBytes) {
    return new PartitionWriter(
        new LocalObjectStore(folder),
        () -> keys.incrementAndGet() + ".parquet",
        new PartitionWriter.Sizes(rawBytes, inlineBytes),
        pool);
  }

  private Path file(NewPartition partition) {
    return folder.resolve(((NewPartition.Stored) partition.content()).objectKey());
  }
}
