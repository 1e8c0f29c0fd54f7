package io.firn.query;

import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.TableEditor;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.bind.QueryBinder;
import io.firn.query.change.ChangeContext;
import io.firn.query.change.Counts;
import io.firn.query.change.HybridStore;
import io.firn.query.change.PartitionStore;
import io.firn.query.change.RowStore;
import io.firn.query.exec.Answer;
import io.firn.query.exec.JsonRows;
import io.firn.query.exec.ResultColumn;
import io.firn.query.plan.QueryPlan;
import io.firn.query.sql.Change;
import io.firn.query.sql.Query;
import io.firn.query.sql.TableChange;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE, MERGE and TRUNCATE, and what they need of their statement. */
final class ChangeCommands implements ChangeContext {
  static final String DONE = "Statement executed successfully.";

  private final StatementEnvironment environment;
  private final BooleanSupplier stopped;
  private boolean timed = true;

  ChangeCommands(StatementEnvironment environment, int parameterCount, BooleanSupplier stopped) {
    this.environment = environment;
    this.stopped = stopped;
    Parameters.requireCount(parameterCount, environment.parameters());
  }

  Answer run(Change change) {
    TableName name = change.target().name();
    if (change instanceof Change.Truncate truncate
        && truncate.ifExists()
        && !environment.exists(name)) {
      return Answer.status("Table " + name + " does not exist.");
    }
    Table table = environment.lookup().find(name);
    return answer(change, store(table).run(change, table, this));
  }

  Answer run(TableChange change) {
    return new TableChangeCommands(environment, this).run(change);
  }

  private RowStore store(Table table) {
    TableEditor editor = environment.services().loader().get().editor();
    return table.isHybrid()
        ? new HybridStore(editor, environment.services().catalog().writes())
        : new PartitionStore(editor);
  }

  static Answer answer(Change change, Counts counts) {
    if (change instanceof Change.Truncate) {
      return Answer.status(DONE);
    }
    Map<String, Long> columns = new LinkedHashMap<>();
    if (change instanceof Change.Insert || has(change, Change.InsertRow.class)) {
      columns.put("number of rows inserted", counts.inserted());
    }
    if (change instanceof Change.Update || has(change, Change.UpdateRow.class)) {
      columns.put("number of rows updated", counts.updated());
    }
    if (change instanceof Change.Update) {
      columns.put("number of multi-joined rows updated", counts.multiJoined());
    }
    if (change instanceof Change.Delete || has(change, Change.DeleteRow.class)) {
      columns.put("number of rows deleted", counts.deleted());
    }
    return new Answer(
        columns.keySet().stream().map(Answer::integer).toList(),
        sink -> sink.row(columns.values().toArray()));
  }

  private static boolean has(Change change, Class<? extends Change.Action> action) {
    return change instanceof Change.Merge merge
        && merge.clauses().stream().map(Change.Clause::action).anyMatch(action::isInstance);
  }

  @Override
  public Settings settings() {
    return environment.services().settings();
  }

  @Override
  public Snapshot snapshot(TableName table) {
    return environment.lookup().snapshot(table);
  }

  @Override
  public void refresh(TableName table) {
    environment.lookup().refresh(table);
  }

  @Override
  public QueryPlan bind(Query query) {
    return QueryBinder.bind(query, environment);
  }

  @Override
  public List<ResultColumn> run(QueryPlan plan, Consumer<@Nullable String[]> rows) {
    JsonRows result = new JsonRows(rows);
    environment.planner().run(plan, result, OutputStream.nullOutputStream());
    endTimeLimit();
    return result.columns();
  }

  @Override
  public void endTimeLimit() {
    timed = false;
  }

  @Override
  public void check() {
    if (stopped.getAsBoolean()) {
      throw new FirnException(
          ErrorCode.QUERY_CANCELLED, "The statement was cancelled; nothing was changed");
    }
    if (timed) {
      environment.check();
    }
  }
}
