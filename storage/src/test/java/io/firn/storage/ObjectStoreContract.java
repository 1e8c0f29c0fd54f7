package io.firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.firn.core.FirnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store does. */
abstract class ObjectStoreContract {
  /** More than one part of a multipart upload. */
  static final int LARGE = 17 << 20;

  abstract ObjectStore store();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16 << 20, 34_000_000})
  void anObjectExistsOnceFinished(int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    try (ObjectStore.Upload upload = store().create("a/b/c.parquet")) {
      upload.write(ByteBuffer.wrap(content, 0, size / 2));
      upload.write(ByteBuffer.wrap(content, size / 2, size - size / 2));
      assertThatThrownBy(() -> store().read("a/b/c.parquet")).isInstanceOf(FirnException.class);
      upload.finish();
    }
    try (InputStream in = store().read("a/b/c.parquet")) {
      assertThat(Arrays.mismatch(in.readAllBytes(), content)).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 1, a", "2, 3, cde", "5, 1, f", "4, 99, ef"})
  void readsARange(long offset, long length, String expected) throws IOException {
    put("abcdef");
    try (InputStream in = store().read("abcdef", offset, length)) {
      assertThat(in).hasContent(expected);
    }
  }

  @Test
  void skipsWithinARange() throws IOException {
    put("abcdef");
    try (InputStream in = store().read("abcdef", 1, 4)) {
      assertThat(in.read()).isEqualTo('b');
      in.skipNBytes(2);
      assertThat(in).hasContent("e");
    }
  }

  @Test
  void anUnfinishedUploadIsListedUntilAbandonedOrDeleted() {
    ObjectStore.Upload abandoned = store().create("a/abandoned");
    abandoned.write(ByteBuffer.allocate(LARGE));
    try (ObjectStore.Upload crashed = store().create("a/crashed")) {
      crashed.write(ByteBuffer.allocate(LARGE));
      // Azure knows of an upload only once its first part has arrived.
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> assertThat(store().list("a/")).containsExactly("a/abandoned", "a/crashed"));
      abandoned.close();
      store().delete("a/crashed");
      store().delete("a/crashed");
      assertThat(store().list("")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"'', a/1 a/b/2 ab", "a, a/1 a/b/2 ab", "a/, a/1 a/b/2", "a/b, a/b/2", "x/y, ''"})
  void listsByPrefix(String prefix, String expected) {
    List.of("a/1", "a/b/2", "ab", "a/deleted").forEach(this::put);
    store().delete("a/deleted");
    assertThat(String.join(" ", store().list(prefix))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "../a", "a/../../b", "/a", "a/", "a//b", "a\\b", "a\0", "a~"})
  void aKeyCannotLeaveTheRoot(String key) {
    assertThatThrownBy(() -> store().create(key)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> store().delete(key)).isInstanceOf(IllegalArgumentException.class);
  }

  void put(String key) {
    store().put(key, key.getBytes(UTF_8));
  }
}
