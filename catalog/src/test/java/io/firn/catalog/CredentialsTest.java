package io.firn.catalog;

import static io.firn.catalog.CatalogFixture.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.catalog.Definition.Stage;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.Secret;
import io.firn.core.TableName;
import io.firn.storage.LocalObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
  private static final String SECRET = "correct-horse-battery";
  private static final String KEY = "catalog.secret_key";
  private static final Stage LOCKED = stage("locked", Map.of("AWS_SECRET_KEY", new Secret(SECRET)));
  private static final Stage OPEN = stage("open", Map.of());

  @TempDir Path data;

  @Test
  void aKeyIsGeneratedOnFirstNeedAndCanMoveIntoTheSettings() throws IOException {
    Path keyFile = data.resolve("secret.key");
    try (Catalog catalog = open(Map.of())) {
      catalog.definitions().put(OPEN);
      assertThat(keyFile).doesNotExist();
      catalog.definitions().put(LOCKED);
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keyFile)))
        .isEqualTo("rw-------");
    try (Stream<Path> files = Files.walk(data)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(SECRET));
    }
    assertThat(stages(Map.of())).containsExactly(LOCKED, OPEN);

    String key = Files.readString(keyFile).strip();
    Files.delete(keyFile);
    assertThat(stages(Map.of(KEY, key))).containsExactly(LOCKED, OPEN);
  }

  @ParameterizedTest
  @CsvSource({
    "'', secret.key is missing",
    "another key entirely, catalog.secret_key is not the key"
  })
  void withoutItsKeyOnlyAStagesCredentialsFail(String otherKey, String reason) {
    try (Catalog catalog = open(Map.of(KEY, "the first key of all"))) {
      catalog.definitions().put(LOCKED);
      catalog.definitions().put(OPEN);
    }
    List<Stage> stages = stages(Map.of(KEY, otherKey));

    assertThat(stages.get(1)).isEqualTo(OPEN);
    assertThat(stages.get(0).credentials().keySet()).containsExactly("AWS_SECRET_KEY");
    assertThatThrownBy(() -> stages.get(0).credentials().get("AWS_SECRET_KEY"))
        .hasMessageContainingAll("stage locked", reason);
    try (Catalog catalog = open(Map.of(KEY, otherKey))) {
      assertFails(ErrorCode.INVALID_SETTING, () -> catalog.definitions().put(stages.get(0)));
      catalog.definitions().put(LOCKED);
      assertThat(catalog.definitions().list(Stage.class).get(0).definition()).isEqualTo(LOCKED);
    }
  }

  @Test
  void credentialsDoNotOpenForAnotherUrl() {
    CredentialCipher cipher = new CredentialCipher(Optional.empty(), data.resolve("secret.key"));
    Map<String, Secret> opened =
        cipher.open(LOCKED.name(), "s3://other", List.of("AWS_SECRET_KEY"), cipher.seal(LOCKED));
    assertFails(ErrorCode.INVALID_SETTING, () -> requireNonNull(opened.get("AWS_SECRET_KEY")));
  }

  private List<Stage> stages(Map<String, String> overrides) {
    try (Catalog catalog = open(overrides)) {
      return catalog.definitions().list(Stage.class).stream()
          .map(Definitions.Stored::definition)
          .toList();
    }
  }

  private Catalog open(Map<String, String> overrides) {
    Settings settings = SettingsLoader.forData(data, overrides);
    return Catalogs.open(settings, new LocalObjectStore(settings.store()), Clock.systemUTC());
  }

  private static Stage stage(String name, Map<String, Secret> credentials) {
    return new Stage(
        TableName.of(name),
        "s3://bucket",
        Map.of(),
        Map.of(),
        credentials,
        Definition.FormatChoice.NONE);
  }
}
