package io.firn.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Copy;
import io.firn.catalog.Definition;
import io.firn.catalog.Offsets;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.core.Reject;
import io.firn.core.TableName;
import io.firn.query.exec.ResultFormat;
import io.firn.query.load.Loader;
import io.firn.query.load.Loader.SeekTarget;
import io.firn.query.load.PipeStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What LIST, COPY, REFRESH and SEEK ask of the loader, and how its answers are shown. */
class LoadStatementsTest {
  private static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");
  private static final TableName PIPE = TableName.of("feed");

  @TempDir Path data;
  private Session session;

  private void open(Map<String, String> settings) {
    session = new Session(data, settings);
    session.run("CREATE FILE FORMAT lines");
    session.run("CREATE STAGE landing URL = 's3://bucket'");
    session.run("CREATE PIPE feed AUTO_INGEST = TRUE AS COPY INTO t FROM @landing/in/");
  }

  @Test
  void optionsOfSnowflakeThatChangeNothingAreAcceptedAndNotKept() {
    open(Map.of());
    session.run(
        "CREATE PIPE heard AUTO_INGEST = TRUE AWS_SNS_TOPIC = 'arn:aws:sns:eu-west-1:1:t' AS COPY INTO t FROM @landing"
            + " TRUNCATECOLUMNS = FALSE ENFORCE_LENGTH = TRUE RETURN_FAILED_ONLY = FALSE LOAD_UNCERTAIN_FILES = TRUE");

    assertThat(session.run("DESCRIBE PIPE heard").toString())
        .contains("heard")
        .doesNotContain("sns");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void copyPassesEveryClauseAndGivesSnowflakesColumns() {
    open(Map.of());
    session.loader.copying =
        cancelled ->
            List.of(
                new Loader.Copied(
                    "s3://bucket/a", "LOADED", 2, 0, 1, Optional.empty(), Optional.empty()),
                new Loader.Copied(
                    "s3://bucket/b",
                    "PARTIALLY_LOADED",
                    4,
                    1,
                    5,
                    Optional.of("line 3, column 7: Bad"),
                    Optional.of(new Reject(3, 7, "Bad", "{"))));
    String select = "SELECT trim($1:a), ')' /* ) */ FROM @landing/2024/05-01=x s";
    Reply reply =
        session.run(
            "COPY INTO raw.t (a, \"B c\") FROM ( "
                + select
                + " ) purge = true, FILES = ('a', 'b')"
                + " PATTERN = '.*[.]json' ON_ERROR = SKIP_FILE_10% FORCE = TRUE ON_CHANGED_FILE = 'SKIP'"
                + " FILE_FORMAT = (FORMAT_NAME = lines TYPE = JSON) MATCH_BY_COLUMN_NAME = case_sensitive"
                + " INCLUDE_METADATA = (File = metadata$filename)");
    assertThat(session.loader.lastCall())
        .isEqualTo(
            new Copy(
                TableName.parse("raw.t"),
                List.of("a", "B c"),
                TableName.of("landing"),
                "2024/05-01=x",
                List.of("a", "b"),
                Optional.of(".*[.]json"),
                Optional.of(select),
                Copy.Matching.CASE_SENSITIVE,
                Map.of("File", "METADATA$FILENAME"),
                new Definition.FormatChoice(
                    Optional.of(TableName.of("lines")), Map.of("TYPE", "JSON")),
                Map.of("ON_ERROR", "SKIP_FILE_10%", "FORCE", "TRUE", "ON_CHANGED_FILE", "SKIP"),
                true));
    assertThat(String.join(" ", reply.names()))
        .isEqualTo(
            "file status rows_parsed rows_loaded error_limit errors_seen first_error"
                + " first_error_line first_error_character first_error_column_name");
    assertThat(session.rows("COPY INTO t FROM @landing"))
        .containsExactly(
            "s3://bucket/a LOADED 2 2 1 0 null null null null",
            "s3://bucket/b PARTIALLY_LOADED 5 4 5 1 Bad 3 7 null");
  }

  @Test
  void copyOutlastsTheTimeLimitAndHoldsNoQuerySlot() {
    open(Map.of("query.timeout", "2s", "query.max_concurrent", "1"));
    session.loader.copying =
        cancelled -> {
          assertThat(session.rows("SELECT 1")).containsExactly("1");
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2100));
          assertThat(cancelled.getAsBoolean()).isFalse();
          return List.of();
        };
    assertThat(session.rows("COPY INTO t FROM @landing"))
        .containsExactly("Copy executed with 0 files processed.");
  }

  @ParameterizedTest
  @CsvSource({"false, QUERY_CANCELLED", "true, SHUTTING_DOWN"})
  void copyStopsWhenCancelledOrShutDown(boolean shutDown, ErrorCode code) {
    open(Map.of());
    QueryRun run =
        session.queries.newRun("COPY INTO t FROM @landing", List.of(), Namespace.DEFAULT);
    session.loader.copying =
        cancelled -> {
          new Thread(shutDown ? session.queries::close : run::cancel).start();
          while (!cancelled.getAsBoolean()) {
            LockSupport.parkNanos(1_000_000);
          }
          throw new FirnException(ErrorCode.QUERY_CANCELLED, "Stopped");
        };
    assertThatThrownBy(() -> run.writeTo(ResultFormat.JSON, OutputStream.nullOutputStream()))
        .isInstanceOfSatisfying(FirnException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void stageReferencesAreANameAndAPlainPrefix() {
    open(Map.of());
    session.run("CREATE STAGE \"a/b c\" URL = 's3://b'");
    Map.of(
            "LS @landing;", List.of("landing", ""),
            "LIST @public.landing/", List.of("landing", ""),
            "LIST @landing/a//b--c/*.json", List.of("landing", "a//b--c/*.json"),
            "LIST '@landing/a b,(\"c'", List.of("landing", "a b,(\"c"),
            "LIST @\"a/b c\"/d", List.of("a/b c", "d"))
        .forEach(
            (sql, place) -> {
              session.run(sql);
              assertThat(session.loader.lastCall())
                  .isEqualTo(List.of(TableName.of(place.get(0)), place.get(1), Optional.empty()));
            });
    assertThatThrownBy(() -> session.run("LIST @" + "a\"b\"".repeat(100_000)))
        .hasMessageContaining("a stage's name");
  }

  @Test
  void listStreamsItsRowsAndWritesNothingBeforeTheFirst() {
    open(Map.of());
    Loader.Entry file =
        new Loader.Entry("a", "s3://bucket/a", 7, Optional.of("ff"), NOON.plusNanos(1));
    session.loader.files = Stream.of(file);
    assertThat(session.rows("LIST @landing PATTERN = 'a.*'"))
        .containsExactly("s3://bucket/a 7 ff 2024-05-01T12:00:00Z");
    assertThat(session.loader.lastCall())
        .isEqualTo(List.of(TableName.of("landing"), "", Optional.of("a.*")));

    for (ResultFormat format : ResultFormat.values()) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      session.loader.files =
          Stream.generate(
              () -> {
                throw new FirnException(ErrorCode.NOT_FOUND, "No such bucket");
              });
      QueryRun failing = session.queries.newRun("LIST @landing", List.of(), Namespace.DEFAULT);
      assertThatThrownBy(() -> failing.writeTo(format, out)).hasMessage("No such bucket");
      assertThat(out.size()).isZero();

      QueryRun endless = session.queries.newRun("LIST @landing", List.of(), Namespace.DEFAULT);
      session.loader.files =
          Stream.generate(
              () -> {
                if (out.size() > 0) {
                  endless.cancel();
                }
                return file;
              });
      assertThatThrownBy(() -> endless.writeTo(format, out)).hasMessageContaining("cancelled");
    }
  }

  @Test
  void refreshAndSeekReachTheLoader() {
    open(Map.of());
    assertThat(
            session.rows(
                "ALTER PIPE feed REFRESH MODIFIED_AFTER='2024-05-01T05:00:00-07:00' PREFIX='d/'"))
        .containsExactly("d/a.json SENT");
    assertThat(session.loader.lastCall()).isEqualTo(List.of(PIPE, "d/", Optional.of(NOON)));
    Map.of(
            "EARLIEST", new SeekTarget.Earliest(),
            "LATEST", new SeekTarget.Latest(),
            "OFFSET 9000000000", new SeekTarget.Offset(9_000_000_000L),
            "TIMESTAMP '2024-05-01 12:00:00'", new SeekTarget.Time(NOON))
        .forEach(
            (written, target) -> {
              session.run("ALTER PIPE feed SEEK TO " + written);
              assertThat(session.loader.lastCall())
                  .isEqualTo(List.of(PIPE, Optional.empty(), Optional.empty(), target));
            });
    session.run("ALTER PIPE feed SEEK TOPIC 'Clicks' PARTITION 3 TO LATEST");
    assertThat(session.loader.lastCall())
        .isEqualTo(List.of(PIPE, Optional.of("Clicks"), Optional.of(3), new SeekTarget.Latest()));
    assertThat(session.rows("ALTER PIPE IF EXISTS p REFRESH"))
        .containsExactly("Pipe p does not exist.");
  }

  @Test
  void pipeStatusIsShownAsJsonAndAsARow() {
    open(Map.of());
    assertThat(session.rows("SELECT SYSTEM$PIPE_STATUS('feed')"))
        .containsExactly("{\"executionState\":\"RUNNING\",\"pendingFileCount\":0}");
    Offsets.TopicPartition first = new Offsets.TopicPartition("c", 0);
    session.loader.status =
        new PipeStatus(
            PipeStatus.State.STALLED_EXECUTION_ERROR,
            2,
            Optional.of(NOON),
            Optional.of("a.json"),
            Optional.of("Down"),
            List.of(
                new PipeStatus.PartitionLag(first, 10, 3),
                new PipeStatus.PartitionLag(new Offsets.TopicPartition("c", 1), 20, 4)),
            List.of(new Offsets.Gap(first, 1, 5, "Retention", NOON)));
    assertThat(session.rows("SELECT SYSTEM$PIPE_STATUS('feed')"))
        .containsExactly(
            """
            {"executionState":"STALLED_EXECUTION_ERROR","pendingFileCount":2,\
            "lastIngestedTimestamp":"2024-05-01T12:00:00Z","lastIngestedFilePath":"a.json",\
            "error":"Down","lag":7,"partitions":[{"topic":"c","partition":0,"nextOffset":10,"lag":3},\
            {"topic":"c","partition":1,"nextOffset":20,"lag":4}],"gaps":[{"topic":"c","partition":0,\
            "from":1,"to":5,"reason":"Retention","noticedAt":"2024-05-01T12:00:00Z"}]}\
            """);
    assertThat(
            session.rows("SELECT * EXCLUDE (created_at) FROM system.pipes WHERE table_name = 't'"))
        .containsExactly(
            "feed t s3://bucket/in/ STALLED_EXECUTION_ERROR landing true 2 7 2024-05-01T12:00:00Z"
                + " a.json Down COPY INTO t FROM @landing/in/");
  }

  @Test
  void historyNamesThePipeAndSpellsStatusesAsSnowflakeDoes() throws IOException {
    open(Map.of());
    session.loadAsPipe("feed", "t", "a.json", "CONTINUE", "{}\n{}\n");
    session.loadAsPipe("feed", "t", "b.json", "CONTINUE", "{}\n{]\n{}\n");
    session.loadAsPipe("feed", "t", "c.json", "SKIP_FILE", "{]\n{}\n");
    session.loadAsPipe("feed", "other", "d.json", "SKIP_FILE", "{}\n");
    String history =
        "SELECT file_name, stage_location, pipe_name, status, row_count, error_count, file_size,"
            + " first_error_line_number FROM TABLE(INFORMATION_SCHEMA.COPY_HISTORY(TABLE_NAME => 'T',"
            + " START_TIME => DATEADD(hour, %d, CURRENT_TIMESTAMP()))) ORDER BY 1";
    assertThat(session.rows(history.formatted(-1)))
        .containsExactly(
            "a.json s3://bucket/ feed Loaded 2 0 6 null",
            "b.json s3://bucket/ feed Partially loaded 2 1 9 2",
            "c.json s3://bucket/ feed Load failed 0 1 6 1");
    assertThat(session.rows(history.formatted(1))).isEmpty();
    assertThat(session.rows("SELECT count(*) FROM system.copy_history")).containsExactly("4");
    assertThat(session.rows("SELECT DISTINCT pipe_name, stage_location FROM system.loads"))
        .containsExactly("feed s3://bucket/");
  }
}
