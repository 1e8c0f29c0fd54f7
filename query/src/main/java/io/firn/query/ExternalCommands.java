package io.firn.query;

import static io.firn.query.exec.Answer.flag;
import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import com.google.common.collect.Maps;
import io.firn.catalog.ExternalTable;
import io.firn.catalog.ExternalTables;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Right;
import io.firn.core.Securable;
import io.firn.core.TableName;
import io.firn.query.bind.ExternalColumns;
import io.firn.query.bind.Suggestions;
import io.firn.query.exec.Answer;
import io.firn.query.load.Inspector;
import io.firn.query.plan.ExternalSnapshot;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.External;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement.IfExists;
import io.firn.query.system.ShownColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The statements about external tables. */
final class ExternalCommands {
  private final StatementEnvironment environment;
  private final ExternalTables tables;

  ExternalCommands(StatementEnvironment environment) {
    this.environment = environment;
    this.tables = environment.services().catalog().tables().views().externalTables();
  }

  Answer run(External statement) {
    if (statement instanceof External.Create create) {
      return Answer.status(create(create));
    }
    if (statement instanceof External.Refresh refresh) {
      return tables
          .find(refresh.name())
          .map(
              table ->
                  table.table().isIceberg()
                      ? refreshIceberg(table, refresh.below())
                      : refresh(table, refresh.below()))
          .orElseGet(() -> absent(refresh.name(), refresh.ifExists()));
    }
    if (statement instanceof External.Alter alter) {
      return tables
          .find(alter.name())
          .map(table -> alter(table, alter))
          .orElseGet(() -> absent(alter.name(), alter.ifExists()));
    }
    if (statement instanceof External.Drop drop) {
      return tables.drop(drop.name())
          ? Answer.status("External table " + drop.name() + " dropped.")
          : absent(drop.name(), drop.ifExists());
    }
    if (statement instanceof External.Show show) {
      return show(show);
    }
    TableName name = ((External.Describe) statement).name();
    return tables
        .find(name)
        .map(stored -> describe(stored.table()))
        .orElseGet(() -> absent(name, false));
  }

  private String create(External.Create create) {
    ExternalTable table = create.table();
    String subject = "External table " + table.name();
    table.name().requireWritable();
    boolean replaces = create.ifExists() == IfExists.REPLACE;
    if (replaces || tables.find(table.name()).isEmpty()) {
      check(table);
      if (tables.create(table, create.refreshes() ? list(table) : List.of(), replaces)) {
        return subject + " created.";
      }
    }
    if (create.ifExists() == IfExists.KEEP) {
      return subject + " already exists.";
    }
    throw new FirnException(ErrorCode.ALREADY_EXISTS, subject + " already exists");
  }

  /** Tries the stage, the format and the columns, on no files. */
  private void check(ExternalTable table) {
    ExternalTables.Stored draft =
        new ExternalTables.Stored(0, table, environment.started(), environment.started());
    try (ExternalSnapshot empty =
        new ExternalSnapshot(
            draft, inspector().open(draft, Optional.of(List.of()), environment::check))) {
      ExternalColumns.check(table, new TableScan(empty, environment.planner()), environment);
    }
  }

  private Inspector inspector() {
    return environment.services().loader().get().inspector();
  }

  private List<ExternalTable.File> list(ExternalTable table) {
    return inspector().list(table, environment::check);
  }

  private Answer refreshIceberg(ExternalTables.Stored stored, String metadataPath) {
    if (!metadataPath.isEmpty()) {
      // The path may lead to any other table in the stage.
      environment
          .services()
          .caller()
          .require(Right.READ, Securable.ofStage(stored.table().stage()));
    }
    if (!metadataPath.isEmpty() && stored.table().inCatalog().isPresent()) {
      throw SqlError.invalid(
          stored.table().name() + " follows its catalog, so REFRESH takes no path");
    }
    ExternalTable table = metadataPath.isEmpty() ? stored.table() : stored.table().at(metadataPath);
    List<ExternalTable.File> metadata = list(table);
    tables.refresh(stored, metadata);
    tables.alter(stored, table);
    return Answer.status(
        "Iceberg table " + table.name() + " is at " + metadata.get(0).name() + ".");
  }

