package io.firn.query.sql;

import io.firn.core.ErrorCode;
import io.firn.query.sql.From.JoinKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads a FROM clause. Commas and joins all associate to the left. */
final class FromParser {
  private final Tokens tokens;
  private final QueryParser queries;
  private final ExprParser expressions;

  FromParser(Tokens tokens, QueryParser queries, ExprParser expressions) {
    this.tokens = tokens;
    this.queries = queries;
    this.expressions = expressions;
  }

  From from() {
    From from = primary();
    while (true) {
      int at = tokens.offset();
      if (tokens.accept(",") || tokens.accept("CROSS", "JOIN")) {
        from =
            new From.Join(JoinKind.INNER, from, primary(), Optional.empty(), List.of(), false, at);
        continue;
      }
      boolean natural = tokens.accept("NATURAL");
      JoinKind kind = JoinKind.INNER;
      if (tokens.sees("LEFT") || tokens.sees("RIGHT") || tokens.sees("FULL")) {
        kind = JoinKind.valueOf(tokens.next().keyword());
        tokens.accept("OUTER");
      } else if (!tokens.accept("INNER") && !natural && !tokens.sees("JOIN")) {
        return from;
      }
      tokens.expect("JOIN");
      From right = primary();
      Optional<Expr> on = natural ? Optional.empty() : tokens.after("ON", expressions::expression);
      List<Identifier> using = List.of();
      if (!natural && on.isEmpty() && tokens.accept("USING")) {
        using = tokens.parenthesized(() -> tokens.commaList(tokens::name));
      }
      from = new From.Join(kind, from, right, on, using, natural, at);
    }
  }

  private From primary() {
    int at = tokens.offset();
    boolean lateral = tokens.accept("LATERAL");
    if (tokens.sees("TABLE", "(")) {
      tokens.next();
      return tokens.parenthesized(() -> tableFunction(at)).apply(alias());
    }
    if (tokens.seesStage()) {
      return new From.Stage(tokens.stage(), alias(), at);
    }
    if (tokens.sees("VALUES", "(")) {
      return new From.Derived(queries.values(), lateral, alias(), at);
    }
    if (queries.seesSubquery()) {
      return new From.Derived(queries.subquery(), lateral, alias(), at);
    }
    if (tokens.sees("(")) {
      From inner = tokens.parenthesized(this::joinOrQuery);
      return inner instanceof From.Derived derived && derived.alias().name().isEmpty()
          ? new From.Derived(derived.query(), lateral, alias(), at)
          : inner;
    }
    if (!tokens.peek().isName()) {
      throw tokens.expected("a table");
    }
    if (tokens.peek(1).is("(")) {
      return tableFunction(at).apply(alias());
    }
    return new From.Table(tokens.dottedName(), alias(), at);
  }

  private From joinOrQuery() {
    From inner = from();
    if (inner instanceof From.Derived first && queries.seesContinuation()) {
      return new From.Derived(
          queries.continueFrom(first.query()), false, first.alias(), first.at());
    }
    return inner;
  }

  /** Reads a call, which its alias completes. */
  private Function<From.Alias, From> tableFunction(int at) {
    List<Identifier> name = tokens.dottedName();
    Identifier function = name.get(name.size() - 1);
    boolean isHistory =
        function.matches("COPY_HISTORY")
            && (name.size() == 1 || name.get(name.size() - 2).matches("INFORMATION_SCHEMA"));
    if (!isHistory && !(function.matches("FLATTEN") && name.size() == 1)) {
      throw new SqlError(
          ErrorCode.UNKNOWN_FUNCTION,
          "Unknown table function "
              + function.text()
              + "; there are FLATTEN and INFORMATION_SCHEMA.COPY_HISTORY",
          function.at());
    }
    List<From.Argument> arguments = tokens.enclosedList("(", this::argument, ")");
    return alias ->
        isHistory
            ? new From.CopyHistory(arguments, alias, at)
            : new From.Flatten(arguments, alias, at);
  }

  private From.Argument argument() {
    Optional<Identifier> name = Optional.empty();
    if (tokens.peek(1).is("=>")) {
      name = Optional.of(tokens.name());
      tokens.next();
    }
    return new From.Argument(name, expressions.expression());
  }

  private From.Alias alias() {
    Optional<Identifier> name = tokens.alias();
    return new From.Alias(name, name.isPresent() ? columnNames() : List.of());
  }

  /** The names in parentheses that come next, if any. */
  List<Identifier> columnNames() {
    return tokens.sees("(") ? tokens.enclosedList("(", tokens::name, ")") : List.of();
  }
}
