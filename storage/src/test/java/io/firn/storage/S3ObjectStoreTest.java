package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.testing.Loopback;
import io.firn.testing.S3Server;
import io.firn.testing.S3Server.Method;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

class S3ObjectStoreTest extends BucketStoreContract {
  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();

  @Override
  Map<String, String> settings() {
    return s3.storageSettings(bucket);
  }

  @Override
  int port() {
    return s3.port();
  }

  @ParameterizedTest
  @CsvSource({"AES256, '', 100, 1", "aws:kms, some-key, 100, 1", "aws:kms, some-key, 17000000, 2"})
  void everyWriteIsEncrypted(String encryption, String keyId, int size, int puts) {
    long before = s3.requests(Method.PUT);
    try (TableStore encrypting =
        open(Map.of("storage.encryption", encryption, "storage.kms_key_id", keyId))) {
      encrypting.put("a", new byte[size]);
    }
    HeadObjectResponse head =
        s3.client().headObject(request -> request.bucket(bucket).key("firn/a"));
    assertThat(head.serverSideEncryptionAsString()).isEqualTo(encryption);
    assertThat(Objects.toString(head.ssekmsKeyId(), "")).endsWith(keyId);
    assertThat(s3.requests(Method.PUT) - before).isEqualTo(puts);
  }

  @Test
  void aListingRunsOverPages() {
    assertListsOverPages();
  }

  @ParameterizedTest
  @CsvSource({
    "storage.url, s3://absent, The bucket does not exist",
    "storage.secret_key, wrong-secret, Access was refused",
    "storage.access_key, wrong-secret, Access was refused"
  })
  void aBadSettingStopsTheStart(String setting, String value, String advice) {
    assertStopsTheStart(
        Map.of(setting, value), advice, "wrong-secret", Loopback.SECRET_KEY, Loopback.ACCESS_KEY);
  }
}
