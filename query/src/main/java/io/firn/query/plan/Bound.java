package io.firn.query.plan;

import io.firn.core.TableSchema;
import io.firn.query.sql.Comparison;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression whose names are resolved and whose type is known. */
public sealed interface Bound {
  SqlType type();

  Summary summary();

  /** A value in the Java form that {@link SqlType} gives. */
  record Constant(SqlType type, @Nullable Object value) implements Bound {
    /** The value's text, if it is a constant that has one. */
    public static Optional<String> textOf(Bound value) {
      return value instanceof Constant constant && constant.value() instanceof String text
          ? Optional.of(text)
          : Optional.empty();
    }

    public static final Constant NULL = new Constant(SqlType.NULL, null);

    @Override
    public Summary summary() {
      return Summary.leaf(value instanceof BigDecimal number ? number.scale() : 0);
    }

    public static Constant of(String text) {
      return new Constant(SqlType.VARCHAR, text);
    }

    public static Constant of(boolean truth) {
      return new Constant(SqlType.BOOLEAN, truth);
    }

    public static Constant of(long number) {
      return new Constant(SqlType.BIGINT, BigDecimal.valueOf(number));
    }
  }

  /** What a relation is asked to provide. It does no work for what nobody asks. */
  sealed interface Leaf extends Bound {
    Relation relation();
  }

  record Column(Relation relation, int index, SqlType type) implements Leaf {
    @Override
    public Summary summary() {
      return Summary.leaf(relation.scale(index));
    }
  }

  /** What has been done to a stored value, which decides what may still be asked of the table. */
  enum Stage {
    /** Nothing: a cast or a further key is another read of the table. */
    STORED,
    /** Converted, with NULL for any value that does not convert. */
    CONVERTED,
    /** Converted, and a value that does not convert fails the query when it is used. */
    CHECKED
  }

  /**
   * A path of a table.
   *
   * @param route the subqueries that it passes through, outermost first, and then the table
   */
  record Read(List<Relation> route, Probe probe, Stage stage) implements Leaf {
    @Override
    public SqlType type() {
      return probe.type();
    }

    @Override
    public Relation relation() {
      return route.get(0);
    }

    @Override
    public Summary summary() {
      int scale = probe.target().scale();
      return stage == Stage.CHECKED
          ? Summary.leaf(scale, Summary.Feature.CHECK)
          : Summary.leaf(scale);
    }

    public TableSchema schema() {
      return ((TableScan) route.get(route.size() - 1)).schema(probe.root());
    }

    public Read with(Probe other, Stage otherStage) {
      return new Read(route, other, otherStage);
    }

    Read through(Relation outer) {
      return new Read(Stream.concat(Stream.of(outer), route.stream()).toList(), probe, stage);
    }

    Read inner() {
      return new Read(route.subList(1, route.size()), probe, stage);
    }
  }

  /** The rows of a query, in parentheses. */
  record Subquery(Derived rows, SqlType type) implements Bound {
    @Override
    public Summary summary() {
      return Summary.leaf(
          type == SqlType.DECIMAL ? rows.scale(0) : 0, Summary.Feature.UNREPEATABLE);
    }
  }

  /** What a call does, as far as pruning and grouping need to know. */
  sealed interface Meaning {}

  enum Kind implements Meaning {
    SCALAR,
    VOLATILE,
    AGGREGATE,
    WINDOW,
    AND,
    OR,
    NOT,
    IS_NULL,
    IN,
    LIKE
  }

  record Compares(Comparison comparison) implements Meaning {}

  record Converts(Target target, boolean checked) implements Meaning {}

  /** Gives a part of an XML record; if it is the text of an element, that is the first argument. */
  record InXml(boolean isText) implements Meaning {}

  /** Gives a number whose scale is not that of its arguments. */
  record Rescales(int scale) implements Meaning {}

  /**
   * An operator or function applied to arguments.
   *
   * @param template executor SQL with {@code {n}} for each argument; never any text of the user's,
   *     and no NULLIF, which repeats its argument unseen
   */
  record Call(
      Meaning meaning,
      String template,
      List<Bound> arguments,
      SqlType type,
      Summary summary,
      Optional<Formula> formula)
      implements Bound {
    public Call with(List<Bound> otherArguments) {
      return new Call(
          meaning,
          template,
          List.copyOf(otherArguments),
          type,
          Summary.of(meaning, type, otherArguments),
          formula);
    }

    /** The same call, promising what it works out so that it can prune. */
    public Call computing(Formula known) {
      return new Call(meaning, template, arguments, type, summary, Optional.of(known));
    }
  }

  static Call call(Meaning meaning, SqlType type, String template, List<Bound> arguments) {
    return new Call(
        meaning,
        template,
        List.copyOf(arguments),
        type,
        Summary.of(meaning, type, arguments),
        Optional.empty());
  }

  static Call scalar(SqlType type, String template, Bound... arguments) {
    return call(Kind.SCALAR, type, template, List.of(arguments));
  }

  /** The template {@code {from}, ..., {to - 1}} with another separator. */
  static String slots(int from, int to, String separator) {
    return IntStream.range(from, to)
        .mapToObj(i -> "{" + i + "}")
        .collect(Collectors.joining(separator));
  }

  /** Joins conditions with AND or OR. */
  static Bound logical(Kind operator, List<Bound> terms) {
    if (terms.size() <= 1) {
      return terms.isEmpty() ? Constant.of(operator == Kind.AND) : terms.get(0);
    }
    return call(
        operator, SqlType.BOOLEAN, "(" + slots(0, terms.size(), " " + operator + " ") + ")", terms);
  }

  /** Visits this expression and all inside it, but not the insides of subqueries. */
  default void walk(Consumer<Bound> visitor) {
    visitor.accept(this);
    if (this instanceof Call call) {
      call.arguments().forEach(argument -> argument.walk(visitor));
    }
  }
}
