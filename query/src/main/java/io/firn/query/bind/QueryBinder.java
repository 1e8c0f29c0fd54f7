package io.firn.query.bind;

import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Derived;
import io.firn.query.plan.Input;
import io.firn.query.plan.ListedRows;
import io.firn.query.plan.QueryPlan;
import io.firn.query.plan.QueryPlan.Output;
import io.firn.query.plan.Relation;
import io.firn.query.sql.Expr;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Nesting;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves the names of a query and gives each expression a type. Fails with {@link SqlError}. */
public final class QueryBinder {
  private static final int MAX_COMMON_TABLES = 200;

  /** Over all select lists. Each {@code SELECT *, *} doubles the columns of the one inside it. */
  private static final int MAX_COLUMNS = 500_000;

  private static final int MAX_VIEW_DEPTH = 32;

  /** Each use is written out, so views that read another twice double at every level. */
  private static final int MAX_VIEW_USES = 1000;

  /** What all the queries of one statement share. */
  private static final class Shared {
    final Nesting nesting = new Nesting();
    final NameLookups nameLookups = new NameLookups();
    int commonTables;
    int columns;
    int viewUses;
    final SharedViews sharedViews = new SharedViews();
  }

  /** {@code define} puts a query inside a WITH that has this table. */
  private record NamedTable(String name, Supplier<Derived> use, UnaryOperator<Query> define) {}

  private final Environment environment;
  private final Shared shared;
  private final Scope outer;
  private final List<NamedTable> commonTables;

  /** Those whose queries this one is inside, outermost first. */
  private final List<TableName> views;

  private QueryBinder(
      Environment environment,
      Shared shared,
      Scope outer,
      List<NamedTable> commonTables,
      List<TableName> views) {
    this.views = views;
    this.environment = environment;
    this.shared = shared;
    this.outer = outer;
    this.commonTables = commonTables;
  }

  public static QueryPlan bind(Query query, Environment environment) {
    QueryBinder root = root(environment);
    return root.sharedViews().around(root.bind(query));
  }

  /** What {@code SELECT *} gives of a table or view. */
  public static List<Output> columnsOf(TableName name, Environment environment) {
    List<Identifier> parts =
        Stream.of(name.database(), name.schema(), name.table())
            .map(part -> new Identifier(part, true, SqlError.NOWHERE))
            .toList();
    return bind(
            Query.Select.all(new From.Table(parts, From.Alias.NONE, SqlError.NOWHERE)), environment)
        .outputs();
  }

  static QueryBinder root(Environment environment) {
    return new QueryBinder(environment, new Shared(), Scope.EMPTY, List.of(), List.of());
  }

  /** For a view's query, which sees nothing of the statement around it. */
  QueryBinder inView(TableName view) {
    List<TableName> path = Stream.concat(views.stream(), Stream.of(view)).toList();
    if (views.stream().map(TableName::folded).anyMatch(view.folded()::equals)) {
      throw SqlError.invalid(
          "A view cannot read itself: "
              + path.stream().map(TableName::toString).collect(Collectors.joining(" reads ")));
    }
    if (path.size() > MAX_VIEW_DEPTH || ++shared.viewUses > MAX_VIEW_USES) {
      throw new SqlError(
          ErrorCode.LIMIT_EXCEEDED,
          "Views can be nested %d deep, and used %d times in a statement"
              .formatted(MAX_VIEW_DEPTH, MAX_VIEW_USES));
    }
    return new QueryBinder(environment.in(view.namespace()), shared, Scope.EMPTY, List.of(), path);
  }

  SharedViews sharedViews() {
    return shared.sharedViews;
  }

  NameLookups nameLookups() {
    return shared.nameLookups;
  }

  /** Whether a bare name in FROM would find something. */
  boolean knows(Identifier table) {
    return commonTables.stream().anyMatch(common -> common.name().equalsIgnoreCase(table.text()))
        || environment.exists(Identifier.tableName(List.of(table), environment.namespace()));
  }

  QueryPlan bind(Query query) {
    return nested(
        query.at(),
        () -> {
          if (query instanceof Query.Select select) {
            return new SelectBinder(this, select).bind(List.of(), OptionalLong.empty(), 0);
          }
          if (query instanceof Query.Ordered ordered) {
            return ordered(ordered);
          }
          if (query instanceof Query.SetOperation set) {
            List<QueryPlan> inputs = set.inputs().stream().map(this::bind).toList();
            return SetOperations.combine(
                set.operator(),
                set.all(),
                set.byName() ? SetOperations.alignByName(inputs, this::countColumn) : inputs);
          }
          return query instanceof Query.With with
              ? CommonTableBinder.bind(this, with)
              : values((Query.Values) query);
        });
  }

  Environment environment() {
    return environment;
  }

