package io.firn.query;

import io.firn.catalog.Snapshot;
import io.firn.config.Settings;
import io.firn.core.Namespace;
import io.firn.core.TableName;
import io.firn.query.bind.QueryBinder;
import io.firn.query.bind.RowEnvironment;
import io.firn.query.change.ChangeContext;
import io.firn.query.change.PointChange;
import io.firn.query.exec.ResultColumn;
import io.firn.query.plan.Bound;
import io.firn.query.plan.QueryPlan;
import io.firn.query.plan.Relation;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.value.SqlType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Binds the constants and the select list of a statement about one key, and refuses all else.
 *
 * @param own the only table that it may name
 */
record PointContext(
    Settings settings,
    Namespace namespace,
    List<Parameter> parameters,
    Optional<TableScan> own,
    Instant started)
    implements ChangeContext, RowEnvironment {
  @Override
  public SqlError refusal(String what) {
    return PointChange.needsQuery();
  }

  @Override
  public QueryPlan bind(Query query) {
    return QueryBinder.bind(query, this);
  }

  @Override
  public Relation table(TableName name) {
    return own.orElseThrow(PointChange::needsQuery);
  }

  @Override
  public Bound parameter(int index) {
    if (index >= parameters.size()) {
      throw PointChange.needsQuery();
    }
    return Parameters.bind(parameters.get(index));
  }

  @Override
  public Bound now() {
    return new Bound.Constant(SqlType.TIMESTAMP_TZ, started.truncatedTo(ChronoUnit.MICROS));
  }

  @Override
  public void check() {}

  @Override
  public void endTimeLimit() {}

  @Override
  public Snapshot snapshot(TableName table) {
    throw PointChange.needsQuery();
  }

  @Override
  public void refresh(TableName table) {
    throw PointChange.needsQuery();
  }

  @Override
  public List<ResultColumn> run(QueryPlan plan, Consumer<@Nullable String[]> rows) {
    throw PointChange.needsQuery();
  }
}
