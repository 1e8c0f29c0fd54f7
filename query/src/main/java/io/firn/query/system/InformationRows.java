package io.firn.query.system;

import com.google.common.primitives.Longs;
import io.firn.catalog.Catalog;
import io.firn.catalog.Clustering;
import io.firn.catalog.Container;
import io.firn.catalog.Containers;
import io.firn.catalog.Definition;
import io.firn.catalog.Definitions;
import io.firn.catalog.ExternalTable;
import io.firn.catalog.ExternalTables;
import io.firn.catalog.Load;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.View;
import io.firn.catalog.Views;
import io.firn.core.Caller;
import io.firn.core.TableName;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Option;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the rows of one database's INFORMATION_SCHEMA. What Firn does not keep is NULL. */
public final class InformationRows {

  private final Catalog catalog;
  private final Inventory inventory;
  private final Container database;
  private final Optional<String> onlyTable;
  private final List<String> names;
  private final RowSource.Sink sink;

  private InformationRows(
      Catalog catalog,
      Caller caller,
      TableName name,
      InformationView view,
      Optional<String> onlyTable,
      RowSource.Sink sink) {
    this.catalog = catalog;
    this.inventory = new Inventory(catalog, caller);
    this.database = Container.ofDatabase(name.database());
    this.onlyTable = onlyTable;
    this.names = view.columns().stream().map(ResultColumn::name).toList();
    this.sink = sink;
  }

  /**
   * The rows of the view that has this name.
   *
   * @param onlyTable the only TABLE_NAME that the query wants, if that is known
   */
  public static RowSource of(
      Catalog catalog,
      Caller caller,
      TableName name,
      Optional<String> onlyTable,
      Function<TableName, List<ShownColumn>> columns) {
    InformationView view = InformationView.named(name).orElseThrow();
    return sink -> {
      InformationRows rows = new InformationRows(catalog, caller, name, view, onlyTable, sink);
      switch (view) {
        case DATABASES -> rows.databases();
        case SCHEMATA -> rows.schemata();
        case TABLES -> rows.tables();
        case VIEWS -> rows.views().forEach(rows::view);
        case EXTERNAL_TABLES -> rows.externalTables().forEach(rows::external);
        case COLUMNS -> rows.columns(columns);
        case STAGES -> rows.definitions(Definition.Stage.class).forEach(rows::stage);
        case FILE_FORMATS -> rows.definitions(Definition.FileFormat.class).forEach(rows::format);
        case PIPES -> rows.definitions(Definition.Pipe.class).forEach(rows::pipe);
        case LOAD_HISTORY -> rows.eachTable(rows::loads);
      }
    };
  }

  private InformationRow row() {
    return new InformationRow(names, sink);
  }

  private void databases() {
    for (Containers.Stored each : inventory.containers()) {
      if (each.name().schema().isEmpty()) {
        container(each)
            .set("DATABASE_NAME", Identifier.spelled(each.name().name()))
            .set("TYPE", "STANDARD")
            .send();
      }
    }
  }

  private void schemata() {
    for (Containers.Stored each : inventory.containers()) {
      if (each.name().schema().isPresent() && database.holds(each.name())) {
        container(each)
            .set("CATALOG_NAME", Identifier.spelled(each.name().database()))
            .set("SCHEMA_NAME", Identifier.spelled(each.name().name()))
            .no("IS_MANAGED_ACCESS")
            .send();
      }
    }
  }

  private InformationRow container(Containers.Stored stored) {
    return row()
        .no("IS_TRANSIENT")
        .set("RETENTION_TIME", 0L)
        .history(stored.createdAt(), stored.comment());
  }

  private void external(ExternalTables.Stored stored) {
    ExternalTable table = stored.table();
    row()
        .name("TABLE", table.name())
        .set("LOCATION", table.location())
        .set("FILE_FORMAT_NAME", table.format().named().map(TableName::toString).orElse(null))
        .set("FILE_FORMAT_TYPE", table.format().options().get("TYPE"))
        .history(stored.createdAt(), table.comment())
        .send();
  }

  private Stream<ExternalTables.Stored> externalTables() {
    return inventory.externalTables().stream().filter(stored -> isWanted(stored.table().name()));
  }

  private void tables() {
    externalTables()
        .forEach(
            each ->
                relation(each.table().name(), "EXTERNAL TABLE")
                    .set("IS_ICEBERG", each.table().isIceberg() ? "YES" : "NO")
                    .history(each.createdAt(), each.table().comment())
                    .send());
    eachTable(
        table -> {
          try (Snapshot snapshot = catalog.tables().snapshot(table)) {
            relation(table.name(), "BASE TABLE")
                .no("IS_TRANSIENT")
                .set(
                    "CLUSTERING_KEY",
                    catalog.clustering().of(table).key().map(Clustering.Key::shown).orElse(null))
                .set("ROW_COUNT", catalog.tables().hybridRows().count(snapshot))
                .set("BYTES", snapshot.totals().storedBytes())
                .set("RETENTION_TIME", catalog.timeTravel().retention(table).toDays())
                .history(table.createdAt(), catalog.tables().comments(table).own())
                .send();
          }
        });
    views()
        .forEach(
            each ->
                relation(each.view().name(), "VIEW")
                    .history(each.createdAt(), each.view().comments().own())
                    .send());
  }