  /** The scopes that a correlated name can refer to. */
  Scope outer() {
    return outer;
  }

  QueryBinder within(Scope scope) {
    return new QueryBinder(environment, shared, scope, commonTables, views);
  }

  <T> T nested(int at, Supplier<T> binding) {
    environment.check();
    return shared.nesting.enter(
        at,
        () -> {
          try {
            return binding.get();
          } catch (ArithmeticException | DateTimeException e) {
            throw SqlError.invalid("A constant is out of range");
          }
        });
  }

  void countColumn() {
    if (++shared.columns > MAX_COLUMNS) {
      throw new SqlError(
          ErrorCode.LIMIT_EXCEEDED, "The statement selects more than " + MAX_COLUMNS + " columns");
    }
  }

  /** The executor's name for one more common table. */
  String nextCommonTableName(int at) {
    if (++shared.commonTables > MAX_COMMON_TABLES) {
      throw new SqlError(
          ErrorCode.LIMIT_EXCEEDED,
          "A statement can have at most " + MAX_COMMON_TABLES + " common table expressions",
          at);
    }
    return "w" + shared.commonTables;
  }

  Optional<Relation> commonTable(List<Identifier> name) {
    return commonTables.stream()
        .filter(table -> name.size() == 1 && name.get(0).text().equalsIgnoreCase(table.name()))
        .findFirst()
        .map(table -> table.use().get());
  }

  /**
   * Runs a query of one column now, with the common tables that it sees, and gives its first rows.
   */
  List<Expr.Literal> evaluate(Query query, int rows) {
    if (!views.isEmpty()) {
      throw SqlError.invalid("In a view, PIVOT needs its values listed");
    }
    if (bind(query).outputs().size() != 1) {
      throw SqlError.invalid("The subquery of PIVOT must give one column").at(query.at());
    }
    Expr limit = new Expr.Literal(Expr.LiteralKind.NUMBER, String.valueOf(rows), query.at());
    Query whole =
        new Query.Ordered(query, List.of(), Optional.of(limit), Optional.empty(), query.at());
    for (NamedTable table : commonTables) {
      whole = table.define().apply(whole);
    }
    return environment.values(whole);
  }

  QueryBinder plus(Identifier name, Supplier<Derived> use, UnaryOperator<Query> define) {
    List<NamedTable> tables =
        Stream.concat(Stream.of(new NamedTable(name.text(), use, define)), commonTables.stream())
            .toList();
    return new QueryBinder(environment, shared, outer, tables, views);
  }

  private QueryPlan ordered(Query.Ordered ordered) {
    Query.Select select =
        ordered.input() instanceof Query.Select plain
            ? plain
            : Query.Select.all(
                new From.Derived(ordered.input(), false, From.Alias.NONE, ordered.at()));
    return new SelectBinder(this, select)
        .bind(ordered.orderBy(), rowCount(ordered.limit()), rowCount(ordered.offset()).orElse(0));
  }

  private OptionalLong rowCount(Optional<Expr> written) {
    Bound value = written.map(ExprBinder.over(this, Scope.EMPTY)::bind).orElse(Bound.Constant.NULL);
    if (value.equals(Bound.Constant.NULL) || value.equals(Bound.Constant.of(""))) {
      return OptionalLong.empty();
    }
    int at = written.orElseThrow().at();
    long count = nested(at, () -> Constants.integer(value, "A number of rows"));
    if (count < 0) {
      throw SqlError.invalid("A number of rows cannot be negative").at(at);
    }
    return OptionalLong.of(Math.min(count, Long.MAX_VALUE / 4));
  }

  private QueryPlan values(Query.Values values) {
    ExprBinder binder = ExprBinder.over(this, outer);
    List<List<Bound>> rows =
        values.rows().stream()
            .map(
                row ->
                    row.stream()
                        .map(value -> ExprBinder.perRow(binder.bind(value), "VALUES", value.at()))
                        .toList())
            .toList();
    List<List<Bound>> unified = SetOperations.unifyColumns(rows, "Each row of VALUES");
    List<Output> columns = SetOperations.outputs(unified, i -> "COLUMN" + (i + 1));
    Input source =
        (writer, filter) ->
            unified.stream()
                .map(
                    row ->
                        row.stream()
                            .map(writer::expression)
                            .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "(VALUES ", ")"));
    return new ListedRows(columns, source).asPlan();
  }

  /** Replaces the first names with those of an alias. */
  static List<String> rename(List<String> names, List<Identifier> aliases) {
    if (aliases.size() > names.size()) {
      throw SqlError.invalid("There are more names than the " + names.size() + " column(s)")
          .at(aliases.get(names.size()).at());
    }
    return Stream.concat(
            aliases.stream().map(Identifier::text), names.stream().skip(aliases.size()))
        .toList();
  }
}
