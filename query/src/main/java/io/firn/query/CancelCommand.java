package io.firn.query;

import io.firn.query.QueryService.Services;
import io.firn.query.exec.Answer;
import io.firn.query.plan.Bound;
import io.firn.query.sql.Expr;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import java.util.List;
import java.util.Optional;

/**
 * {@code SELECT SYSTEM$CANCEL_QUERY(id)}. It is a command rather than a function, so that it needs
 * no free slot and never acts from inside a view or a plan that is only explained.
 */
final class CancelCommand {
  private static final String NAME = "SYSTEM$CANCEL_QUERY";

  private CancelCommand() {}

  /** Empty if the statement is something else. */
  static Optional<Answer> run(Statement statement, List<Parameter> parameters, Services services) {
    if (!(statement instanceof Statement.Select whole
        && whole.query() instanceof Query.Select select
        && select.items().get(0) instanceof Query.Single item
        && item.value() instanceof Expr.Call call
        && call.name().equals(NAME))) {
      return Optional.empty();
    }
    boolean alone =
        select.items().size() == 1 && select.from().isEmpty() && select.where().isEmpty();
    if (!alone || call.arguments().size() != 1 || whole.parameterCount() != parameters.size()) {
      throw misuse();
    }
    String id = id(call.arguments().get(0), parameters);
    String outcome =
        services.log().cancel(id, services.caller())
            ? "query [" + id + "] terminated."
            : "Identified SQL statement is not currently executing.";
    String column = item.alias().map(Identifier::text).orElse(item.text());
    return Optional.of(new Answer(List.of(Answer.text(column)), sink -> sink.row(outcome)));
  }

  private static String id(Expr argument, List<Parameter> parameters) {
    if (argument instanceof Expr.Literal literal) {
      return literal.text();
    }
    if (argument instanceof Expr.Placeholder placeholder
        && Parameters.bind(parameters.get(placeholder.index()))
            instanceof Bound.Constant constant) {
      return String.valueOf(constant.value());
    }
    throw misuse();
  }

  private static SqlError misuse() {
    return SqlError.invalid(
        "Write SELECT " + NAME + "(id) and no more, with the id as a literal or a parameter");
  }
}
