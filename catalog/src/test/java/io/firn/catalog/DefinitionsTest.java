package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Definition.FileFormat;
import io.firn.catalog.Definition.FormatChoice;
import io.firn.catalog.Definition.Pipe;
import io.firn.catalog.Definition.Stage;
import io.firn.core.Secret;
import io.firn.core.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DefinitionsTest extends CatalogFixture {
  private static final TableName NAME = new TableName("Db", "it's", "Näme");
  private static final FormatChoice FORMAT =
      new FormatChoice(Optional.of(TableName.of("format")), Map.of("A", AWKWARD));

  @Test
  void eachKindComesBackAsItWasUnderTheSameName() {
    List<Definition> all =
        List.of(
            new FileFormat(NAME, Map.of("TYPE", "JSON", AWKWARD, "")),
            new Stage(
                NAME,
                "s3://bucket/" + AWKWARD,
                Map.of("REGION", "r"),
                Map.of("client.id", "c"),
                Map.of("AWS_KEY_ID", new Secret("id"), "AWS_SECRET_KEY", new Secret(AWKWARD)),
                FORMAT),
            pipe(NAME, true));
    all.forEach(each -> assertThat(catalog.definitions().create(each)).isTrue());

    Definitions elsewhere = anotherProcess().definitions();
    for (Definition each : all) {
      assertThat(elsewhere.find(each.getClass(), NAME.folded()).orElseThrow().definition())
          .isEqualTo(each);
    }
  }

  @Test
  void aRevisionIsNeverUsedTwice() {
    Definitions definitions = catalog.definitions();
    definitions.put(pipe(NAME, false));
    Definitions.Stored<Pipe> first = definitions.find(Pipe.class, NAME).orElseThrow();
    assertThat(definitions.create(pipe(NAME.folded(), true))).isFalse();
    assertThat(definitions.list(Pipe.class)).containsExactly(first);

    clock.advance(Duration.ofHours(1));
    definitions.put(pipe(NAME, true));
    Definitions.Stored<Pipe> second = definitions.find(Pipe.class, NAME).orElseThrow();
    assertThat(second.definition().paused()).isTrue();
    assertThat(second.createdAt()).isEqualTo(first.createdAt());
    assertThat(second.revision()).isGreaterThan(first.revision());

    assertThat(definitions.drop(Stage.class, NAME)).isFalse();
    assertThat(definitions.drop(Pipe.class, NAME)).isTrue();
    definitions.create(pipe(NAME, true));
    assertThat(definitions.list(Pipe.class).get(0).revision()).isGreaterThan(second.revision());
  }

  @Test
  void theyAreListedByNameAndOnlyADropEmptiesAQueue() {
    Stream.of("b", "C", "a")
        .forEach(name -> catalog.definitions().put(pipe(TableName.of(name), false)));
    assertThat(catalog.definitions().list(Pipe.class))
        .extracting(stored -> stored.definition().name().table())
        .containsExactly("a", "b", "C");

    TableName a = TableName.of("a");
    TableName b = TableName.of("b");
    Stream.of(a, b).forEach(pipe -> catalog.fileQueue().add(pipe, List.of("file")));
    catalog.definitions().put(pipe(a, true));
    catalog.definitions().drop(Pipe.class, b);
    assertThat(catalog.fileQueue().backlog(a).files()).isOne();
    assertThat(catalog.fileQueue().backlog(b).files()).isZero();
  }

  private static Pipe pipe(TableName name, boolean paused) {
    Copy copy =
        new Copy(
            TableName.of("table"),
            List.of("x", AWKWARD),
            TableName.of("stage"),
            "path/",
            List.of("one"),
            Optional.of(".*"),
            Optional.empty(),
            Copy.Matching.CASE_INSENSITIVE,
            Map.of("f", "METADATA$FILENAME"),
            FORMAT,
            Map.of("ON_ERROR", "CONTINUE"),
            true);
    return new Pipe(name, !paused, paused, Map.of("LIST_INTERVAL", "1s"), copy, AWKWARD);
  }
}
