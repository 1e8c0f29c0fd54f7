package io.firn.ingest;

import static io.firn.ingest.Rig.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.firn.catalog.Load;
import io.firn.catalog.Offsets;
import io.firn.catalog.Progress;
import io.firn.core.MessageMetadata;
import io.firn.core.Replayable;
import io.firn.core.RowShaper;
import io.firn.core.TableName;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StagedLoadTest {
  private static final TableName PIPE = TableName.of("p");
  private static final Offsets.TopicPartition PARTITION = new Offsets.TopicPartition("topic", 0);

  private record TextFile(String name, String text) implements StagedFile {
    @Override
    public Instant modified() {
      return Instant.EPOCH;
    }

    @Override
    public String url() {
      return "s3://bucket/" + name;
    }

    @Override
    public long size() {
      return text.length();
    }

    @Override
    public String stamp() {
      return Integer.toHexString(text.hashCode());
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
  }

  /** Keeps only each record's number, and fails the records that say "no". */
  private static final class Numbering implements RowShaper {
    @Override
    public List<Shaped> shape(List<Source> records) {
      return records.stream()
          .<Shaped>map(
              record ->
                  UTF_8.decode(record.json().duplicate()).toString().contains("\"no\"")
                      ? new Failed("refused")
                      : new Row(
                          ByteBuffer.wrap(("{\"at\":" + record.number() + "}").getBytes(UTF_8))))
          .toList();
    }

    @Override
    public boolean usesNumbers() {
      return true;
    }

    @Override
    public String definition() {
      return "numbering";
    }
  }

  @TempDir Path data;
  private Rig rig;

  @BeforeEach
  void open() {
    rig = new Rig(data, Map.of("ingest.row_group_bytes", "64KB"));
    rig.catalog.tables().create(Rig.TABLE);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private Destination destination(Map<String, String> options, RowShaper shaper) {
    return new Destination(
        rig.table(),
        options,
        Optional.ofNullable(shaper),
        "s3://bucket/",
        Optional.of(PIPE),
        Optional.empty(),
        false);
  }

  @ParameterizedTest
  @CsvSource({
    "SKIP_FILE, 0",
    "SKIP_FILE_2, 0",
    "SKIP_FILE_3, 18",
    "SKIP_FILE_9%, 0",
    "SKIP_FILE_10%, 18",
    "CONTINUE, 18"
  })
  void onErrorSaysHowManyBadRecordsFailAFile(String onError, int loaded) {
    TextFile file = new TextFile("f", numbered(0, 18) + "bad\nbad\n");
    Destination destination = destination(Map.of("ON_ERROR", onError), null);
    assertThat(rig.ingest.load(destination, file).join().loaded()).isEqualTo(loaded);
    assertThat(rig.rows()).hasSize(loaded);
    assertThat(rig.ingest.changed(destination, List.of(file))).isEmpty();
    assertThat(rig.ingest.changed(destination(Map.of("TYPE", "JSON"), null), List.of(file)))
        .hasSize(loaded == 0 ? 1 : 0);
  }

  @Test
  void aChangedFileThatWasSkippedLoadsUnderAppend() {
    rig.ingest.load(destination(Map.of(), null), new TextFile("f", "1")).join();
    assertThat(
            Stream.of("SKIP", "APPEND")
                .map(
                    rule ->
                        rig.ingest
                            .load(
                                destination(Map.of("ON_CHANGED_FILE", rule), null),
                                new TextFile("f", "2"))
                            .join()
                            .loaded()))
        .containsExactly(0L, 1L);
  }

  @Test
  void filesLoadedTogetherLandAllOrNotAtAll() {
    TextFile small = new TextFile("small", numbered(0, 3));
    TextFile large = new TextFile("large", numbered(3, 20_000));
    Destination destination = destination(Map.of("ON_ERROR", "ABORT_STATEMENT"), null);
    assertThatThrownBy(
            () ->
                rig.ingest.loadTogether(
                    destination,
                    List.of(small, large, new TextFile("last", "{}\nbad\n")),
                    () -> false))
        .hasMessageContainingAll("'last'", "line 2");
    assertThat(rig.paths()).isEmpty();
    assertThat(rig.store.list("")).isEmpty();
    assertThat(rig.loads())
        .singleElement()
        .matches(load -> load.status() == Load.Status.LOAD_FAILED);

    assertThat(
            rig.ingest.loadTogether(
                destination,
                List.of(small, large, small, new TextFile("last", "{}\n")),
                () -> false))
        .extracting(LoadResult::loaded)
        .containsExactly(3L, 19_997L, 0L, 1L);
    assertThat(rig.text()).isEqualTo(numbered(0, 20_000) + "{}\n");
  }

  @Test
  void aShapedFileKeepsOnlyResultsAndStillKnowsItsBeginning() {
    Destination destination = destination(Map.of("ON_ERROR", "CONTINUE"), new Numbering());
    String start = numbered(0, 9000) + " {\"no\":1}\nbad\n";
    assertThat(
            rig.ingest
                .load(destination, new TextFile("f", start + numbered(0, 9000)))
                .join()
                .errors())
        .extracting(reject -> reject.line() + ":" + reject.column() + " " + reject.record())
        .containsExactly("9001:2 {\"no\":1}", "9002:1 bad");
    assertThat(
            rig.ingest.load(destination, new TextFile("f", start + numbered(0, 5))).join().loaded())
        .isZero();
    assertThat(rig.rows())
        .hasSize(18_000)
        .allMatch(row -> row.text().equals("{\"at\":" + row.number() + "}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STRIP_NULL_VALUES | TRUE  | {"a":null, "b":[null,1.50,{"c":null}],"d":"null"} | {"b":[1.50,{}],"d":"null"}
          ALLOW_DUPLICATE   | FALSE | {"a":1,"a":2} {"a":3}                             | {"a":3}
          """)
  void formatOptionsApply(String option, String value, String input, String stored) {
    rig.ingest
        .load(
            destination(Map.of(option, value, "ON_ERROR", "CONTINUE"), null),
            new TextFile("f", input))
        .join();
    assertThat(rig.rows()).extracting(Rig.Row::raw).containsExactly(stored);
  }

  @Test
  void aShapedFileThatKeepsItsOriginalsStillKnowsItsBeginning() {
    Destination destination = destination(Map.of("STRIP_NULL_VALUES", "TRUE"), null);
    rig.ingest.load(destination, new TextFile("f.csv", "a,b\n1,\n2,\n3,x\n")).join();
    rig.ingest.load(destination, new TextFile("f.csv", "a,b\n1,\n2,\n")).join();
    assertThat(rig.text()).isEqualTo("1,\n2,\n3,x\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JSON | {"a":    | {"a":1}
          XML  | <e><a>1  | <e><a>1</a></e>
          CSV  | "1       | 1,x
          AVRO | {"a":    | {"a":"C:\\\\x9A"}
          """)
  void aRejectedMessageIsReplayedWithItsOffset(String type, String bad, String mended) {
    Destination destination = destination(Map.of("TYPE", type), null);
    write(rig.ingest.messageWriter(destination), take(), 7, List.of(bad)).join();
    List<Replayable> rejects = new ArrayList<>();
    rig.catalog
        .history()
        .rejects(
            rig.table(),
            each ->
                rejects.add(
                    new Replayable(
                        each.origin().loadId(),
                        each.number(),
                        each.reject().line(),
                        each.reject().error(),
                        mended)));

    rig.ingest
        .recovery()
        .replay(rig.table(), rig.loads().get(0), Optional.of(destination), Map.of(), rejects);

    assertThat(rig.rows())
        .extracting(Rig.Row::text, row -> row.message().offset())
        .containsExactly(tuple(mended, 7L));
  }

  @Test
  void messagesCommitInOrderWithTheirOffsetsUntilTheWriterIsFenced() {
    long epoch = take();
    MessageWriter writer = rig.ingest.messageWriter(destination(Map.of(), null));
    List<CompletableFuture<LoadResult>> replies =
        List.of(
            write(writer, epoch, 0, numbered(0, 5000).lines().toList()),
            write(writer, epoch, 5000, Arrays.asList(null, "", "{} {}", "oops", " [1] ")));
    assertThat(replies).extracting(reply -> reply.join().loaded()).containsExactly(5000L, 2L);
    assertThat(rig.rejects())
        .hasSize(3)
        .last()
        .matches(reject -> reject.error().endsWith("offset 5003)"));

    assertThat(take()).isNotEqualTo(epoch);
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(write(writer, epoch, 5005, List.of("{}"))::join)
          .hasMessageContaining("Another writer");
    }
    assertThat(rig.text()).isEqualTo(numbered(0, 5000) + "null\n[1]\n");
    assertThat(rig.catalog.offsets().positions(rig.table(), PIPE).get(PARTITION).next())
        .isEqualTo(5005);
  }

  @ParameterizedTest
  @ValueSource(strings = {"JSON", "XML", "CSV", "LINES"})
  void aMessageLongerThanARecordMayBeIsAReject(String type) {
    rig.close();
    rig = new Rig(data, Map.of("limits.record_bytes", "1MB"));
    String value = "x".repeat((1 << 20) + 1);
    MessageWriter writer = rig.ingest.messageWriter(destination(Map.of("TYPE", type), null));

    assertThat(write(writer, take(), 0, List.of(value)).join().errors())
        .singleElement()
        .matches(reject -> reject.error().contains("longer than limits.record_bytes"));
  }

  private long take() {
    return rig.catalog.offsets().take(rig.table(), PIPE, List.of(PARTITION)).get(PARTITION).epoch();
  }

  private static CompletableFuture<LoadResult> write(
      MessageWriter writer, long epoch, long firstOffset, List<String> values) {
    List<Message> messages = new ArrayList<>();
    for (String value : values) {
      MessageMetadata metadata =
          new MessageMetadata(
              PARTITION.topic(), 0, firstOffset + messages.size(), 1, false, null, null);
      messages.add(
          new Message(
              value == null ? null : ByteBuffer.wrap(value.getBytes(UTF_8)), metadata, null));
    }
    Offsets.Position next = new Offsets.Position("cluster", firstOffset + values.size());
    return writer.write(
        messages,
        values.stream().mapToLong(value -> value == null ? 0 : value.length()).sum(),
        new Progress.OffsetsAdvanced(
            PIPE,
            List.of(new Progress.OffsetsAdvanced.Advance(PARTITION, epoch, next)),
            List.of()));
  }
}
