package io.firn.pipes.files;

import static io.firn.pipes.files.FileRig.KEYS;
import static io.firn.pipes.files.FileRig.S3;
import static io.firn.pipes.files.FileRig.STAGE;
import static io.firn.pipes.files.FileRig.TABLE;
import static io.firn.pipes.files.FileRig.assertRefused;
import static io.firn.pipes.files.FileRig.lines;
import static io.firn.pipes.files.FileRig.records;
import static io.firn.pipes.files.FileRig.stage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.firn.catalog.Copy;
import io.firn.catalog.Definition;
import io.firn.catalog.Definition.FormatChoice;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.Secret;
import io.firn.core.TableName;
import io.firn.pipes.files.FileRig.CopyOf;
import io.firn.query.load.Loader.Copied;
import io.firn.testing.Loopback;
import io.firn.testing.S3Server;
import io.firn.testing.TcpProxy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends RigTest {
  private static final String BAD = "{\"n\":1}\n{oops\n";

  private List<String> copy(String onError) {
    return summary(rig.copy(copy -> copy.options = Map.of("ON_ERROR", onError)));
  }

  private static List<String> summary(List<Copied> rows) {
    return rows.stream()
        .map(
            row ->
                row.url().replaceFirst(".*?/in/", "") + " " + row.status() + " " + row.rowsLoaded())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ABORT_STATEMENT", "SKIP_FILE"})
  void loadsEachFileOnceAndPassesOverWhatIsNotData(String onError) {
    rig.put("in/a b+c%2B.json", records(0, 1));
    rig.put("in/x/part.json", records(1, 2));
    rig.put("in/y/part.json", records(2, 5000));
    Stream.of("in/_SUCCESS", "in/.hidden", "in/_temporary/0/a.json", "inner/a.json")
        .forEach(key -> rig.put(key, records(0, 1)));
    rig.put("in/folder/", "");

    assertThat(copy(onError))
        .containsExactly(
            "a b+c%2B.json LOADED 1", "x/part.json LOADED 1", "y/part.json LOADED 4998");
    long reads = S3.requests(S3Server.Method.GET);
    assertThat(copy(onError)).isEmpty();
    assertThat(S3.requests(S3Server.Method.GET)).isEqualTo(reads);
    rig.assertHolds(5000);

    rig.put("in/x/part.json", records(1, 2) + records(5000, 5002));
    assertThat(copy(onError)).containsExactly("x/part.json LOADED 2");
    rig.assertHolds(5002);
  }

  @Test
  void aBadFileAbortsTheStatementEachTimeUnlessOnErrorSaysOtherwise() {
    rig.put("in/a.json", records(0, 1));
    rig.put("in/b.json", BAD);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertRefused(() -> rig.copy(copy -> copy.purge = true), ErrorCode.MALFORMED_INPUT, "b.json");
    }
    rig.assertHolds(0);
    assertThat(rig.objects()).hasSize(2);

    assertThat(copy("SKIP_FILE")).containsExactly("a.json LOADED 1", "b.json LOAD_FAILED 0");
    assertThat(rig.copy(copy -> copy.options = Map.of("ON_ERROR", "SKIP_FILE_3")))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(List.of(row.status(), row.errorsSeen(), row.errorLimit()))
                  .isEqualTo(List.of("PARTIALLY_LOADED", 1L, 3L));
              assertThat(row.firstReject().orElseThrow().line()).isEqualTo(2);
            });
    rig.assertHolds(2);
  }

  @Test
  void choosesFilesByNameAndPatternAndForcesThem() {
    rig.put("in/d/a.json", records(0, 1));
    rig.put("in/d/b.json", records(1, 2));
    rig.put("in/d/b.json.bak", records(9, 10));

    assertRefused(
        () -> rig.copy(copy -> copy.files = List.of("d/a.json", "gone")),
        ErrorCode.NOT_FOUND,
        "/in/gone");
    assertRefused(() -> rig.copy(copy -> copy.files = List.of("../x")), ErrorCode.FORBIDDEN, "..");
    assertThat(
            summary(
                rig.copy(
                    copy -> {
                      copy.path = "d";
                      copy.files = List.of("a.json", "a.json");
                    })))
        .containsExactly("d/a.json LOADED 1");
    assertThat(summary(rig.copy(copy -> copy.pattern = Optional.of(".*[.]json"))))
        .containsExactly("d/b.json LOADED 1");
    rig.assertHolds(2);
    assertThat(
            summary(
                rig.copy(
                    copy -> {
                      copy.path = "d/a";
                      copy.options = Map.of("FORCE", "TRUE");
                    })))
        .containsExactly("d/a.json LOADED 1");
    assertThat(rig.rows(TABLE)).hasSize(3);
  }

  @Test
  void listsByPrefixAndWholePath() {
    Stream.of("in/d/a.json", "in/d/e/b.json", "in/d2.json", "in/d/_SUCCESS")
        .forEach(key -> rig.put(key, "1"));
    Definition.Stage stage = rig.stageAt(S3.endpoint());

    assertThat(rig.list(stage, "d", Optional.empty()))
        .containsExactlyInAnyOrder("d/_SUCCESS", "d/a.json", "d/e/b.json", "d2.json");
    assertThat(rig.list(stage, "d/", Optional.of("[a-z]+[.]json"))).containsExactly("d/a.json");
    assertThat(rig.list(stage, "d/", Optional.of("in/d/e/.*"))).containsExactly("d/e/b.json");
    assertThat(rig.list(stage, "", Optional.of("json"))).isEmpty();
  }

  @Test
  void noPatternHangs() {
    rig.put("in/" + "a".repeat(200), "1");
    Definition.Stage stage = rig.stageAt(S3.endpoint());

    assertThat(rig.list(stage, "", Optional.of("(.*a){40}b"))).isEmpty();
    assertThat(rig.list(stage, "", Optional.of("(".repeat(490) + "a*" + ")".repeat(490))))
        .hasSize(1);
    assertRefused(
        () -> rig.list(stage, "", Optional.of("((a{1000}){1000}){1000}")),
        ErrorCode.INVALID_OPTION,
        "too large");
    assertRefused(
        () -> rig.list(stage, "", Optional.of("*.json")),
        ErrorCode.INVALID_OPTION,
        "regular expression");
  }

  @Test
  void purgesOnlyWhatWasLoadedWholeAndIsUnchanged() {
    rig.put("in/earlier.json", records(0, 1));
    rig.copy(copy -> {});
    rig.put("in/bad.json", BAD);
    rig.put("in/good.json", records(2, 3));
    rig.copy(
        copy -> {
          copy.purge = true;
          copy.options = Map.of("ON_ERROR", "CONTINUE");
        });
    assertThat(rig.objects()).containsExactly("bad.json", "earlier.json");

    rig.put("in/replaced.json", records(3, 4));
    rig.catalog.tables().onChange(table -> rig.put("in/replaced.json", records(4, 6)));
    rig.copy(copy -> copy.purge = true);
    rig.assertHolds(4);
    assertThat(rig.objects()).contains("replaced.json");
  }

  @Test
  void laterLayersOfOptionsWin() {
    rig.put("in/a.json", "[{\"n\":0},{\"n\":1}]");
    Definition.Stage plain = rig.stageAt(S3.endpoint());
    TableName whole = TableName.of("whole");
    rig.define(
        new Definition.FileFormat(whole, Map.of("TYPE", "JSON", "STRIP_OUTER_ARRAY", "FALSE")));
    rig.define(
        new Definition.Stage(
            STAGE,
            plain.url(),
            plain.options(),
            Map.of(),
            KEYS,
            new FormatChoice(Optional.of(whole), Map.of())));

    assertThat(summary(rig.copy(copy -> {}))).containsExactly("a.json LOADED 1");
    rig.catalog.tables().replace(TABLE, Table.Declaration.INFERRED);
    rig.copy(
        copy ->
            copy.format = new FormatChoice(Optional.empty(), Map.of("STRIP_OUTER_ARRAY", "TRUE")));
    rig.assertHolds(2);
  }

  @Test
  void oneFileLoadsIntoEachTableButOnceThroughTwoStages() {
    rig.put("in/a.json", records(0, 1));
    TableName other = rig.catalog.tables().create(TableName.of("other")).name();
    rig.copy(copy -> {});
    rig.copy(copy -> copy.table = other);
    assertThat(rig.rows(other)).isEqualTo(lines(0, 1));

    rig.define(stage("s3://" + rig.bucket, Map.of("ENDPOINT", S3.endpoint() + "/"), KEYS));
    assertThat(rig.copy(copy -> {})).isEmpty();
    try (TcpProxy elsewhere = new TcpProxy(S3.port())) {
      rig.define(rig.stageAt(elsewhere.endpoint()));
      assertThat(rig.copy(copy -> {})).as("another endpoint is another bucket").hasSize(1);
    }
  }

  @Test
  void readsEveryMemberAndFrameAndFailsACutOne() throws IOException {
    byte[] members = Bytes.concat(gzip(records(0, 20_000)), gzip(records(20_000, 20_001)));
    S3.put(rig.bucket, "in/a.json.gz", members);
    S3.put(
        rig.bucket,
        "in/b.json.zst",
        Bytes.concat(
            Zstd.compress(records(20_001, 20_002).getBytes(UTF_8)),
            Zstd.compress(records(20_002, 20_003).getBytes(UTF_8))));
    S3.put(rig.bucket, "in/cut.json.gz", Arrays.copyOf(members, members.length - 10));

    assertThat(copy("SKIP_FILE"))
        .containsExactly(
            "a.json.gz LOADED 20001", "b.json.zst LOADED 2", "cut.json.gz LOAD_FAILED 0");
    rig.assertHolds(20_003);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ABORT_STATEMENT", "SKIP_FILE"})
  void canBeCancelled(String onError) {
    rig.put("in/a.json", records(0, 1));
    Copy copy = CopyOf.with(it -> it.options = Map.of("ON_ERROR", onError));
    AtomicInteger checks = new AtomicInteger();
    assertRefused(
        () -> rig.pipes.copy(copy, () -> checks.incrementAndGet() > 1),
        ErrorCode.QUERY_CANCELLED,
        "cancelled");
    rig.assertHolds(0);
  }

  @Test
  void saysWhyAStageCannotBeReadAndShowsNoSecret() {
    Map<String, String> endpoint = Map.of("ENDPOINT", S3.endpoint().toString());
    rig.define(stage("s3compat://no-such-bucket/", endpoint, KEYS));
    assertRefused(() -> rig.copy(copy -> {}), ErrorCode.NOT_FOUND, "NoSuchBucket");

    rig.define(
        stage(
            "s3compat://" + rig.bucket,
            endpoint,
            Map.of(
                "AWS_KEY_ID",
                new Secret(Loopback.ACCESS_KEY),
                "AWS_SECRET_KEY",
                new Secret("wrong-secret"))));
    assertThatThrownBy(() -> rig.copy(copy -> {}))
        .hasMessageContaining("SignatureDoesNotMatch")
        .hasMessageNotContainingAny("wrong-secret", Loopback.ACCESS_KEY)
        .hasNoCause();
  }
}
