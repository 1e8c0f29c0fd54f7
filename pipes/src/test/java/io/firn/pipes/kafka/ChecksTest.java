package io.firn.pipes.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.firn.config.SettingsLoader;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import io.firn.query.load.Loader.SeekTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused before any broker is contacted. */
class ChecksTest {
  private static final String URL = "kafka://127.0.0.1:9092/t";

  @TempDir Path data;

  private ClientProperties check(Map<String, String> properties, Map<String, Secret> credentials) {
    return new ClientProperties(
        KafkaUrl.parse(URL),
        KafkaRig.stage(URL, properties, credentials),
        SettingsLoader.forData(data, Map.of()));
  }

  @Test
  void readsAUrl() {
    assertThat(KafkaUrl.parse("kafka://127.0.0.1:1,[::1]:2/b.x,a"))
        .isEqualTo(new KafkaUrl("127.0.0.1:1,[::1]:2", List.of("a", "b.x")));
    assertThat(KafkaUrl.parse("kafka://localhost:1/").topics()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kafka://",
        "kafka://localhost/t",
        "kafka://localhost:65536/t",
        "kafka://localhost:1,/t",
        "kafka://me:hush@localhost:1/t",
        "kafka://localhost:1/t?password=hush",
        "kafka://localhost:1/a/b",
        "kafka://localhost:1/a,,b",
        "kafka://localhost:1/.."
      })
  void refusesAUrl(String url) {
    assertThatThrownBy(() -> KafkaUrl.parse(url))
        .isInstanceOf(FirnException.class)
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "isolation.level, read_uncommitted, cannot set",
    "enable.auto.commit, true, cannot set",
    "allow.auto.create.topics, true, cannot set",
    "bootstrap.servers, localhost:1, cannot set",
    "interceptor.classes, a.B, cannot set",
    "config.providers, file, cannot set",
    "sasl.login.callback.handler.class, a.B, cannot set",
    "sasl.kerberos.kinit.cmd, x, cannot set",
    "ssl.engine.factory.class, a.B, cannot set",
    "group.id, g, GROUP_ID",
    "sasl.jaas.config, hush, under CREDENTIALS",
    "SSL.KEY.PASSWORD, hush, under CREDENTIALS",
    "sasl.mechanism, GSSAPI, SCRAM-SHA-512",
    "ssl.keystore.type, PKCS11, PKCS12",
    "security.protocol, SASL_SSL, SASL needs",
    "fetch.max.bytes, lots, Not a number",
    "max.poll.records, 0, at least 1"
  })
  void refusesAProperty(String name, String value, String advice) {
    assertThatThrownBy(() -> check(Map.of(name, value), Map.of()))
        .isInstanceOf(FirnException.class)
        .hasMessageContaining(advice)
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "com.sun.security.auth.module.JndiLoginModule required username=\"a\" password=\"hush\";",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a\" password=\"hush\"; a.B required;",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a\n; a.B required x=\" password=\"hush\";",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a\" password=\"hush\""
      })
  void refusesALogin(String login) {
    assertThatThrownBy(
            () ->
                check(
                    Map.of("security.protocol", "SASL_SSL", "sasl.mechanism", "PLAIN"),
                    Map.of("sasl.jaas.config", new Secret(login))))
        .hasMessageContaining("must read")
        .hasMessageNotContaining("hush");
  }

  @Test
  void readsNoFileOutsideTheRoots() throws IOException {
    Path outside = Files.writeString(data.resolve("outside.pem"), "");
    Path inbox = Files.createDirectories(data.resolve("inbox"));
    for (Path file :
        List.of(
            outside,
            inbox.resolve("../outside.pem"),
            Files.createSymbolicLink(inbox.resolve("link"), outside))) {
      assertThatThrownBy(() -> check(Map.of("ssl.truststore.location", file.toString()), Map.of()))
          .hasMessageContaining("stages.file_roots");
    }
  }

  @Test
  void takesSecretsOutOfTheClientsErrors() {
    ClientProperties properties = check(Map.of(), Map.of("ssl.key.password", new Secret("hush")));
    assertThat(properties.explain(new KafkaException("bad", new IOException("key hush"))))
        .hasMessageEndingWith("bad: key ****")
        .hasNoCause();
  }

  static Stream<Arguments> wrongPipes() {
    Map<String, String> none = Map.of();
    return Stream.of(
        arguments(URL, null, none, Map.of("ON_ERROR", "SKIP_FILE"), "must be CONTINUE"),
        arguments(URL, null, Map.of("QUEUE_URL", "x"), none, "no option QUEUE_URL"),
        arguments(URL, null, Map.of("GROUP_ID", " "), none, "GROUP_ID"),
        arguments(URL, null, Map.of("START_POSITION", "soon"), none, "EARLIEST, LATEST or a time"),
        arguments(URL, "t.*", none, none, "either"),
        arguments("kafka://127.0.0.1:9092", null, none, none, "either"),
        arguments("kafka://127.0.0.1:9092", "(", none, none, "must be a regular expression"));
  }

  @ParameterizedTest(name = "{4}")
  @MethodSource("wrongPipes")
  void refusesAPipe(
      String url,
      String pattern,
      Map<String, String> options,
      Map<String, String> copyOptions,
      String advice) {
    assertThatThrownBy(
            () ->
                Subscription.of(
                    KafkaRig.pipe(Optional.ofNullable(pattern), options, copyOptions),
                    KafkaRig.stage(url, Map.of(), Map.of())))
        .isInstanceOf(FirnException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01",
        "2026-03-01 00:00:00",
        "2026-03-01T00:00Z",
        "2026-03-01 02:00:00.000 +02:00"
      })
  void readsAStartTime(String text) {
    Subscription subscription =
        Subscription.of(
            KafkaRig.pipe(Optional.empty(), Map.of("START_POSITION", text), Map.of()),
            KafkaRig.stage(URL, Map.of(), Map.of()));
    assertThat(subscription.start())
        .isEqualTo(new SeekTarget.Time(Instant.parse("2026-03-01T00:00:00Z")));
  }

  @Test
  void aRootThatHoldsTheDataFolderDoesNotOpenIt() throws IOException {
    Path own = Files.createDirectory(data.resolve("own"));
    Path key = Files.writeString(own.resolve("secret.key"), "");
    assertThatThrownBy(
            () ->
                new ClientProperties(
                    KafkaUrl.parse(URL),
                    KafkaRig.stage(
                        URL, Map.of("ssl.truststore.location", key.toString()), Map.of()),
                    SettingsLoader.forData(own, Map.of("stages.file_roots", data.toString()))))
        .hasMessageContaining("Firn's own");
  }
}
