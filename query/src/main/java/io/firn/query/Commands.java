package io.firn.query;

import static io.firn.query.exec.ResultType.BIGINT;
import static io.firn.query.exec.ResultType.DOUBLE;
import static io.firn.query.exec.ResultType.TIMESTAMP_TZ;
import static io.firn.query.exec.ResultType.VARCHAR;

import com.google.common.collect.Lists;
import io.firn.catalog.Catalog;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.core.ErrorCode;
import io.firn.core.Field;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import io.firn.core.LoadOptions;
import io.firn.core.TableName;
import io.firn.core.TableSchema;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.plan.Probe;
import io.firn.query.plan.ShownType;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.system.SystemTable;
import io.firn.query.value.Target;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** The statements that are answered without the executor. */
final class Commands {
  record Answer(List<ResultColumn> columns, RowSource rows) {}

  private static final List<ResultColumn> DESCRIPTION =
      List.of(
          new ResultColumn("name", VARCHAR),
          new ResultColumn("type", VARCHAR),
          new ResultColumn("occurrences", BIGINT),
          new ResultColumn("percent", DOUBLE),
          new ResultColumn("stored_as", VARCHAR));

  private final Tables tables;
  private final Planner planner;

  Commands(Catalog catalog, Planner planner) {
    this.tables = catalog.tables();
    this.planner = planner;
  }

  Answer run(Statement statement) {
    if (statement instanceof Statement.Explain explain) {
      return explain(explain.select());
    }
    if (statement instanceof Statement.DescribeTable describe) {
      return Planner.systemTable(describe.table())
          .map(Commands::describe)
          .orElseGet(() -> describe(planner.snapshot(describe.table())));
    }
    if (statement instanceof Statement.ShowTables show) {
      return showTables(show.like().orElse("%"));
    }
    if (statement instanceof Statement.CreateTable create) {
      return status(create(create.table(), create.ifExists()));
    }
    if (statement instanceof Statement.DropTable drop) {
      return status(drop(drop.table(), drop.ifExists()));
    }
    Statement.SetFileFormat alter = (Statement.SetFileFormat) statement;
    LoadOptions.parse(List.of(alter.options()));
    tables.setFileFormat(planner.find(alter.table()), alter.options());
    return status("Table " + alter.table() + " altered.");
  }

  private String create(TableName name, Statement.IfExists ifExists) {
    if (ifExists == Statement.IfExists.KEEP && tables.find(name).isPresent()) {
      return "Table " + name + " already exists.";
    }
    Table created =
        switch (ifExists) {
          case FAIL -> tables.create(name);
          case KEEP -> tables.findOrCreate(name);
          case REPLACE -> tables.replace(name);
        };
    return "Table " + created.name() + " created.";
  }

  private String drop(TableName name, boolean ifExists) {
    if (Planner.systemTable(name).isPresent()) {
      throw SqlError.invalid("A system table cannot be dropped");
    }
    if (tables.drop(name)) {
      return "Table " + name + " dropped.";
    }
    if (!ifExists) {
      throw planner.unknownTable(name);
    }
    return "Table " + name + " does not exist.";
  }

  private static Answer status(String text) {
    return new Answer(List.of(new ResultColumn("status", VARCHAR)), sink -> sink.row(text));
  }

  private static Answer describe(SystemTable table) {
    return new Answer(
        DESCRIPTION,
        sink ->
            table
                .columns()
                .forEach(column -> sink.row(column.name(), column.typeName(), null, null, null)));
  }

  /** Each path comes after its parent, and siblings in order of first appearance. */
  private static Answer describe(Snapshot snapshot) {
    TableSchema schema = snapshot.schema();
    long rows = snapshot.totals().rows();
    return new Answer(
        DESCRIPTION,
        sink -> {
          Deque<KeyPath> pending = new ArrayDeque<>(schema.children(KeyPath.ROOT));
          while (!pending.isEmpty()) {
            KeyPath path = pending.removeFirst();
            Lists.reverse(schema.children(path)).forEach(pending::addFirst);
            List<Field> fields = schema.fieldsAt(path);
            long count = fields.stream().mapToLong(Field::count).sum();
            sink.row(
                path.toString(),
                Target.of(ShownType.of(fields)).label(),
                count,
                Math.round(10_000.0 * count / Math.max(1, rows)) / 100.0,
                fields.stream()
                    .map(field -> field.type().name())
                    .collect(Collectors.joining(", ")));
          }
        });
  }

  private Answer showTables(String like) {
    String wildcards = like.replace('%', '*').replace('_', '?');
    List<Table> matching =
        tables.list().stream()
            .filter(
                table ->
                    FilenameUtils.wildcardMatch(
                        table.name().table(), wildcards, IOCase.INSENSITIVE))
            .sorted(Comparator.comparing(table -> table.name().folded().toString()))
            .toList();
    return new Answer(
        List.of(
            new ResultColumn("name", VARCHAR),
            new ResultColumn("database_name", VARCHAR),
            new ResultColumn("schema_name", VARCHAR),
            new ResultColumn("rows", BIGINT),
            new ResultColumn("bytes", BIGINT),
            new ResultColumn("partitions", BIGINT),
            new ResultColumn("created_on", TIMESTAMP_TZ)),
        sink -> matching.forEach(table -> showTable(table, sink)));
  }

  private void showTable(Table table, RowSource.Sink sink) {
    try (Snapshot snapshot = tables.snapshot(table)) {
      TableName name = table.name();
      Snapshot.Totals totals = snapshot.totals();
      sink.row(
          name.table(),
          name.database(),
          name.schema(),
          totals.rows(),
          totals.storedBytes(),
          totals.partitions(),
          table.createdAt());
    } catch (FirnException e) {
      // A table dropped since it was listed is left out.
      if (e.code() != ErrorCode.UNKNOWN_TABLE) {
        throw e;
      }
    }
  }

  private Answer explain(Statement.Select select) {
    planner.plan(select);
    return new Answer(
        List.of(
            new ResultColumn("table_name", VARCHAR),
            new ResultColumn("partitions_total", BIGINT),
            new ResultColumn("partitions_scanned", BIGINT),
            new ResultColumn("partitions_read_raw", BIGINT),
            new ResultColumn("bytes_scanned", BIGINT),
            new ResultColumn("paths", VARCHAR)),
        sink -> {
          for (TableScan.Report scan : planner.reports()) {
            sink.row(
                scan.table().toString(),
                scan.partitionsTotal(),
                scan.partitionsScanned(),
                scan.partitionsFromRaw(),
                scan.bytesScanned(),
                scan.paths().stream().map(Probe::label).collect(Collectors.joining(", ")));
          }
        });
  }
}
