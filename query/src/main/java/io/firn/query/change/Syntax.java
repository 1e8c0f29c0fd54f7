package io.firn.query.change;

import io.firn.query.sql.Expr;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes the queries that changes run. */
final class Syntax {
  private Syntax() {}

  static Query.Select select(List<Expr> values, Optional<From> from, Optional<Expr> where, int at) {
    List<Query.Item> items =
        values.stream()
            .<Query.Item>map(value -> new Query.Single(value, Optional.empty(), "value"))
            .toList();
    return new Query.Select(
        false,
        items,
        from,
        where,
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        at);
  }

  static Expr column(Identifier table, String name) {
    return new Expr.Name(List.of(table, new Identifier(name, true, table.at())), table.at());
  }

  static Expr number(long value, int at) {
    return new Expr.Literal(Expr.LiteralKind.NUMBER, Long.toString(value), at);
  }

  static Expr operation(Expr.Operator operator, Expr... operands) {
    return new Expr.Operation(operator, List.of(operands), operands[0].at());
  }

  static Expr when(Expr condition, Expr value) {
    return new Expr.Case(
        Optional.empty(), List.of(new Expr.When(condition, value)), Optional.empty(), value.at());
  }

  static Expr forPlace(Place place, Expr value) {
    return place.takesText()
        ? new Expr.Cast(value, new Expr.TypeName("VARCHAR", List.of()), false, value.at())
        : value;
  }

  static From join(From.JoinKind kind, From left, From right, Optional<Expr> on) {
    return new From.Join(kind, left, right, on, List.of(), false, right.at());
  }

  /** Replaces the names in an expression, but for those in subqueries, lambdas and windows. */
  static Expr withNames(Expr expr, Function<Expr.Name, Expr> replace) {
    UnaryOperator<Expr> inner = part -> withNames(part, replace);
    if (expr instanceof Expr.Name name) {
      return replace.apply(name);
    }
    if (expr instanceof Expr.Access access) {
      return new Expr.Access(inner.apply(access.base()), access.steps(), expr.at());
    }
    if (expr instanceof Expr.Operation operation) {
      return new Expr.Operation(
          operation.operator(), operation.operands().stream().map(inner).toList(), expr.at());
    }
    if (expr instanceof Expr.Compare compare) {
      return new Expr.Compare(
          compare.comparison(),
          inner.apply(compare.left()),
          inner.apply(compare.right()),
          expr.at());
    }
    if (expr instanceof Expr.Cast cast) {
      return new Expr.Cast(inner.apply(cast.value()), cast.type(), cast.lenient(), expr.at());
    }
    if (expr instanceof Expr.Call call) {
      return new Expr.Call(
          call.name(), call.arguments().stream().map(inner).toList(), call.modifiers(), expr.at());
    }
    if (expr instanceof Expr.Case choice) {
      return new Expr.Case(
          choice.subject().map(inner),
          choice.branches().stream()
              .map(each -> new Expr.When(inner.apply(each.condition()), inner.apply(each.result())))
              .toList(),
          choice.otherwise().map(inner),
          expr.at());
    }
    return expr;
  }
}
