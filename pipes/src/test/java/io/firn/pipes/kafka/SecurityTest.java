package io.firn.pipes.kafka;

import static io.firn.pipes.kafka.KafkaRig.expectError;
import static io.firn.pipes.kafka.KafkaRig.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.Secret;
import io.firn.pipes.RunningPipe;
import io.firn.query.load.PipeStatus;
import io.firn.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SASL and TLS against a real listener. */
class SecurityTest {
  private final KafkaBroker broker = KafkaBroker.shared();
  private final String topic = broker.newTopic(1);
  private KafkaRig rig;

  @BeforeEach
  void open(@TempDir Path data) {
    rig = new KafkaRig(data, Map.of());
    send(broker, topic, 1, 0, 3);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void readsWithPlainAndAnInlineCertificate() throws IOException {
    start("PLAIN", KafkaBroker.PASSWORD, inlineCertificate());
    rig.expect(0, 3);
  }

  @Test
  void readsWithScramAndACertificateFile() throws Exception {
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
    broker
        .admin()
        .alterUserScramCredentials(
            List.of(new UserScramCredentialUpsertion(KafkaBroker.USER, scram, "made-up")))
        .all()
        .get();
    Path file =
        Files.copy(
            broker.certificate(), Files.createDirectories(rig.settings.inbox()).resolve(".ca.pem"));
    start(
        "SCRAM-SHA-256",
        "made-up",
        Map.of("ssl.truststore.type", "PEM", "ssl.truststore.location", file.toString()));
    rig.expect(0, 3);
  }

  @Test
  void showsAWrongPasswordWithoutQuotingIt() throws IOException {
    RunningPipe pipe = start("PLAIN", "wrong-password", inlineCertificate());
    expectError(pipe, "Authentication failed");
    assertThat(pipe.status().state()).isEqualTo(PipeStatus.State.STALLED_INITIALIZATION_ERROR);
    assertThat(pipe.status().toString()).doesNotContain("wrong-password");
  }

  @Test
  void doesNotTrustAnUnknownCertificate() {
    expectError(start("PLAIN", KafkaBroker.PASSWORD, Map.of()), "SSL handshake failed");
    assertThat(rig.rows()).isEmpty();
  }

  private Map<String, String> inlineCertificate() throws IOException {
    return Map.of(
        "ssl.truststore.type",
        "PEM",
        "ssl.truststore.certificates",
        Files.readString(broker.certificate()));
  }

  private RunningPipe start(String mechanism, String password, Map<String, String> trust) {
    Map<String, String> properties = new HashMap<>(trust);
    properties.put("security.protocol", "SASL_SSL");
    properties.put("sasl.mechanism", mechanism);
    String login =
        "org.apache.kafka.common.security.%sLoginModule required username=\"%s\" password=\"%s\";"
            .formatted(
                mechanism.equals("PLAIN") ? "plain.Plain" : "scram.Scram",
                KafkaBroker.USER,
                password);
    return rig.start(
        rig.resolve(
            KafkaRig.stage(
                "kafka://" + broker.secureAddress() + "/" + topic,
                properties,
                Map.of("sasl.jaas.config", new Secret(login))),
            KafkaRig.pipe(Optional.empty(), Map.of(), Map.of())));
  }
}
