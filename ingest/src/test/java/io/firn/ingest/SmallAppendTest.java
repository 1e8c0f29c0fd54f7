package io.firn.ingest;

import static io.firn.ingest.Rig.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.firn.catalog.Load;
import io.firn.catalog.Partition;
import io.firn.core.Bounds;
import io.firn.core.Field;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SmallAppendTest {
  private static final int INLINE_PARTITIONS = 3;
  private static Rig rig;

  @BeforeAll
  static void open(@TempDir Path data) {
    rig =
        new Rig(
            data,
            Map.of(
                "ingest.threads", "1",
                "ingest.raw_only_bytes", "2KB",
                "ingest.max_inline_partitions", "" + INLINE_PARTITIONS));
  }

  @AfterAll
  static void close() {
    rig.close();
  }

  @AfterEach
  void dropTable() {
    rig.catalog.tables().drop(Rig.TABLE);
  }

  @Test
  void eachRequestOfAGroupHasItsOwnOutcome() {
    rig.load(request("old", "{\"n\":0}"));
    List<CompletableFuture<LoadResult>> replies =
        together(
            List.of(
                request(null, "{\"n\":1}"),
                request(null, "{\"bad\":"),
                request("old", "{\"n\":0}"),
                request("new", "{\"n\":2}\nbad"),
                request("new", "{\"n\":2}\nbad"),
                request("old", "{\"n\":-1}"),
                request("last", "{\"n\":3}")));

    assertThat(replies.stream().map(SmallAppendTest::outcome))
        .containsExactly(
            "LOADED",
            "LOAD_FAILED",
            "LOADED",
            "PARTIALLY_LOADED",
            "PARTIALLY_LOADED",
            "IDEMPOTENCY_CONFLICT",
            "LOADED");
    assertThat(rig.text()).isEqualTo("{\"n\":0}\n{\"n\":1}\n{\"n\":2}\n{\"n\":3}\n");
    assertThat(partitions()).hasSize(2);
    assertThat(rig.paths()).containsExactly("n");
    assertThat(rig.loads().stream().filter(load -> load.rowsLoaded() == 1).map(Load::origin))
        .containsExactlyElementsOf(rig.rows().stream().map(Rig.Row::origin).toList());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a tiny batch,                     1, 50,  false",
    "past raw_only_bytes,              1, 150, true",
    "the same from a few requests,     7, 20,  true",
    "from many it will soon be merged, 8, 20,  false",
    "but only up to eight times that,  8, 150, true"
  })
  void aSmallBatchStaysRawButHasZones(String why, int requests, int rowsEach, boolean typed) {
    together(Collections.nCopies(requests, request(null, numbered(0, rowsEach))));

    assertThat(partitions()).singleElement().extracting(Partition::typed).as(why).isEqualTo(typed);
    Field field =
        rig.fromSnapshot(
            snapshot ->
                snapshot.schema().fields().stream()
                    .filter(each -> each.path().equals(KeyPath.of("n")))
                    .findFirst()
                    .orElseThrow());
    Partition partition =
        rig.fromSnapshot(snapshot -> snapshot.partitions(Set.of(field.id()), zones -> true).get(0));
    assertThat(partition.zones().column(field.id()).bounds())
        .isEqualTo(new Bounds.Longs(0, rowsEach - 1));
  }

  @Test
  void theCatalogHoldsNoMorePartitionsThanAllowed() {
    IntStream.range(0, INLINE_PARTITIONS + 2)
        .forEach(n -> rig.load(request(null, numbered(n, n + 1))));

    assertThat(partitions().stream().map(partition -> partition.objectKey().isEmpty()))
        .containsExactly(true, true, true, false, false);
  }

  static Stream<Arguments> bodies() {
    Map<String, String> none = Map.of();
    return Stream.of(
        arguments("{\"a\":1,\"a\":2}\r\n{\"b\":\"\u00e9\"} [1]", none),
        arguments("{\"a\":1}\n{\"a\":\n{\"a\":3", none),
        arguments("{\"", none),
        arguments("{\"Records\":[{\"eventVersion\":\"1\"},{\"eventVersion\":\"2\"}]}", none),
        arguments(
            "{\"schema\":{\"type\":\"struct\",\"optional\":false,\"fields\":[{\"type\":\"int32\",\"field\":\"a\"}]},\"payload\":{\"a\":1}}",
            none),
        arguments(
            "{\"items\":[{\"a\":1},{\"a\":null}]}",
            Map.of("RECORD_PATH", "items", "STRIP_NULL_VALUES", "TRUE")),
        arguments("{\"a\":\"\u00e9\"}", Map.of("ENCODING", "ISO-8859-1")),
        arguments("{\"a\":1}", Map.of("TYPE", "XML")));
  }

  /** Only the first may take the shortcut past detection and decoding. */
  @ParameterizedTest
  @MethodSource("bodies")
  void aBodyInMemoryLoadsAsAStreamedOneDoes(String body, Map<String, String> options) {
    List<List<Object>> outcomes = new ArrayList<>();
    for (boolean streamed : List.of(false, true)) {
      LoadResult result =
          rig.load(
              Rig.upload(
                  new Upload.Rows(Optional.empty()), body.getBytes(UTF_8), options, streamed));
      Load load = Iterables.getOnlyElement(rig.loads());
      outcomes.add(
          List.of(
              result,
              rig.text(),
              rig.rows().stream().map(Rig.Row::raw).toList(),
              load.inputBytes(),
              load.recordPath()));
      dropTable();
    }
    assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
  }

  private static Upload request(String key, String body) {
    return Rig.upload(
        new Upload.Rows(Optional.ofNullable(key)), body.getBytes(UTF_8), Map.of(), false);
  }

  /** Sends them from the loader's only thread, so that all are waiting when it is free again. */
  private static List<CompletableFuture<LoadResult>> together(List<Upload> uploads) {
    Thread test = Thread.currentThread();
    List<CompletableFuture<LoadResult>> replies = List.of();
    while (replies.isEmpty()) {
      replies =
          rig.ingest
              .load(request(null, ""))
              .thenApply(
                  empty ->
                      Thread.currentThread().equals(test)
                          ? List.<CompletableFuture<LoadResult>>of()
                          : uploads.stream().map(rig.ingest::load).toList())
              .join();
    }
    replies.forEach(SmallAppendTest::outcome);
    return replies;
  }

  private static String outcome(CompletableFuture<LoadResult> reply) {
    return reply
        .handle(
            (result, failure) ->
                failure == null
                    ? result.status().name()
                    : ((FirnException) Throwables.getRootCause(failure)).code().name())
        .join();
  }

  private static List<Partition> partitions() {
    return rig.fromSnapshot(snapshot -> snapshot.partitions(Set.of(), zones -> true));
  }
}
