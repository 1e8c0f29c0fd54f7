package io.firn.ingest;

import static io.firn.ingest.Rig.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import io.firn.catalog.Catalog;
import io.firn.catalog.CommitOutcome;
import io.firn.catalog.Load;
import io.firn.catalog.Writes;
import io.firn.core.ErrorCode;
import io.firn.core.Field;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import io.firn.core.Reject;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case runs in the group loader, and streamed through many segments and partitions. */
@ParameterizedClass(name = "streamed: {0}")
@ValueSource(booleans = {false, true})
class UploadTest {
  private static final Upload.File FILE = new Upload.File("file://host/f.json", "f.json");
  private static final Upload.Rows ROWS = new Upload.Rows(Optional.empty());

  @Parameter boolean streamed;
  @TempDir Path data;
  private Rig rig;

  @BeforeEach
  void open() {
    rig = new Rig(data, settings(Map.of()));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private Map<String, String> settings(Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(more);
    if (streamed) {
      settings.putAll(
          Map.of(
              "ingest.row_group_bytes",
              "64KB",
              "ingest.partition_bytes",
              "200KB",
              "ingest.inline_bytes",
              "4KB",
              "ingest.threads",
              "3"));
    }
    return settings;
  }

  private LoadResult send(Upload.Identity identity, String body, String... options) {
    Map<String, String> given = options.length == 0 ? Map.of() : Map.of(options[0], options[1]);
    return rig.load(Rig.upload(identity, body.getBytes(UTF_8), given, streamed));
  }

  @Test
  void keepsEveryRecordInOrderWithItsNumber() {
    assertThat(send(FILE, numbered(0, 30_000)).loaded()).isEqualTo(30_000);
    assertThat(rig.text()).isEqualTo(numbered(0, 30_000));
    assertThat(rig.rows().stream().map(Rig.Row::number))
        .isEqualTo(LongStream.rangeClosed(1, 30_000).boxed().toList());
    assertThat(rig.<Boolean>fromSnapshot(snapshot -> snapshot.totals().partitions() > 1))
        .isEqualTo(streamed);
    assertThat(rig.loads())
        .singleElement()
        .matches(load -> load.origin().equals(rig.rows().get(0).origin()));
  }

  @Test
  void rowsKeepTheGoodRecordsAndAllRejects() {
    String body =
        IntStream.range(0, 20_000)
            .mapToObj(i -> i % 4 == 1 ? "{\"bad" + i + "\":\n" : numbered(i, i + 1))
            .collect(Collectors.joining());
    LoadResult result = send(ROWS, body);
    assertThat(List.of(result.status(), result.loaded(), result.rejected(), result.errors().size()))
        .isEqualTo(List.of(LoadResult.Status.PARTIALLY_LOADED, 15_000L, 5_000L, 100));
    assertThat(rig.rejects().stream().map(Reject::line))
        .isEqualTo(LongStream.range(0, 5000).map(i -> i * 4 + 2).boxed().toList());
    assertThat(rig.rows())
        .allMatch(row -> row.text().startsWith("{\"n\":" + (row.number() - 1) + ","));
    assertThat(rig.paths()).containsExactly("n", "s");
  }

  @Test
  void aFileFailsWholeAndItsCorrectedCopyLoadsOnce() {
    LoadResult failed = send(FILE, "{\"gone\":1}\n" + numbered(0, 30_000) + "oops\n".repeat(3000));
    assertThat(failed.status()).isEqualTo(LoadResult.Status.LOAD_FAILED);
    assertThat(failed.firstError().orElseThrow()).startsWith("line 30002, column 1");
    assertThat(rig.rejects()).hasSize(1000);
    assertThat(rig.paths()).isEmpty();
    assertThat(rig.store.list("")).isEmpty();

    assertThat(send(FILE, numbered(0, 30_000)).loaded()).isEqualTo(30_000);
    assertThat(send(FILE, numbered(0, 30_000)).status()).isEqualTo(LoadResult.Status.LOAD_SKIPPED);
    assertThat(rig.paths()).containsExactly("n", "s");
  }

  @Test
  void aFileSeenAgainLoadsOnlyWhatIsNew() {
    String other = numbered(0, 4999) + "{\"n\":-1}\n";
    List<String> versions =
        List.of(
            numbered(0, 8000),
            numbered(0, 8000).replace("\n", "\r\n"),
            numbered(0, 5000),
            "",
            numbered(0, 9000),
            numbered(0, 8500),
            other,
            numbered(0, 9000),
            other + "{}",
            "[" + numbered(0, 9001).strip().replace('\n', ',') + "]");
    assertThat(versions.stream().map(version -> send(FILE, version).loaded()))
        .containsExactly(8000L, 0L, 0L, 0L, 1000L, 0L, 5000L, 0L, 1L, 1L);
    assertThat(rig.text()).isEqualTo(numbered(0, 9000) + other + "{}\n" + numbered(9000, 9001));
    assertThat(rig.loads().stream().map(Load::change))
        .containsExactly(
            Load.Change.NEW,
            Load.Change.GROWN,
            Load.Change.CHANGED,
            Load.Change.GROWN,
            Load.Change.GROWN);
    assertThat(rig.rows().get(8000).number()).isEqualTo(8001);
  }

  @Test
  void aFileThatPartsFromAnEarlierStateOfItselfHasChanged() {
    send(FILE, numbered(0, 2));
    send(FILE, numbered(0, 4));
    assertThat(send(FILE, numbered(0, 2) + numbered(10, 12), "ON_CHANGED_FILE", "SKIP").loaded())
        .isZero();
  }

  @Test
  void aFileIsComparedAsItWasReadBefore() {
    send(FILE, "{\"d\":[1,2]}\n");
    assertThat(send(FILE, "{\"d\":[1,2]}\n", "RECORD_PATH", "d").loaded()).isZero();
    assertThat(send(FILE, "{\"d\":[3,4]}\n", "RECORD_PATH", "d").loaded()).isEqualTo(2);
  }

  @Test
  void aBadRecordTooLongToKeepFailsItsRequest() {
    String keys =
        IntStream.range(0, 900_000)
            .mapToObj(i -> "\"k" + i + "\":1")
            .collect(Collectors.joining(","));
    LoadResult result = send(ROWS, "{}\n{" + keys + "}\n{}\n");
    assertThat(result.firstError().orElseThrow())
        .contains("line 2", "500000 keys", "nothing was loaded");
    assertThat(rig.rows()).isEmpty();
  }

  @Test
  void hugeKeysAreRefusedByName() {
    String longKeys =
        IntStream.range(0, 9)
            .mapToObj(i -> '"' + "k".repeat(1_000_000) + i + "\":1")
            .collect(Collectors.joining(",", "{", "}"));
    assertThat(send(ROWS, longKeys).firstError().orElseThrow()).contains("long keys");
    assertThat(send(ROWS, "{\"" + "k".repeat(3 << 20) + "\":1}").firstError().orElseThrow())
        .contains("A key is longer");
  }

  @Test
  void optionsOverruleTheLedger() {
    send(FILE, numbered(0, 3));
    assertThat(send(FILE, numbered(5, 9), "on_changed_file", "skip").loaded()).isZero();
    assertThat(send(FILE, numbered(0, 3), "FORCE", "true").loaded()).isEqualTo(3);
    assertThat(send(new Upload.File("file://host/other/f.json", "f.json"), numbered(0, 3)).loaded())
        .isEqualTo(3);
    assertThatThrownBy(() -> send(FILE, "{}", "ON_EROR", "x")).hasMessageContaining("ON_EROR");
  }

  @Test
  void aPartlyLoadedFileRepeatsNeitherRowsNorRejects() {
    String start = numbered(0, 2) + "bad\n" + numbered(2, 4);
    assertThat(send(FILE, start + "{\"n\":4,", "ON_ERROR", "CONTINUE").rejected()).isEqualTo(2);
    assertThat(send(FILE, start + numbered(4, 6), "ON_ERROR", "CONTINUE").rejected()).isZero();
    assertThat(send(FILE, start, "ON_ERROR", "CONTINUE").status())
        .isEqualTo(LoadResult.Status.LOAD_SKIPPED);
    assertThat(rig.text()).isEqualTo(numbered(0, 6));
  }

  @Test
  void anIdempotencyKeyLoadsOnceEvenWhenSentAtOnce() {
    Upload.Rows keyed = new Upload.Rows(Optional.of("k"));
    assertThat(send(keyed, "bad").status()).isEqualTo(LoadResult.Status.LOAD_FAILED);
    byte[] body = (numbered(0, 5000) + "bad\n").getBytes(UTF_8);
    List<CompletableFuture<LoadResult>> replies =
        Stream.generate(() -> rig.ingest.load(Rig.upload(keyed, body, Map.of(), streamed)))
            .limit(8)
            .toList();
    assertThat(replies.stream().map(CompletableFuture::join).distinct())
        .singleElement()
        .matches(result -> result.loaded() == 5000);
    assertThatThrownBy(() -> send(keyed, numbered(0, 5000)))
        .matches(e -> ((FirnException) e).code() == ErrorCode.IDEMPOTENCY_CONFLICT);
    assertThat(rig.text()).isEqualTo(numbered(0, 5000));
  }

  @Test
  void concurrentRequestsEachLandOnceWhateverTheirNeighboursDo() {
    List<CompletableFuture<LoadResult>> replies =
        IntStream.range(0, 400)
            .mapToObj(
                i ->
                    Rig.upload(
                        new Upload.File("u" + i, "f" + i),
                        (numbered(i, i + 1) + (i % 10 == 0 ? "{\"x\":" : "")).getBytes(UTF_8),
                        Map.of(),
                        streamed))
            .map(rig.ingest::load)
            .toList();
    assertThat(replies.stream().mapToLong(reply -> reply.join().loaded()).sum()).isEqualTo(360);
    assertThat(rig.rows())
        .hasSize(360)
        .allMatch(row -> row.text().endsWith(" " + row.origin().fileName().substring(1) + "\"}"));
    assertThat(rig.<Boolean>fromSnapshot(snapshot -> snapshot.totals().partitions() < 360))
        .isEqualTo(!streamed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "deflate"})
  void honoursContentEncodingAndFailsACutOneWhole(String encoding) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (encoding) {
          case "gzip" -> new GZIPOutputStream(compressed);
          case "zstd" -> new ZstdOutputStream(compressed);
          default -> new DeflaterOutputStream(compressed);
        }) {
      out.write(numbered(0, 20_000).getBytes(UTF_8));
    }
    Function<byte[], LoadResult> post =
        body ->
            rig.load(
                new Upload(
                    Rig.TABLE,
                    ROWS,
                    Map.of(),
                    Optional.of("application/json; charset=utf-8"),
                    Optional.of(encoding),
                    Rig.upload(ROWS, body, Map.of(), streamed).body()));
    LoadResult cut = post.apply(Arrays.copyOf(compressed.toByteArray(), compressed.size() - 9));
    assertThat(cut.firstError().orElseThrow()).startsWith("The input cannot be read");
    assertThat(post.apply(compressed.toByteArray()).rejected()).isZero();
    assertThat(rig.text()).isEqualTo(numbered(0, 20_000));
  }

  @Test
  void aSmallBodyThatExpandsIsLoadedOrRefusedByName() {
    byte[] body =
        Zstd.compress(("{\"pad\":\"" + "x".repeat(990) + "\"}\n").repeat(40_000).getBytes(UTF_8));
    assertThat(rig.load(Rig.upload(ROWS, body, Map.of(), streamed)).loaded()).isEqualTo(40_000);
    rig.close();
    rig = new Rig(data, settings(Map.of("limits.body_bytes", "30MB")));
    assertThatThrownBy(() -> rig.load(Rig.upload(ROWS, body, Map.of(), streamed)))
        .hasMessageContaining("limits.body_bytes");
    assertThat(rig.<Long>fromSnapshot(snapshot -> snapshot.totals().rows())).isEqualTo(40_000);
  }

  @Test
  void aBodyThatBreaksOffLeavesNothing() {
    InputStream body =
        new SequenceInputStream(
            new ByteArrayInputStream(numbered(0, 30_000).getBytes(UTF_8)), new BrokenInputStream());
    Upload upload =
        new Upload(
            Rig.TABLE,
            ROWS,
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            new Upload.Streamed(body, OptionalLong.empty()));
    assertThatThrownBy(() -> rig.load(upload)).hasMessageContaining("could not be read to its end");
    assertThat(rig.loads()).isEmpty();
    assertThat(rig.store.list("")).isEmpty();
  }

  @Test
  void aLostCommitReplyNeitherLosesNorRepeatsRows() {
    rig.close();
    AtomicInteger repliesToLose = new AtomicInteger(2);
    rig = new Rig(data, settings(Map.of()), catalog -> losingCommitReplies(catalog, repliesToLose));
    assertThat(send(ROWS, numbered(0, 30_000)).loaded()).isEqualTo(30_000);
    assertThat(repliesToLose.get()).isNegative();
    assertThat(rig.text()).isEqualTo(numbered(0, 30_000));
  }

  private static Catalog losingCommitReplies(Catalog catalog, AtomicInteger repliesToLose) {
    ClassLoader loader = Catalog.class.getClassLoader();
    Object writes =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Writes.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(catalog.writes(), arguments);
              return result instanceof CommitOutcome && repliesToLose.getAndDecrement() > 0
                  ? new CommitOutcome.Unknown(new IOException("lost"))
                  : result;
            });
    return (Catalog)
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Catalog.class},
            (proxy, method, arguments) ->
                method.getName().equals("writes") ? writes : method.invoke(catalog, arguments));
  }

  @Test
  void aNewKeyInEachOfAMillionRecordsLeavesTheSchemaBounded() {
    int records = streamed ? 100_000 : 1_000_000;
    String body =
        IntStream.range(0, records)
            .mapToObj(i -> "{\"id\":" + i + ",\"k" + i + "\":1}\n")
            .collect(Collectors.joining());
    assertThat(send(ROWS, body).loaded()).isEqualTo(records);
    assertThat(rig.paths()).hasSize(768).contains("id");
    Field root =
        rig.fromSnapshot(
            snapshot -> snapshot.schema().field(KeyPath.ROOT, ValueType.OBJECT).orElseThrow());
    assertThat(root.traits()).contains(Trait.OPEN);
  }
}
