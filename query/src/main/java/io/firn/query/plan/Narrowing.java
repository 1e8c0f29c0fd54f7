package io.firn.query.plan;

import io.firn.query.plan.Bound.Leaf;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Bound.Stage;
import io.firn.query.plan.SelectPlan.SortKey;
import io.firn.query.plan.Summary.Feature;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The rows of a scan that its SELECT can use. The SELECT still applies its own clauses, so keeping
 * more is never wrong.
 *
 * @param limit only this many of the rows that pass {@code where} matter: the first by {@code
 *     order}
 */
record Narrowing(Optional<Bound> where, List<SortKey> order, OptionalLong limit) {
  static final Narrowing NONE = new Narrowing(Optional.empty(), List.of(), OptionalLong.empty());

  /** A longer filter costs more to plan for each wave than it is likely to save. */
  private static final int MAX_FILTER_SIZE = 200;

  /** What of this can be worked out from the scan's columns alone. */
  Narrowing within(Set<Leaf> columns) {
    if (where.isPresent() && !isWithin(where.get(), columns)) {
      return NONE;
    }
    return order.stream().allMatch(key -> isWithin(key.value(), columns))
        ? this
        : new Narrowing(where, List.of(), OptionalLong.empty());
  }

  /** The clauses after FROM, which also drop rows that fail the filter. */
  String sql(Filter filter, Set<Leaf> columns) {
    SqlWriter writer = new SqlWriter();
    String condition = condition(filter, columns, writer);
    if (where.isPresent()) {
      condition = "CASE WHEN " + condition + " THEN " + writer.condition(where.get()) + " END";
    }
    StringJoiner keys = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    order.forEach(key -> keys.add(writer.expression(key.value()) + key.direction()));
    return " WHERE " + condition + keys + (limit.isPresent() ? " LIMIT " + limit.getAsLong() : "");
  }

  /** Never fails, and keeps values that do not convert, so that the query can fail on them. */
  private static String condition(Filter filter, Set<Leaf> columns, SqlWriter writer) {
    if (filter instanceof Filter.All all) {
      StringJoiner terms = new StringJoiner(" AND ", "(", ")").setEmptyValue("true");
      all.terms().stream()
          .limit(MAX_FILTER_SIZE)
          .forEach(term -> terms.add(condition(term, columns, writer)));
      return terms.toString();
    }
    if (filter instanceof Filter.Any any) {
      if (any.size() > MAX_FILTER_SIZE) {
        return "true";
      }
      StringJoiner terms = new StringJoiner(" OR ", "(", ")").setEmptyValue("false");
      any.terms().forEach(term -> terms.add(condition(term, columns, writer)));
      return terms.toString();
    }
    if (filter instanceof Filter.Null test) {
      return test.isNull() || !mayFail(test.operand())
          ? test(
              test.isNull() ? "({0} IS NULL)" : "({0} IS NOT NULL)",
              List.of(test.operand()),
              columns,
              writer)
          : "true";
    }
    Filter.Compare compare = (Filter.Compare) filter;
    String template = "({0} " + compare.comparison().symbol() + " {1})";
    return test(
        mayFail(compare.left()) || mayFail(compare.right())
            ? "coalesce(" + template + ", true)"
            : template,
        List.of(compare.left(), compare.right()),
        columns,
        writer);
  }

  private static String test(
      String template, List<Bound> operands, Set<Leaf> columns, SqlWriter writer) {
    List<Bound> lenient = operands.stream().map(Guards::lenient).toList();
    return lenient.stream().allMatch(operand -> isWithin(operand, columns))
        ? writer.fill(template, lenient)
        : "true";
  }

  private static boolean mayFail(Bound operand) {
    return operand.summary().has(Feature.CHECK);
  }

  private static boolean isWithin(Bound bound, Set<Leaf> columns) {
    if (Stream.of(Feature.UNREPEATABLE, Feature.AGGREGATE, Feature.WINDOW)
        .anyMatch(bound.summary()::has)) {
      return false;
    }
    Set<Leaf> used = new HashSet<>();
    bound.walk(
        inner -> {
          if (inner instanceof Leaf leaf) {
            used.add(leaf instanceof Read read ? read.with(read.probe(), Stage.CONVERTED) : leaf);
          }
        });
    return columns.containsAll(used);
  }
}
