package io.firn.query;

import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.QueryService.Services;
import io.firn.query.bind.Constants;
import io.firn.query.bind.Environment;
import io.firn.query.bind.QueryBinder;
import io.firn.query.bind.Suggestions;
import io.firn.query.exec.Execution;
import io.firn.query.exec.Plan;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.ScanStats;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Derived;
import io.firn.query.plan.Filter;
import io.firn.query.plan.ListedRows;
import io.firn.query.plan.QueryPlan;
import io.firn.query.plan.Relation;
import io.firn.query.plan.SqlWriter;
import io.firn.query.plan.StagedRecords;
import io.firn.query.plan.StoredScan;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.system.SystemTable;
import io.firn.query.value.SqlType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Plans one statement, and holds its snapshots and files until it is closed. */
final class Planner implements Environment, TableScan.Storage, AutoCloseable {
  private final Services services;
  private final Execution execution;
  private final List<Parameter> parameters;
  private final Instant now;
  private final Map<TableName, Snapshot> snapshots = new HashMap<>();
  private final ScanFiles files;

  private final List<Plan.TemporaryTable> systemTables = new ArrayList<>();
  private final List<TableScan.Report> reports = new ArrayList<>();

  Planner(Services services, Execution execution, List<Parameter> parameters) {
    this.services = services;
    this.execution = execution;
    this.parameters = parameters;
    this.files = new ScanFiles(services.files(), execution::check);
    this.now = services.clock().instant();
  }

  Plan plan(Statement.Select select) {
    if (select.parameterCount() != parameters.size()) {
      throw SqlError.invalid(
          "The statement has %d placeholder(s), but %d parameter(s) were given"
              .formatted(select.parameterCount(), parameters.size()));
    }
    QueryPlan bound = QueryBinder.bind(select.query(), this);
    String sql = new SqlWriter().statement(bound);
    ScanStats stats =
        reports.stream()
            .map(
                scan ->
                    new ScanStats(
                        scan.partitionsTotal(), scan.partitionsScanned(), scan.bytesScanned()))
            .reduce(ScanStats.NONE, ScanStats::plus);
    List<Plan.Output> outputs = bound.outputs().stream().map(Planner::output).toList();
    return new Plan(sql, outputs, stats, List.copyOf(systemTables), files.gatherings());
  }

  /** Fetches the plan's files, or else plans the statement again to read them in waves. */
  Plan fetch(Statement.Select select, Plan plan) {
    if (files.fetchAll()) {
      return plan;
    }
    reports.clear();
    systemTables.clear();
    return plan(select);
  }

  /** What each use of a table in the plan reads. */
  List<TableScan.Report> reports() {
    return reports;
  }

  private static Plan.Output output(QueryPlan.Output output) {
    SqlType type = output.type();
    boolean disguised = type == SqlType.VARIANT || type.hasNanos();
    return new Plan.Output(
        output.name(), disguised ? Optional.of(ResultType.valueOf(type.name())) : Optional.empty());
  }

  static Optional<SystemTable> systemTable(TableName name) {
    boolean isSystem =
        name.database().equalsIgnoreCase(TableName.DEFAULT_DATABASE)
            && name.schema().equalsIgnoreCase(TableName.SYSTEM_SCHEMA);
    return isSystem ? SystemTable.named(name.table()) : Optional.empty();
  }

  Table find(TableName name) {
    return services.catalog().tables().find(name).orElseThrow(() -> unknownTable(name));
  }

  SqlError unknownTable(TableName name) {
    Stream<String> stored =
        services.catalog().tables().list().stream().map(table -> table.name().toString());
    Stream<String> system =
        Stream.of(SystemTable.values())
            .map(table -> TableName.SYSTEM_SCHEMA + "." + table.tableName());
    boolean inSystem = name.schema().equalsIgnoreCase(TableName.SYSTEM_SCHEMA);
    String written = inSystem ? TableName.SYSTEM_SCHEMA + "." + name.table() : name.toString();
    return new SqlError(
        ErrorCode.UNKNOWN_TABLE,
        "Unknown table "
            + written
            + "."
            + Suggestions.nearest(written, inSystem ? system : stored));
  }

  /** One per table, however often the statement names it. */
  Snapshot snapshot(TableName name) {
    return snapshots.computeIfAbsent(
        name.folded(), absent -> services.catalog().tables().snapshot(find(name)));
  }

  @Override
  public void check() {
    execution.check();
  }

  @Override
  public Relation table(TableName name) {
    return systemTable(name)
        .<Relation>map(this::listed)
        .orElseGet(() -> new TableScan(snapshot(name), this));
  }

  private Derived listed(SystemTable table) {
    return listed(
        table,
        (name, filter) ->
            services.systemRows().scan(table, name, filter.requiredText("table_name")));
  }

  private Derived listed(
      SystemTable table, BiFunction<String, Filter, Plan.TemporaryTable> source) {
    List<QueryPlan.Output> columns =
        table.columns().stream()
            .map(
                column ->
                    new QueryPlan.Output(
                        column.name(), SqlType.valueOf(column.type().name()), 0, Optional.empty()))
            .toList();
    ListedRows rows =
        new ListedRows(
            columns,
            (writer, filter) -> {
              String name = writer.newName();
              systemTables.add(source.apply(name, filter));
              return name;
            });
    return new Derived(rows.asPlan());
  }

  @Override
  public Bound parameter(int index) {
    Parameter parameter = parameters.get(index);
    if (parameter instanceof Parameter.Text text) {
      return Constant.of(text.value());
    }
    if (parameter instanceof Parameter.Numeric number) {
      return Constants.number(number.value());
    }
    if (parameter instanceof Parameter.Json json) {
      return Bound.scalar(SqlType.VARIANT, "firn_parse_json({0})", Constant.of(json.text()));
    }
    return parameter instanceof Parameter.Bool truth ? Constant.of(truth.value()) : Constant.NULL;
  }

  @Override
  public Bound now() {
    return new Constant(SqlType.TIMESTAMP_TZ, now.truncatedTo(ChronoUnit.MICROS));
  }

  @Override
  public StagedRecords stage() {
    throw SqlError.invalid(
        "A stage can be read only by the SELECT in COPY INTO; LIST shows its files");
  }

  @Override
  public Derived copyHistory(TableName name, Instant start, Instant end) {
    Table table = find(name);
    return listed(
        SystemTable.COPY_HISTORY,
        (sqlName, filter) -> services.systemRows().copyHistory(sqlName, table, start, end));
  }

  @Override
  public String pipeStatus(TableName pipe) {
    return services.systemRows().pipeStatus(pipe);
  }

  @Override
  public boolean useTypedColumns() {
    return services.settings().query().useTypedColumns();
  }

  @Override
  public String read(SqlWriter writer, StoredScan scan) {
    return files.read(writer, scan);
  }

  @Override
  public void report(TableScan.Report report) {
    execution.check();
    reports.add(report);
  }

  @Override
  public void close() {
    try {
      files.close();
    } finally {
      snapshots.values().forEach(Snapshot::close);
    }
  }
}