  private InformationRow relation(TableName name, String type) {
    return row()
        .name("TABLE", name)
        .set("TABLE_TYPE", type)
        .no("IS_TEMPORARY", "IS_ICEBERG", "IS_DYNAMIC");
  }

  private void view(Views.Stored stored) {
    View view = stored.view();
    row()
        .name("TABLE", view.name())
        .set("VIEW_DEFINITION", Ddl.of(view))
        .set("CHECK_OPTION", "NONE")
        .no("IS_UPDATABLE", "INSERTABLE_INTO")
        .set("IS_SECURE", yesOrNo(view.secure()))
        .history(stored.createdAt(), view.comments().own())
        .send();
  }

  private void columns(Function<TableName, List<ShownColumn>> source) {
    InformationColumns columns = new InformationColumns(source, this::row);
    eachTable(table -> columns.send(table.name()));
    externalTables().forEach(stored -> columns.send(stored.table().name()));
    views().forEach(stored -> columns.send(stored.view().name()));
  }

  private void stage(Definitions.Stored<Definition.Stage> stored) {
    Definition.Stage stage = stored.definition();
    row()
        .name("STAGE", stage.name())
        .set("STAGE_URL", stage.url())
        .set("STAGE_REGION", stage.options().get("REGION"))
        .set("STAGE_TYPE", "External Named")
        .history(stored.createdAt(), Optional.ofNullable(stage.options().get(Option.COMMENT)))
        .send();
  }

  private void format(Definitions.Stored<Definition.FileFormat> stored) {
    InformationRow row =
        row().name("FILE_FORMAT", stored.definition().name()).set("CREATED", stored.createdAt());
    stored
        .definition()
        .options()
        .forEach(
            (option, value) -> {
              if (option.equals("TYPE")) {
                row.set("FILE_FORMAT_TYPE", value.toUpperCase(Locale.ROOT));
              } else if (names.contains(option)) {
                row.set(option, option.equals("SKIP_HEADER") ? Longs.tryParse(value) : value);
              }
            });
    row.send();
  }

  private void pipe(Definitions.Stored<Definition.Pipe> stored) {
    Definition.Pipe pipe = stored.definition();
    row()
        .name("PIPE", pipe.name())
        .set("DEFINITION", pipe.text())
        .set("IS_AUTOINGEST_ENABLED", yesOrNo(pipe.autoIngest()))
        .set("NOTIFICATION_CHANNEL_NAME", pipe.options().get("QUEUE_URL"))
        .set("PATTERN", pipe.copy().pattern().orElse(null))
        .history(stored.createdAt(), Optional.ofNullable(pipe.options().get(Option.COMMENT)))
        .send();
  }

  /** As in Snowflake, only what COPY statements have finished with. */
  private void loads(Table table) {
    catalog
        .history()
        .loads(
            table,
            load -> {
              if (load.finishedAt().isPresent()
                  && load.staged().filter(staged -> staged.pipe().isEmpty()).isPresent()) {
                load(table.name(), load);
              }
            });
  }

  private void load(TableName table, Load load) {
    row()
        .set("SCHEMA_NAME", Identifier.spelled(table.schema()))
        .set("FILE_NAME", load.origin().fileName())
        .set("TABLE_NAME", Identifier.spelled(table.table()))
        .set("LAST_LOAD_TIME", load.finishedAt().orElseThrow())
        .set("STATUS", load.status().name())
        .set("ROW_COUNT", load.rowsLoaded())
        .set("ROW_PARSED", load.rowsLoaded() + load.rowsRejected())
        .set("FIRST_ERROR_MESSAGE", load.firstError().orElse(null))
        .set("FIRST_ERROR_LINE_NUMBER", CopyHistory.errorLine(load))
        .set("FIRST_ERROR_CHARACTER_POSITION", CopyHistory.errorColumn(load))
        .set("ERROR_COUNT", load.rowsRejected())
        .send();
  }

  private void eachTable(Consumer<Table> action) {
    SystemRows.eachLive(
        inventory.readableTables().stream().filter(table -> isWanted(table.name())).toList(),
        action);
  }

  private Stream<Views.Stored> views() {
    return inventory.views().stream().filter(stored -> isWanted(stored.view().name()));
  }

  private <T extends Definition> Stream<Definitions.Stored<T>> definitions(Class<T> kind) {
    return inventory.definitions(kind).stream()
        .filter(stored -> database.holds(stored.definition().name()));
  }

  private boolean isWanted(TableName name) {
    return database.holds(name)
        && onlyTable.map(Identifier.spelled(name.table())::equals).orElse(true);
  }

  static String yesOrNo(boolean truth) {
    return truth ? "YES" : "NO";
  }
}
