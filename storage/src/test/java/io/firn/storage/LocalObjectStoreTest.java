package io.firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.FirnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalObjectStoreTest {
  @TempDir Path folder;
  private LocalObjectStore store;

  @BeforeEach
  void createStore() {
    store = new LocalObjectStore(folder.resolve("new/store"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 13_000_000})
  void anObjectExistsOnceFinished(int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    try (ObjectStore.Upload upload = store.create("a/b/c.parquet")) {
      upload.write(ByteBuffer.wrap(content, 0, size / 2));
      upload.write(ByteBuffer.wrap(content, size / 2, size - size / 2));
      assertThatThrownBy(() -> store.read("a/b/c.parquet")).isInstanceOf(FirnException.class);
      upload.finish();
    }
    try (InputStream in = store.read("a/b/c.parquet")) {
      assertThat(in.readAllBytes()).isEqualTo(content);
    }
  }

  @Test
  void anObjectIsNeverReplaced() {
    put("a");
    assertThatThrownBy(() -> put("a")).isInstanceOf(FirnException.class);
    assertThat(store.localPath("a")).hasContent("a");
  }

  @Test
  void anUnfinishedUploadIsListedUntilAbandonedOrDeleted() {
    ObjectStore.Upload abandoned = store.create("a/abandoned");
    try (ObjectStore.Upload crashed = store.create("a/crashed")) {
      crashed.write(ByteBuffer.allocate(1));
      assertThat(store.list("a/")).containsExactly("a/abandoned", "a/crashed");
      abandoned.close();
      store.delete("a/crashed");
      store.delete("a/crashed");
      assertThat(folder.resolve("new/store")).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @CsvSource({"'', a/1 a/b/2 ab", "a, a/1 a/b/2 ab", "a/, a/1 a/b/2", "a/b, a/b/2", "x/y, ''"})
  void listsByPrefix(String prefix, String expected) {
    List.of("a/1", "a/b/2", "ab").forEach(this::put);
    assertThat(String.join(" ", store.list(prefix))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "../a", "a/../../b", "/a", "a/", "a//b", "a\\b", "a\0", "a~"})
  void aKeyCannotLeaveTheRoot(String key) {
    assertThatThrownBy(() -> store.create(key)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> store.delete(key)).isInstanceOf(IllegalArgumentException.class);
  }

  private void put(String key) {
    try (ObjectStore.Upload upload = store.create(key)) {
      upload.write(ByteBuffer.wrap(key.getBytes(UTF_8)));
      upload.finish();
    }
  }
}
