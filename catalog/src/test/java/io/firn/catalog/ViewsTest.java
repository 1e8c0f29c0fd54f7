package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.core.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ViewsTest extends CatalogFixture {
  private static final Comments COMMENTS =
      Comments.NONE.withOwn(Optional.of(AWKWARD)).withColumn("A", "first");

  private static View view(TableName name) {
    return new View(name, List.of("A", AWKWARD), "SELECT 1, '" + AWKWARD + "'", true, COMMENTS);
  }

  @Test
  void anExternalTableKeepsItsDefinitionAndFiles() {
    TableName name = new TableName("Db", "it's", "Näme");
    ExternalTable table =
        new ExternalTable(
            name,
            List.of(new ExternalTable.Column(AWKWARD, "INT", "1", true)),
            name,
            AWKWARD,
            Optional.of(".*"),
            new Definition.FormatChoice(Optional.of(name), Map.of("TYPE", "JSON")),
            false,
            Optional.of(AWKWARD),
            ExternalTable.Layout.ICEBERG,
            Optional.of(new ExternalTable.InCatalog("a.b", AWKWARD)));
    List<ExternalTable.File> files = List.of(new ExternalTable.File(AWKWARD, 1L << 40, "tag"));
    ExternalTables tables = catalog.tables().views().externalTables();
    assertThat(tables.create(table, List.of(), false)).isTrue();
    assertThat(tables.create(table, files, false)).isFalse();
    ExternalTables.Stored stored =
        anotherProcess().tables().views().externalTables().find(name.folded()).orElseThrow();
    assertThat(stored.table()).isEqualTo(table);
    tables.refresh(stored, files);
    assertThat(tables.files(stored)).isEqualTo(files);

    assertThat(tables.create(table, List.of(), true)).isTrue();
    assertThatThrownBy(() -> tables.refresh(stored, files)).hasMessageContaining("replaced");
    assertThatThrownBy(() -> catalog.tables().findOrCreate(name))
        .hasMessageContaining("is an external table");
    assertThat(tables.drop(name)).isTrue();
    assertThat(tables.list()).isEmpty();
  }

  @Test
  void aViewComesBackAsItWas() {
    View view = view(new TableName("Db", "it's", "Näme"));
    Views views = catalog.tables().views();
    assertThat(views.create(view)).isTrue();
    Views.Stored stored =
        anotherProcess().tables().views().find(view.name().folded()).orElseThrow();
    assertThat(stored.view()).isEqualTo(view);

    clock.advance(Duration.ofHours(1));
    assertThat(views.create(view.with(Comments.NONE))).isFalse();
    assertThat(views.list()).containsExactly(stored);
    views.put(view.with(Comments.NONE));
    assertThat(views.list())
        .containsExactly(new Views.Stored(view.with(Comments.NONE), stored.createdAt()));
    assertThat(views.drop(view.name())).isTrue();
    assertThat(views.drop(view.name())).isFalse();
  }

  @Test
  void ofAViewAndATableThatRaceForANameOneGetsIt() {
    Tables here = catalog.tables();
    Views there = anotherProcess().tables().views();
    for (int i = 0; i < 20; i++) {
      TableName name = TableName.of("race" + i);
      CompletableFuture<Boolean> viewWon =
          CompletableFuture.runAsync(() -> there.put(view(name)))
              .handle((done, failure) -> failure == null);
      try {
        here.findOrCreate(name);
        assertThat(viewWon.join()).isFalse();
      } catch (FirnException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.ALREADY_EXISTS);
        assertThat(viewWon.join()).isTrue();
      }
      assertThat(here.find(name).isPresent()).isNotEqualTo(there.find(name).isPresent());
    }
  }

  @Test
  void commentsGoWithTheirTable() {
    catalog.tables().setComments(table, COMMENTS);
    assertThat(catalog.tables().comments(table)).isEqualTo(COMMENTS);
    assertThat(
            catalog
                .tables()
                .comments(catalog.tables().replace(table.name(), Table.Declaration.INFERRED)))
        .isEqualTo(Comments.NONE);
  }

  @Test
  void aDatabaseAndItsSchemaAreKeptApart() {
    Containers containers = catalog.tables().containers();
    Container database = Container.ofDatabase("Shop");
    Container schema = Container.of(new Namespace("Shop", "Shop"));
    assertThat(containers.create(database, Optional.empty())).isTrue();
    assertThat(containers.create(schema, Optional.empty())).isTrue();
    assertThat(containers.create(schema.folded(), Optional.of("ignored"))).isFalse();
    containers.setComment(schema.folded(), Optional.of(AWKWARD));
    containers.drop(database.folded());
    assertThat(containers.list())
        .singleElement()
        .extracting(Containers.Stored::name, Containers.Stored::comment)
        .containsExactly(schema, Optional.of(AWKWARD));
  }
}
