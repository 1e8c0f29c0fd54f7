package io.firn.pipes.files;

import static io.firn.pipes.files.FileRig.KEYS;
import static io.firn.pipes.files.FileRig.PIPE;
import static io.firn.pipes.files.FileRig.S3;
import static io.firn.pipes.files.FileRig.STAGE;
import static io.firn.pipes.files.FileRig.TABLE;
import static io.firn.pipes.files.FileRig.assertRefused;
import static io.firn.pipes.files.FileRig.awaitListing;
import static io.firn.pipes.files.FileRig.changed;
import static io.firn.pipes.files.FileRig.pipe;
import static io.firn.pipes.files.FileRig.records;
import static io.firn.pipes.files.FileRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Definition;
import io.firn.catalog.Definition.FormatChoice;
import io.firn.catalog.Definitions;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.load.PipeStatus.State;
import io.firn.testing.S3Server;
import io.firn.testing.TcpProxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilePipeTest extends RigTest {
  @Test
  void loadsWhatIsThereAndWhatComesAndThenOnlyLists() {
    rig.put("in/x/part.json", records(0, 1));
    rig.put("in/y/part.json", records(1, 2));
    rig.put("in/bad.json", "{oops");
    rig.define(pipe());
    rig.awaitHolds(2);
    rig.put("in/a b+c%2B.json", records(2, 3));
    rig.awaitHolds(3);
    awaitListing();
    rig.awaitHolds(3);
    assertThat(rig.status().lastIngestedPath()).hasValue("a b+c%2B.json");

    long reads = S3.requests(S3Server.Method.GET);
    int additions = rig.queueAdditions.get();
    awaitListing();
    assertThat(S3.requests(S3Server.Method.GET)).isEqualTo(reads);
    assertThat(rig.queueAdditions.get()).isPositive().isEqualTo(additions);
    assertThat(rig.status().state()).isEqualTo(State.RUNNING);
  }

  @Test
  void loadsAListingOfSeveralPagesOnceThroughAPause() {
    IntStream.range(0, 2500)
        .parallel()
        .forEach(n -> rig.put("in/" + n % 50 + "/" + n, records(n, n + 1)));
    Definition.Pipe pipe = pipe(Map.of("LIST_INTERVAL", "1 hour"), copy -> {});
    rig.define(pipe);
    soon(() -> assertThat(rig.status().lastIngestedAt()).isPresent());
    rig.define(changed(pipe, "p", true, true));
    int atPause = rig.rows(TABLE).size();
    soon(() -> assertThat(rig.status().pendingFiles()).isGreaterThanOrEqualTo(2500 - atPause));
    assertThat(rig.rows(TABLE)).hasSize(atPause);

    rig.define(pipe);
    rig.awaitHolds(2500);
  }

  @Test
  void aFileThatFailsIsRetriedAndHoldsUpNoOther() {
    S3.onRead(
        read -> {
          if (read.key().equals("in/a.json")) {
            throw new IllegalStateException("unreadable for now");
          }
        });
    rig.put("in/a.json", records(1, 2));
    rig.define(pipe());
    soon(
        () ->
            assertThat(rig.status().error())
                .hasValueSatisfying(error -> assertThat(error).startsWith("a.json: ")));

    rig.put("in/b.json", records(0, 1));
    soon(() -> rig.assertHolds(1));
    S3.onRead(read -> {});
    rig.awaitHolds(2);
    assertThat(rig.status().error()).isEmpty();
  }

  /** The first request for a large object learns its version, and the second reads it. */
  private void beforeSecondRead(String key, Runnable action) {
    AtomicInteger reads = new AtomicInteger();
    S3.onRead(
        read -> {
          if (read.key().equals(key) && reads.incrementAndGet() == 2) {
            action.run();
          }
        });
  }

  @Test
  void aSlowLargeFileHoldsUpNeitherSmallOnesNorAPause() {
    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    beforeSecondRead(
        "in/large.json",
        () -> {
          reading.countDown();
          Uninterruptibles.awaitUninterruptibly(released);
        });
    rig.put("in/large.json", records(1, 5000));
    rig.define(pipe());
    try {
      Uninterruptibles.awaitUninterruptibly(reading);
      rig.put("in/small.json", records(0, 1));
      soon(() -> rig.assertHolds(1));
      rig.define(changed(pipe(), "p", true, true));
    } finally {
      released.countDown();
    }
    awaitListing();
    rig.assertHolds(1);
    rig.define(pipe());
    rig.awaitHolds(5000);
  }

  @Test
  void anObjectThatIsReplacedInMidLoadGivesOnlyItsNewRecords() {
    rig.put("in/large.json", records(10_000, 15_000));
    beforeSecondRead("in/large.json", () -> rig.put("in/large.json", records(0, 5000)));
    rig.define(pipe(Map.of("LIST_INTERVAL", "3600"), copy -> {}));
    rig.awaitHolds(5000);
  }

  @Test
  void aPausedPipeQueuesAndItsQueueOutlivesTheServer() {
    rig.define(changed(pipe(), "p", true, true));
    rig.put("in/a.json", records(0, 1));
    rig.put("in/gone.json", records(7, 8));
    rig.put("in/no-longer.wanted", records(8, 9));
    soon(() -> assertThat(rig.status().pendingFiles()).isEqualTo(3));
    assertThat(rig.status().state()).isEqualTo(State.PAUSED);
    rig.assertHolds(0);

    rig.pipes.close();
    S3.client().deleteObject(request -> request.bucket(rig.bucket).key("in/gone.json"));
    rig.catalog
        .definitions()
        .put(
            changed(
                pipe(Map.of(), copy -> copy.pattern = Optional.of(".*json")), "p", false, false));
    rig.startPipes();
    rig.awaitHolds(1);
  }

  @Test
  void withoutAutoIngestOnlyRefreshLoads() {
    rig.put("in/d/one/a.json", records(0, 1));
    rig.put("in/d/two/a.json", records(1, 2));
    rig.put("in/e/a.json", records(9, 10));
    rig.define(changed(pipe(Map.of(), copy -> copy.path = "d/"), "p", false, false));

    assertThat(refresh("", Optional.of(Instant.now().plusSeconds(60)))).isEmpty();
    assertThat(refresh("one/", Optional.empty())).containsExactly("d/one/a.json");
    rig.awaitHolds(1);
    assertThat(refresh("", Optional.of(Instant.EPOCH))).containsExactly("d/two/a.json");
    rig.awaitHolds(2);
  }

  @Test
  void aPrefixContinuesTheLocationAndTheLastLoadOutlivesARestart() {
    rig.put("in/n8.json", records(0, 1));
    rig.put("in/n9.json", records(9, 10));
    rig.define(changed(pipe(Map.of(), copy -> copy.path = "n"), "p", false, false));
    assertThat(refresh("8", Optional.empty())).containsExactly("n8.json");
    rig.awaitHolds(1);

    rig.pipes.close();
    rig.startPipes();
    assertThat(rig.status().lastIngestedAt()).isPresent();
    assertThat(rig.status().lastIngestedPath()).contains("n8.json");
  }

  @Test
  void aBareEndpointWithoutTlsGetsAdvice() {
    rig.define(
        FileRig.stage(
            "s3compat://" + rig.bucket,
            Map.of("ENDPOINT", FileRig.S3.endpoint().getAuthority()),
            FileRig.KEYS));
    assertRefused(() -> rig.copy(copy -> {}), ErrorCode.INPUT_UNAVAILABLE, "with http://");
  }

  private List<String> refresh(String prefix, Optional<Instant> modifiedAfter) {
    List<String> queued = new ArrayList<>();
    rig.pipes.refresh(PIPE, prefix, modifiedAfter, queued::add);
    return queued;
  }

  @Test
  void stopsWhileSomethingItNamesIsMissingAndFillsANewTable() {
    Definition.FileFormat format =
        new Definition.FileFormat(TableName.of("f"), Map.of("TYPE", "JSON"));
    rig.put("in/a.json", records(0, 1));
    rig.define(
        pipe(
            Map.of(),
            copy -> copy.format = new FormatChoice(Optional.of(format.name()), Map.of())));
    assertThat(rig.status().state()).isEqualTo(State.STOPPED_FILE_FORMAT_DROPPED);
    rig.define(format);
    rig.awaitHolds(1);

    rig.drop(Definition.Stage.class, STAGE);
    assertThat(rig.status().state()).isEqualTo(State.STOPPED_STAGE_DROPPED);
    assertThat(rig.status().lastIngestedPath()).hasValue("a.json");
    assertRefused(() -> refresh("", Optional.empty()), ErrorCode.BAD_REQUEST, "no stage s");
    rig.define(rig.stageAt(S3.endpoint()));

    rig.catalog.tables().drop(TABLE);
    assertThat(rig.status().state()).isEqualTo(State.STOPPED_MISSING_TABLE);
    rig.catalog.tables().create(TABLE);
    soon(() -> rig.assertHolds(1));
    rig.catalog.tables().replace(TABLE, Table.Declaration.INFERRED);
    soon(() -> rig.assertHolds(1));

    rig.drop(Definition.Pipe.class, PIPE);
    assertRefused(rig::status, ErrorCode.NOT_FOUND, "no pipe p");
  }

  @Test
  void badPipesStopNoOtherAndAnOutagePasses() {
    try (TcpProxy proxy = new TcpProxy(S3.port())) {
      proxy.stop();
      rig.pipes.close();
      Definitions definitions = rig.catalog.definitions();
      Definition.Stage away = rig.stageAt(proxy.endpoint());
      definitions.put(
          new Definition.Stage(
              TableName.of("away"), away.url(), away.options(), Map.of(), KEYS, FormatChoice.NONE));
      definitions.put(
          changed(
              pipe(
                  Map.of(),
                  copy -> {
                    copy.stage = TableName.of("away");
                    copy.path = "late";
                  }),
              "a",
              true,
              false));
      definitions.put(
          changed(
              pipe(Map.of(), copy -> copy.transform = Optional.of("SELECT")), "b", true, false));
      definitions.put(
          changed(pipe(Map.of("LIST_INTERVAL", "never"), copy -> {}), "c", true, false));
      definitions.put(pipe(Map.of(), copy -> copy.path = "early"));
      rig.put("in/early.json", records(0, 1));
      rig.put("in/late.json", records(1, 2));
      rig.startPipes();

      soon(() -> rig.assertHolds(1));
      soon(
          () ->
              assertThat(
                      Stream.of("a", "b", "c")
                          .map(name -> rig.pipes.status(TableName.of(name)).state()))
                  .containsExactly(
                      State.STALLED_EXECUTION_ERROR,
                      State.STALLED_COMPILATION_ERROR,
                      State.STALLED_INITIALIZATION_ERROR));
      proxy.start();
      soon(() -> rig.assertHolds(2));
      soon(() -> assertThat(rig.pipes.status(TableName.of("a")).state()).isEqualTo(State.RUNNING));
    }
  }
}
