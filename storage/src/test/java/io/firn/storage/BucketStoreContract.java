package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a store in any cloud does. Its URL ends with {@code /firn}. */
abstract class BucketStoreContract extends ObjectStoreContract {
  @TempDir Path data;
  TableStore store;

  abstract Map<String, String> settings();

  abstract int port();

  @BeforeEach
  void openStore() {
    String neighbour = settings().get("storage.url") + "-neighbour";
    try (TableStore other = open(Map.of("storage.url", neighbour))) {
      other.put("a", new byte[1]);
    }
    store = open(Map.of());
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Override
  ObjectStore store() {
    return store;
  }

  @Test
  void aWriteOutlivesALostReplyButNotAnOutage() throws IOException {
    try (TcpProxy proxy = new TcpProxy(port());
        TableStore distant = open(Map.of("storage.endpoint", proxy.endpoint().toString()))) {
      proxy.swallowNextReply();
      distant.put("kept", new byte[] {7});
      assertThat(proxy.swallowed()).isEqualTo(1);
      proxy.stop();
      assertThatThrownBy(() -> distant.put("lost.parquet", new byte[1]))
          .isInstanceOfSatisfying(
              FirnException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.STORAGE_UNAVAILABLE));
      assertThat(distant.localPath("lost.parquet")).doesNotExist();
      assertThatThrownBy(() -> open(Map.of("storage.endpoint", proxy.endpoint().toString())))
          .hasMessageContaining("Check storage.endpoint");
      proxy.start();
      assertThat(distant.list("")).containsExactly("kept");
    }
  }

  void assertListsOverPages() {
    List<String> keys = IntStream.range(1000, 2010).mapToObj(n -> "a/" + n).toList();
    keys.parallelStream().forEach(this::put);
    assertThat(store.list("a/")).isEqualTo(keys);
  }

  void assertStopsTheStart(Map<String, String> overrides, String advice, String... secrets) {
    assertThatThrownBy(() -> open(overrides))
        .isInstanceOfSatisfying(
            FirnException.class,
            e -> {
              assertThat(e.code()).isEqualTo(ErrorCode.INVALID_SETTING);
              assertThat(Throwables.getStackTraceAsString(e))
                  .contains(advice)
                  .doesNotContain(secrets);
            });
  }

  TableStore open(Map<String, String> overrides) {
    Map<String, String> settings = new HashMap<>(settings());
    settings.putAll(overrides);
    return TableStore.open(SettingsLoader.forData(data, settings));
  }
}
