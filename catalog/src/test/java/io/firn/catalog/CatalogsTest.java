package io.firn.catalog;

import static io.firn.catalog.CatalogFixture.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import io.firn.storage.LocalObjectStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogsTest {
  private Settings settings;

  @BeforeEach
  void chooseFolder(@TempDir Path folder) {
    settings = SettingsLoader.forData(folder.resolve("it's a ?mode=ro #1 100% [data]"), Map.of());
  }

  @Test
  void aSecondServerIsRefusedUntilTheFirstStops() {
    try (Catalog first = open()) {
      first.tables().create(TableName.of("kept"));
      assertThatThrownBy(this::open)
          .hasMessageStartingWith(
              "Another Firn server is using the data folder " + settings.data());
    }
    assertThat(settings.catalogFile()).exists();
    try (Catalog second = open()) {
      assertThat(second.tables().find(TableName.of("kept"))).isPresent();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"schema_version", "partition_format"})
  void aNewerFormatIsRefusedAndLeftAsItIs(String column) {
    open().close();
    try (Database database = Databases.sqlite(settings.catalogFile())) {
      database.change(
          handle ->
              handle.execute("UPDATE catalog_format SET " + column + " = " + column + " + 1"));
    }
    assertFails(ErrorCode.NEWER_FORMAT, this::open);
    assertFails(ErrorCode.NEWER_FORMAT, this::open);
  }

  @Test
  void theSchemaVersionIsThatOfTheLastMigration() {
    open().close();
    try (Database database = Databases.sqlite(settings.catalogFile())) {
      String sql =
          "SELECT schema_version FROM catalog_format UNION ALL SELECT max(CAST(version AS INTEGER)) FROM flyway_schema_history";
      List<Integer> versions = database.read(handle -> handle.select(sql).mapTo(int.class).list());
      assertThat(versions).containsExactly(Migrations.SCHEMA_VERSION, Migrations.SCHEMA_VERSION);
    }
  }

  @Test
  void aFileThatIsNoCatalogIsNamed() throws IOException {
    Files.createDirectories(settings.data());
    Files.writeString(settings.catalogFile(), "not a database ".repeat(100));
    assertThatThrownBy(this::open)
        .isInstanceOf(FirnException.class)
        .hasMessageContaining(settings.catalogFile().toString());
  }

  @Test
  void theWorkOfACrashedServerEndsAtTheNextStart() throws IOException {
    Files.createDirectories(settings.data());
    LocalObjectStore store = new LocalObjectStore(settings.store());
    Database database = Databases.sqlite(settings.catalogFile());
    Table table;
    try (Catalog crashed =
        SqlCatalog.open(
            database, store, Clock.systemUTC(), CatalogFixture.newHost(settings.data()))) {
      table = crashed.tables().create(TableName.of("events"));
      crashed.writes().beginLoad(table, new RowOrigin(1, 1, null));
      store.create(crashed.writes().newPartitionKey(table)).finish();
      database.close();
    }

    try (Catalog restarted = open()) {
      List<Load> loads = new ArrayList<>();
      restarted.history().loads(table, loads::add);
      assertThat(loads).isEmpty();
      restarted.upkeep().collectAbandoned();
      assertThat(store.list("")).isEmpty();
    }
  }

  @Test
  void aFullDatabaseRefusesWholeCommitsUntilThereIsRoom() throws IOException {
    Files.createDirectories(settings.data());
    Database database = Databases.sqlite(settings.catalogFile());
    try (Catalog catalog =
        SqlCatalog.open(
            database,
            new LocalObjectStore(settings.store()),
            Clock.systemUTC(),
            CatalogFixture.newHost(settings.data()))) {
      Table table = catalog.tables().create(TableName.of("events"));
      NewPartition large =
          new NewPartition(
              new NewPartition.Inline(ByteBuffer.allocate(1 << 20)),
              false,
              1,
              1,
              CatalogFixture.inline(1, 1).zones());
      Commit commit = CatalogFixture.append(table, large);
      // The limit fails a write just as a full disk does.
      limitPages(database, 1);
      assertThat(catalog.writes().commit(commit))
          .isInstanceOfSatisfying(
              CommitOutcome.Unknown.class,
              unknown -> assertThat(unknown.cause()).hasMessageContaining("disk is full"));

      limitPages(database, 1 << 20);
      assertThat(catalog.writes().commit(commit)).isEqualTo(new CommitOutcome.Applied(1));
      assertThat(catalog.writes().commit(commit)).isEqualTo(new CommitOutcome.Applied(1));
      try (Snapshot snapshot = catalog.tables().snapshot(table)) {
        assertThat(snapshot.totals().rows()).isOne();
      }
    }
  }

  private static void limitPages(Database database, int pages) {
    database.write(
        handle -> handle.select("PRAGMA max_page_count = " + pages).mapTo(int.class).one());
  }

  private Catalog open() {
    return Catalogs.open(settings, new LocalObjectStore(settings.store()), Clock.systemUTC());
  }
}