  private Answer refresh(ExternalTables.Stored stored, String below) {
    String location = stored.table().path();
    String prefix =
        below.isEmpty() || location.isEmpty() || location.endsWith("/")
            ? location + below
            : location + "/" + below;
    Map<String, ExternalTable.File> files = new TreeMap<>();
    Map<String, String> changes = new TreeMap<>();
    for (ExternalTable.File old : tables.files(stored)) {
      files.put(old.name(), old);
      if (below.isEmpty() || old.name().startsWith(prefix)) {
        changes.put(old.name(), "UNREGISTERED");
      }
    }
    Set<String> gone = new HashSet<>(changes.keySet());
    for (ExternalTable.File file : list(stored.table())) {
      if (below.isEmpty() || file.name().startsWith(prefix)) {
        gone.remove(file.name());
        ExternalTable.File old = files.put(file.name(), file);
        changes.compute(
            file.name(),
            (name, any) ->
                file.equals(old) ? null : old == null ? "REGISTERED_NEW" : "REGISTERED_UPDATE");
      }
    }
    files.keySet().removeAll(gone);
    tables.refresh(stored, List.copyOf(files.values()));
    return new Answer(
        List.of(text("file"), text("status")),
        sink -> changes.forEach((name, status) -> sink.row(name, status)));
  }

  private Answer alter(ExternalTables.Stored stored, External.Alter alter) {
    ExternalTable old = stored.table();
    boolean autoRefresh = alter.autoRefresh().orElse(old.autoRefresh());
    // Queries have been seeing new files, and must not go back to an older list.
    if (old.autoRefresh() && !autoRefresh) {
      tables.refresh(stored, list(old));
    }
    tables.alter(
        stored,
        old.with(
            autoRefresh,
            alter.properties().comment().isPresent()
                ? alter.properties().storedComment()
                : old.comment()));
    return Answer.status("External table " + old.name() + " altered.");
  }

  private Answer absent(TableName name, boolean allowed) {
    if (environment.lookup().stored(name).isPresent()
        || environment.lookup().view(name).isPresent()) {
      throw SqlError.invalid(name + " is not an external table");
    }
    String status = "External table " + name + " does not exist.";
    if (allowed) {
      return Answer.status(status);
    }
    throw new FirnException(
        ErrorCode.UNKNOWN_TABLE,
        status
            + Suggestions.nearestObject(
                name,
                environment.services().inventory().externalTables().stream()
                    .map(stored -> stored.table().name())
                    .toList()));
  }

  private Answer show(External.Show show) {
    List<ExternalTables.Stored> listed =
        show.listing()
            .objects(
                environment.services().inventory().externalTables().stream()
                    .filter(stored -> stored.table().isIceberg() || !show.onlyIceberg())
                    .toList(),
                stored -> stored.table().name());
    return new Answer(
        List.of(
            text("name"),
            text("database_name"),
            text("schema_name"),
            text("stage"),
            text("location"),
            text("pattern"),
            text("file_format_name"),
            text("file_format_type"),
            flag("auto_refresh"),
            time("last_refreshed_on"),
            text("comment"),
            time("created_on"),
            text("table_format")),
        sink -> {
          for (ExternalTables.Stored stored : listed) {
            ExternalTable table = stored.table();
            sink.row(
                table.name().table(),
                table.name().database(),
                table.name().schema(),
                table.stage().toString(),
                table.location(),
                table.pattern().orElse(null),
                table.format().named().map(TableName::toString).orElse(null),
                table.format().options().get("TYPE"),
                table.autoRefresh(),
                stored.refreshedAt(),
                table.comment().orElse(null),
                stored.createdAt(),
                table.isIceberg() ? "ICEBERG" : "UNSPECIFIED");
          }
        });
  }

  private Answer describe(ExternalTable table) {
    List<ShownColumn> shown = environment.columns(table.name());
    Map<String, ExternalTable.Column> declared =
        Maps.uniqueIndex(table.columns(), ExternalTable.Column::name);
    return new Answer(
        List.of(text("name"), text("type"), text("kind"), text("expression")),
        sink -> {
          for (ShownColumn column : shown) {
            Optional<ExternalTable.Column> own = Optional.ofNullable(declared.get(column.name()));
            sink.row(
                column.name(),
                column.type(),
                own.map(each -> each.partitions() ? "PARTITION" : "VIRTUAL").orElse("COLUMN"),
                own.map(ExternalTable.Column::expression).orElse(null));
          }
        });
  }
}
