package io.firn.query.bind;

import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Relation;
import io.firn.query.plan.SelectPlan;
import io.firn.query.plan.StagedRecords;
import io.firn.query.plan.Summary.Feature;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.StageQuery;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The SELECT of a COPY, which makes one row of each record.
 *
 * @param columns those of the select list
 */
public record Transform(StagedRecords records, List<Transform.Column> columns) {
  /**
   * A value of the select list.
   *
   * @param text as it was written
   */
  public record Column(Bound value, Optional<String> alias, String text) {}

  /** What the executor calls a batch of records. */
  public static final String TABLE = "staged";

  /** Fails with {@link SqlError}. See {@link StagedRecords#hasFields}. */
  public static Transform bind(String sql, boolean hasFields) {
    if (!(StatementParser.parse(sql) instanceof Statement.Select statement)) {
      throw SqlError.invalid("COPY reads a stage, or a SELECT from one");
    }
    Query.Select select = plainSelect(statement.query());
    StagedRecords records = new StagedRecords(hasFields, (writer, used) -> TABLE);
    List<SelectPlan.Item> items =
        ((SelectPlan) QueryBinder.bind(select, new Loading(records))).items();
    List<Column> columns = new ArrayList<>();
    for (Query.Item written : select.items()) {
      if (!(written instanceof Query.Single single)) {
        throw refusal("*; the record is $1").at(((Query.Star) written).at());
      }
      Bound value = items.get(columns.size()).value();
      checkPerRecord(value, single.value().at());
      columns.add(new Column(value, single.alias().map(Identifier::text), single.text()));
    }
    return new Transform(records, columns);
  }

  private static Query.Select plainSelect(Query query) {
    if (!(query instanceof Query.Select select)) {
      throw refusal(
          query instanceof Query.Ordered ? "ORDER BY or LIMIT" : "WITH, VALUES or a set operation");
    }
    if (select.where().isPresent()) {
      throw refusal("WHERE");
    }
    if (select.distinct() || select.groupBy().isPresent() || select.having().isPresent()) {
      throw refusal("DISTINCT, GROUP BY or HAVING");
    }
    if (select.qualify().isPresent() || !select.windows().isEmpty()) {
      throw refusal("QUALIFY or WINDOW");
    }
    if (!(select.from().orElse(null) instanceof From.Stage stage
        && stage.query() instanceof StageQuery.Records)) {
      throw refusal("a join, FLATTEN or anything else in FROM but one stage");
    }
    return select;
  }

  private static void checkPerRecord(Bound value, int at) {
    if (value.summary().has(Feature.AGGREGATE) || value.summary().has(Feature.WINDOW)) {
      throw refusal("an aggregate or window function").at(at);
    }
    value.walk(
        inner -> {
          if (inner instanceof Bound.Subquery) {
            throw refusal("a subquery").at(at);
          }
        });
  }

  private static SqlError refusal(String what) {
    return new SqlError(
        ErrorCode.NOT_SUPPORTED,
        "The SELECT in COPY makes one row of each record, and cannot have " + what);
  }

  /** A pipe's SELECT is bound once and run for months, so it sees only the record and its load. */
  private record Loading(StagedRecords records) implements RowEnvironment {
    @Override
    public SqlError refusal(String what) {
      return Transform.refusal(what);
    }

    @Override
    public Relation stage(StageQuery query) {
      return records;
    }

    @Override
    public Relation table(TableName name) {
      throw refusal("a subquery");
    }

    @Override
    public Bound now() {
      return records.column(StagedRecords.Part.LOAD_TIME);
    }
  }
}
