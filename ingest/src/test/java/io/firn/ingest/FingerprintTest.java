package io.firn.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FingerprintTest {
  @Test
  void isTheSameHoweverItIsDivided() {
    Random random = new Random(1);
    Fingerprint whole = new Fingerprint();
    Fingerprint joined = new Fingerprint();
    for (int piece = 0; piece < 200; piece++) {
      Fingerprint part = new Fingerprint();
      for (int i = random.nextInt(300); i > 0; i--) {
        long hash = random.nextInt(4) == 0 ? -1 : random.nextLong();
        whole.add(hash);
        part.add(hash);
      }
      joined.addAll(part);
      assertThat(joined.bodyHash()).isEqualTo(whole.bodyHash());
    }
  }

  /** Ledgers hold these values: a change would load every file again. */
  @Test
  void neverChanges() {
    Fingerprint fingerprint = new Fingerprint();
    Stream.of("{\"a\":1}", "[]")
        .forEach(text -> fingerprint.add(Fingerprint.hash(text.getBytes(UTF_8), 0, text.length())));
    assertThat(fingerprint.bodyHash()).isEqualTo("2:1cb535898992a17");
  }
}
