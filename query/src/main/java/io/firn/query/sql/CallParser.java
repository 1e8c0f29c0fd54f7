package io.firn.query.sql;

import io.firn.query.sql.Expr.Direction;
import io.firn.query.sql.Expr.FrameEdge;
import io.firn.query.sql.Expr.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a function call from its opening parenthesis to the end of its window. */
final class CallParser {
  private static final Set<String> FRAME_UNITS = Set.of("ROWS", "RANGE", "GROUPS");

  private final Tokens tokens;
  private final ExprParser expressions;

  CallParser(Tokens tokens, ExprParser expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  static Expr plain(String name, List<Expr> arguments, int at) {
    return new Expr.Call(name, arguments, Expr.Modifiers.NONE, at);
  }

  Expr call(String name, int at) {
    return tokens.nested(() -> callWithModifiers(name, at));
  }

  private Expr callWithModifiers(String name, int at) {
    tokens.expect("(");
    boolean distinct = tokens.accept("DISTINCT");
    boolean star = name.equals("COUNT") && !distinct && tokens.accept("*");
    List<Expr> arguments = star || tokens.sees(")") ? List.of() : argumentList(name);
    boolean ignoreNulls = ignoreNulls();
    List<SortKey> order = expressions.orderBy();
    tokens.expect(")");
    if (order.isEmpty() && tokens.accept("WITHIN", "GROUP")) {
      order = tokens.parenthesized(expressions::orderBy);
    }
    Optional<Expr> filter = Optional.empty();
    if (tokens.accept("FILTER", "(", "WHERE")) {
      filter = Optional.of(expressions.expression());
      tokens.expect(")");
    }
    ignoreNulls |= ignoreNulls();
    Optional<Expr.Window> over = tokens.after("OVER", this::window);
    return new Expr.Call(
        name, arguments, new Expr.Modifiers(distinct, ignoreNulls, order, filter, over), at);
  }

  private boolean ignoreNulls() {
    return !tokens.accept("RESPECT", "NULLS") && tokens.accept("IGNORE", "NULLS");
  }

  /** EXTRACT, POSITION and SUBSTRING may have words where other functions have commas. */
  private List<Expr> argumentList(String name) {
    List<Expr> arguments = new ArrayList<>();
    arguments.add(name.equals("POSITION") ? expressions.concatenation() : expressions.expression());
    List<String> separators =
        switch (name) {
          case "EXTRACT" -> List.of(",", "FROM");
          case "POSITION" -> List.of(",", "IN");
          case "SUBSTRING" -> List.of(",", "FROM", "FOR");
          default -> List.of(",");
        };
    while (separators.contains(tokens.peek().keyword())) {
      tokens.next();
      arguments.add(expressions.expression());
    }
    return arguments;
  }

  Expr.Window window() {
    if (!tokens.sees("(")) {
      return new Expr.Window(Optional.of(tokens.name()), List.of(), List.of(), Optional.empty());
    }
    return tokens.parenthesized(
        () -> {
          boolean named = tokens.peek().isName() && !tokens.peek(1).is("BY") && !seesFrame();
          return new Expr.Window(
              named ? Optional.of(tokens.name()) : Optional.empty(),
              tokens.accept("PARTITION", "BY") ? expressions.list() : List.of(),
              expressions.orderBy(),
              seesFrame() ? Optional.of(frame()) : Optional.empty());
        });
  }

  private boolean seesFrame() {
    return FRAME_UNITS.contains(tokens.peek().keyword());
  }

  private Expr.Frame frame() {
    Expr.FrameUnit unit = Expr.FrameUnit.valueOf(tokens.next().keyword());
    if (!tokens.accept("BETWEEN")) {
      return new Expr.Frame(unit, edge(), new FrameEdge(Direction.CURRENT, Optional.empty()));
    }
    FrameEdge start = edge();
    tokens.expect("AND");
    return new Expr.Frame(unit, start, edge());
  }

  private FrameEdge edge() {
    if (tokens.accept("CURRENT", "ROW")) {
      return new FrameEdge(Direction.CURRENT, Optional.empty());
    }
    Optional<Expr> distance =
        tokens.accept("UNBOUNDED") ? Optional.empty() : Optional.of(expressions.concatenation());
    if (!tokens.sees("PRECEDING") && !tokens.sees("FOLLOWING")) {
      throw tokens.expected("PRECEDING or FOLLOWING");
    }
    return new FrameEdge(Direction.valueOf(tokens.next().keyword()), distance);
  }
}
