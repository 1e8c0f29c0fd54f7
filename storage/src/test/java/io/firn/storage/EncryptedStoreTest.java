package io.firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.BaseEncoding;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptedStoreTest {
  private static final String KEY = "A".repeat(43) + "=";
  private static final String OTHER_KEY = "E".repeat(43) + "=";

  /** The clear bytes of a file's first segment, and of each later one. */
  private static final int FIRST = 16_328;

  private static final int LATER = 16_368;

  @TempDir Path data;

  private TableStore open(String key, String oldKeys) {
    return TableStore.open(
        SettingsLoader.forData(
            data, Map.of("encryption.key", key, "encryption.old_keys", oldKeys)));
  }

  private static byte[] content(int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    return content;
  }

  private static byte[] all(InputStream opened) throws IOException {
    try (InputStream in = opened) {
      return in.readAllBytes();
    }
  }

  private static void assertFails(ErrorCode code, String words, ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(FirnException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words)
        .hasMessageNotContainingAny(KEY, OTHER_KEY);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, FIRST - 1, FIRST, FIRST + 1, FIRST + LATER, 600_000})
  void everyRangeAroundASegmentsEdgeReadsBack(int size) throws IOException {
    byte[] content = content(size);
    int[] edges = {0, 1, FIRST - 1, FIRST, FIRST + 1, FIRST + LATER, size - 1, size, size + 9};
    try (TableStore store = open(KEY, "")) {
      String name = store.keyring().name("a/b.parquet");
      store.put(name, content);
      assertThat(all(store.read(name))).isEqualTo(content);
      for (int start : IntStream.of(edges).filter(edge -> edge >= 0 && edge < size).toArray()) {
        for (int end : IntStream.of(edges).filter(edge -> edge > start).toArray()) {
          assertThat(all(store.read(name, start, end - start)))
              .isEqualTo(Arrays.copyOfRange(content, start, Math.min(end, size)));
        }
      }
      assertThat(store.localPath(name)).as("a copy in clear").doesNotExist();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "the header's length, 0, 0",
    "the salt, 5, 0",
    "the middle, 20000, 0",
    "the last tag, 40087, 0",
    "cut by a byte, -1, 40087",
    "cut at a segment's end, -1, 32768",
    "cut in a tag, -1, 32770",
    "cut after the header, -1, 40",
    "cut in the header, -1, 7",
    "lengthened, -1, 40089"
  })
  void damageIsNoticed(String where, int flipped, int length) throws IOException {
    try (TableStore store = open(KEY, "")) {
      String name = store.keyring().name("a/b.parquet");
      store.put(name, content(40_000));
      Path file = data.resolve("store").resolve(name);
      byte[] whole = Files.readAllBytes(file);
      byte[] damaged = Arrays.copyOf(whole, flipped < 0 ? length : whole.length);
      if (flipped >= 0) {
        damaged[flipped] ^= 1;
      }
      Files.write(file, damaged);
      assertFails(ErrorCode.DAMAGED_FILE, name, () -> all(store.read(name)));
      assertFails(ErrorCode.DAMAGED_FILE, name, () -> all(store.read(name, 17_000, 23_000)));
      Files.write(file, whole);
      assertThat(all(store.read(name))).as(where).isEqualTo(content(40_000));
    }
  }

  @Test
  void aRangeMaySkipWholeSegments() throws IOException {
    byte[] content = content(100_000);
    try (TableStore store = open(KEY, "")) {
      String name = store.keyring().name("a/b.parquet");
      store.put(name, content);
      InputStream in = store.read(name, 10, 90_000);
      assertThat(in.readNBytes(10)).isEqualTo(Arrays.copyOfRange(content, 10, 20));
      in.skipNBytes(3 * LATER);
      assertThat(all(in)).isEqualTo(Arrays.copyOfRange(content, 20 + 3 * LATER, 90_010));
    }
  }

  @Test
  void noFileStandsInForAnother() throws IOException {
    try (TableStore store = open(KEY, "")) {
      String name = store.keyring().name("a/b.parquet");
      String other = store.keyring().name("a/c.parquet");
      store.put(name, content(10));
      Files.copy(data.resolve("store").resolve(name), data.resolve("store").resolve(other));
      assertFails(ErrorCode.DAMAGED_FILE, other, () -> all(store.read(other)));
    }
  }

  @Test
  void oldKeysReadAndAMissingOneIsNamed() throws IOException {
    try (TableStore first = open(KEY, "");
        TableStore rotated = open(OTHER_KEY, KEY);
        TableStore lacking = open(OTHER_KEY, "")) {
      String name = first.keyring().name("a/b.parquet");
      String id = first.keyring().currentId();
      first.put(name, content(10));
      byte[] value = first.keyring().seal(content(9000));
      assertThat(all(rotated.read(name))).isEqualTo(content(10));
      assertThat(rotated.keyring().open(value, "it")).isEqualTo(content(9000));
      assertFails(ErrorCode.MISSING_KEY, id, () -> lacking.read(name));
      assertFails(ErrorCode.MISSING_KEY, id, () -> lacking.keyring().open(value, "it"));
      value[100] ^= 1;
      assertFails(ErrorCode.DAMAGED_FILE, "a row", () -> first.keyring().open(value, "a row"));
    }
  }

  @Test
  void theStoredFormatStaysReadable() throws IOException {
    try (TableStore store = open(KEY, "")) {
      String name = "a/b.k629557343aee465.enc";
      new LocalObjectStore(data.resolve("store"))
          .put(
              name,
              BaseEncoding.base64()
                  .decode(
                      "KJbxzad9Su5jeXPAnrh4nYu3YBbEvDw0fQE8A2z7ZjcKzBCrHASK1Qfho7HD/plpO7IqFQzNik5u+JhV"));
      assertThat(store.read(name)).hasContent("file");
      assertThat(
              store
                  .keyring()
                  .open(
                      BaseEncoding.base64()
                          .decode(
                              "/ms2Mjk1NTczNDNhZWU0NjUoxIcgPiDaEITGtAks43BdcD0ernd0PWjkg2iHrn4GENHBo5pZGVcmkVh8yFsGwW9pu6rzBgzuufkVzrQG"),
                      "it"))
          .asString(UTF_8)
          .isEqualTo("value");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hunter2, '', encryption.key is not valid",
    "none, hunter2, encryption.old_keys is not valid",
    "'', AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=, needs encryption.key"
  })
  void badKeysAreRefusedUnseen(String key, String oldKeys, String words) {
    assertFails(ErrorCode.INVALID_SETTING, words, () -> open(key, oldKeys));
    assertThatThrownBy(() -> open(key, oldKeys)).hasMessageNotContaining("hunter2");
  }
}
