package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.firn.testing.AzureServer;
import io.firn.testing.TcpProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIf("io.firn.testing.AzureServer#isInstalled")
class AzureObjectStoreTest extends BucketStoreContract {
  private final AzureServer azure = AzureServer.shared();
  private final String container = azure.newContainer();

  @Override
  Map<String, String> settings() {
    return azure.storageSettings(container);
  }

  @Override
  int port() {
    return azure.port();
  }

  @Test
  void aListingRunsOverPages() {
    assertListsOverPages();
  }

  @Test
  void enginesKnowItAsAbfss() {
    assertThat(store.url("a/b"))
        .isEqualTo("abfss://" + container + "@firntest.dfs.invalid/firn/a/b");
  }

  @ParameterizedTest
  @CsvSource({
    "storage.url, azure://firntest.blob.invalid/absent, The container does not exist",
    "storage.azure_account_key, c2VjcmV0, Access was refused",
    "storage.azure_account_key, c2VjcmV0!, must be in base64",
    "storage.azure_account_key, '', needs either"
  })
  void aBadSettingStopsTheStart(String setting, String value, String advice) {
    assertStopsTheStart(Map.of(setting, value), advice, "c2VjcmV0", AzureServer.ACCOUNT_KEY);
  }

  @Test
  void aTokenWorksAndIsNeverShown() throws IOException {
    String token = AzureServer.sasToken("rl");
    put("a");
    try (TcpProxy proxy = new TcpProxy(port());
        TableStore reader =
            open(
                Map.of(
                    "storage.azure_account_key",
                    "",
                    "storage.azure_sas_token",
                    "?" + token,
                    "storage.endpoint",
                    proxy.endpoint().toString()))) {
      assertThat(reader.read("a")).hasContent("a");
      for (String cause : List.of("HTTP status 403", "Exception")) {
        assertThatThrownBy(() -> reader.put("b", new byte[1]))
            .hasMessageContaining(cause)
            .extracting(Throwables::getStackTraceAsString)
            .asString()
            .doesNotContain(token.substring(token.length() - 20));
        proxy.stop();
      }
    }
  }

  @Test
  void aFolderOfAHierarchicalAccountIsNoObject() {
    azure.put(container, "firn/a", new byte[0], "x-ms-meta-hdi_isfolder", "true");
    put("a/b");
    assertThat(store.list("")).containsExactly("a/b");
  }
}
