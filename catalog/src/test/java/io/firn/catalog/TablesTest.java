package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.DeclaredColumn;
import io.firn.core.ErrorCode;
import io.firn.core.Field;
import io.firn.core.FieldKey;
import io.firn.core.KeyPath;
import io.firn.core.TableName;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.core.ZoneMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class TablesTest extends CatalogFixture {
  @Test
  void aDeclarationIsKeptThroughOtherChanges() {
    List<DeclaredColumn> columns =
        List.of(
            new DeclaredColumn(AWKWARD, "DECIMAL(10,2)", false),
            new DeclaredColumn("V", "VARIANT", true));
    Table declared = catalog.tables().replace(table.name(), new Table.Declaration(columns, false));
    assertThat(catalog.tables().find(table.name())).contains(declared);
    List<Table> announced = new ArrayList<>();
    catalog.tables().onChange(announced::add);

    catalog.tables().setEvolves(declared, true);
    catalog.tables().setFileFormat(declared, Map.of("TYPE", "JSON"));
    try (Snapshot snapshot = catalog.tables().snapshot(declared)) {
      assertThat(snapshot.table().declaration()).isEqualTo(new Table.Declaration(columns, true));
      assertThat(announced).hasSize(2).endsWith(snapshot.table());
    }
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> catalog.tables().setEvolves(table, true));
  }

  @Test
  void namesIgnoreCaseAndKeepTheirSpelling() {
    Tables tables = catalog.tables();
    Table odd = tables.create(new TableName("Db", "a.b", "It's \uD800"));

    assertThat(tables.find(new TableName("DB", "A.B", "IT'S \uD800"))).contains(odd);
    assertThat(tables.find(new TableName("Db.a", "b", "It's \uD800"))).isEmpty();
    assertThat(tables.findOrCreate(TableName.of("EVENTS"))).isEqualTo(table);
    assertThat(tables.list()).containsExactly(table, odd);
    assertFails(ErrorCode.TABLE_EXISTS, () -> tables.create(TableName.of("Events")));
    assertFails(ErrorCode.INVALID_NAME, () -> tables.findOrCreate(TableName.parse("System.loads")));
  }

  @Test
  void aReplacedOrDroppedTableIsGoneForGood() {
    Tables tables = catalog.tables();
    List<Long> announced = new ArrayList<>();
    tables.onChange(changed -> announced.add(changed.id()));
    assertThat(tables.droppedAt(table.name())).isEmpty();

    Table second = tables.replace(table.name(), Table.Declaration.INFERRED);
    clock.advance(Duration.ofHours(1));
    assertThat(tables.drop(table.name())).isTrue();
    assertThat(tables.drop(table.name())).isFalse();
    catalog.upkeep().collectRetired();

    assertThat(announced).containsExactly(table.id(), second.id(), second.id());
    assertThat(tables.droppedAt(table.name())).contains(clock.instant());
    assertThat(count("tables")).isOne();
    assertThat(tables.create(table.name()).id()).isGreaterThan(second.id());
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> tables.snapshot(table));
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> tables.setFileFormat(table, Map.of()));
    assertRefused(append(table, inline(1, 1)), CommitOutcome.Reason.TABLE_DROPPED);
  }

  @Test
  void anotherProcessSeesEachChangeAtOnce() {
    Tables other = anotherProcess().tables();
    other.snapshot(table).close();
    Map<String, String> options = Map.of("RECORD_PATH", AWKWARD, "TYPE", "");

    catalog.tables().setFileFormat(table, options);
    apply(append(table, inline(1, 5), stored(6, 7)));

    assertThat(other.find(table.name()).orElseThrow().fileFormat()).isEqualTo(options);
    try (Snapshot snapshot = other.snapshot(table)) {
      assertThat(snapshot.table().fileFormat()).isEqualTo(options);
      assertThat(snapshot.totals()).isEqualTo(new Snapshot.Totals(2, 1, 7, 200, 20));
      assertThat(contents(snapshot)).containsExactly("1..5", "6..7");
    }
    catalog.tables().drop(table.name());
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> other.snapshot(table));
  }

  @Test
  void theSchemaSumsAppendsAndIgnoresRewrites() {
    FieldKey odd = new FieldKey(KeyPath.of(AWKWARD.repeat(1000), ""), ValueType.BIGINT);
    FieldKey nested = new FieldKey(KeyPath.of("a", "b"), ValueType.BIGINT);
    FieldKey dotted = new FieldKey(KeyPath.of("a.b"), ValueType.BIGINT);
    assertThat(catalog.writes().fieldIds(table, List.of(odd, nested, odd, dotted)))
        .containsExactly(100, 101, 100, 102);
    assertThat(anotherProcess().writes().fieldIds(table, List.of(dotted, odd)))
        .containsExactly(102, 100);
    Load load = newLoad();
    apply(
        new Commit.Append(
            UUID.randomUUID(),
            table,
            List.of(inline(1, 3, Map.of(100, zone(1, 2, Trait.WIDE)))),
            Map.of(100, load.origin().loadId()),
            List.of(new Commit.FinishedLoad(load, RejectSet.NONE)),
            List.of()));

    try (Snapshot before = catalog.tables().snapshot(table)) {
      apply(append(table, inline(4, 9, Map.of(100, zone(1, 5, Trait.INEXACT), 102, zone(1, 1)))));
      apply(rewrite(table, partitions(), inline(1, 9, Map.of(100, zone(1, 7)))));
      assertThat(before.schema().fields())
          .containsExactly(new Field(100, odd, 2, Set.of(Trait.WIDE)));
    }

    try (Snapshot after = catalog.tables().snapshot(table)) {
      assertThat(after.schema().fields())
          .containsExactly(
              new Field(100, odd, 7, Set.of(Trait.WIDE, Trait.INEXACT)),
              new Field(102, dotted, 1, Set.of()));
    }
    List<History.SchemaChange> changes = new ArrayList<>();
    catalog.history().schemaChanges(table, changes::add);
    assertThat(changes)
        .hasSize(2)
        .first()
        .isEqualTo(new History.SchemaChange(odd, 1, load.origin()));
  }

  @Test
  void groupedZonesPruneAsUngroupedOnesDoWithFewerQuestions() {
    int field =
        catalog
            .writes()
            .fieldIds(table, List.of(new FieldKey(KeyPath.of("rare"), ValueType.BIGINT)))
            .get(0);
    int total = 5 * ZoneGrouper.SEGMENT_PARTITIONS;
    NewPartition[] added = new NewPartition[total];
    for (int row = 0; row < total; row++) {
      ZoneMap zones = inline(row, row, row == 200 ? Map.of(field, zone(7, 7)) : Map.of()).zones();
      added[row] =
          new NewPartition(
              new NewPartition.Stored(catalog.writes().newPartitionKey(table)), true, 1, 1, zones);
    }
    apply(append(table, added));
    Set<Integer> fields = Set.of(ROW, field);
    AtomicInteger questions = new AtomicInteger();
    Predicate<ZoneMap> hasRare =
        zones -> questions.incrementAndGet() > 0 && zones.column(field) != null;

    try (Snapshot ungrouped = catalog.tables().snapshot(table)) {
      catalog.upkeep().groupZones(table);
      try (Snapshot grouped = catalog.tables().snapshot(table)) {
        List<Partition> rare = grouped.partitions(fields, hasRare);
        assertThat(questions).hasValue(4 + 2 * ZoneGrouper.SEGMENT_PARTITIONS);
        assertThat(rare).hasSize(1).isEqualTo(ungrouped.partitions(fields, hasRare));
        assertThat(grouped.partitions(fields, zones -> true))
            .isEqualTo(ungrouped.partitions(fields, zones -> true));
      }
    }

    apply(rewrite(table, partitions().subList(0, 130), inline(0, 129)));
    catalog.upkeep().collectRetired();
    assertThat(count("zone_segments")).isEqualTo(3);
    assertThat(count("zone_segment_columns")).isEqualTo(4);
    assertThat(partitions()).hasSize(total - 129);
  }
}
