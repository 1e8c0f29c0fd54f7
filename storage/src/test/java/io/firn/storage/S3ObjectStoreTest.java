package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.testing.Loopback;
import io.firn.testing.S3Server;
import io.firn.testing.S3Server.Method;
import io.firn.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

class S3ObjectStoreTest extends ObjectStoreContract {
  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();

  @TempDir Path data;
  private TableStore store;

  @BeforeEach
  void openStore() {
    s3.put(bucket, "firn-neighbour/a", new byte[1]);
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

  @ParameterizedTest
  @CsvSource({"AES256, '', 100, 1", "aws:kms, some-key, 100, 1", "aws:kms, some-key, 17000000, 2"})
  void everyWriteIsEncrypted(String encryption, String keyId, int size, int puts) {
    long before = s3.requests(Method.PUT);
    try (TableStore encrypting =
        open(Map.of("storage.encryption", encryption, "storage.kms_key_id", keyId))) {
      put(encrypting, "a", new byte[size]);
    }
    HeadObjectResponse head =
        s3.client().headObject(request -> request.bucket(bucket).key("firn/a"));
    assertThat(head.serverSideEncryptionAsString()).isEqualTo(encryption);
    assertThat(Objects.toString(head.ssekmsKeyId(), "")).endsWith(keyId);
    assertThat(s3.requests(Method.PUT) - before).isEqualTo(puts);
  }

  @Test
  void aListingRunsOverPages() {
    List<String> keys = IntStream.range(1000, 2010).mapToObj(n -> "a/" + n).toList();
    keys.parallelStream().forEach(this::put);
    assertThat(store.list("a/")).isEqualTo(keys);
  }

  @ParameterizedTest
  @CsvSource({
    "storage.url, s3://absent, INVALID_SETTING, The bucket does not exist",
    "storage.secret_key, wrong-secret, INVALID_SETTING, Access was refused",
    "storage.access_key, wrong-secret, INVALID_SETTING, Access was refused"
  })
  void aBadSettingStopsTheStart(String setting, String value, ErrorCode code, String advice) {
    assertThatThrownBy(() -> open(Map.of(setting, value)))
        .isInstanceOfSatisfying(
            FirnException.class,
            e -> {
              assertThat(e.code()).isEqualTo(code);
              assertThat(Throwables.getStackTraceAsString(e))
                  .contains(advice)
                  .doesNotContain("wrong-secret", Loopback.SECRET_KEY, Loopback.ACCESS_KEY);
            });
  }

  @Test
  void aWriteOutlivesALostReplyButNotAnOutage() throws IOException {
    try (TcpProxy proxy = new TcpProxy(s3.port());
        TableStore distant = open(Map.of("storage.endpoint", proxy.endpoint().toString()))) {
      proxy.swallowNextReply();
      put(distant, "kept", new byte[] {7});
      assertThat(proxy.swallowed()).isEqualTo(1);

      proxy.stop();
      assertThatThrownBy(() -> put(distant, "lost.parquet", new byte[1]))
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

  private TableStore open(Map<String, String> overrides) {
    Map<String, String> settings = new HashMap<>(s3.storageSettings(bucket));
    settings.putAll(overrides);
    return TableStore.open(SettingsLoader.forData(data, settings));
  }
}
