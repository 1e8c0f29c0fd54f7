package io.firn.query.plan;

import com.google.common.base.CharMatcher;
import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.sql.Comparison;
import java.util.List;
import java.util.stream.Stream;

/** Turns a condition into a filter, pushing each NOT down to the comparisons. */
final class Filters {
  private Filters() {}

  static Filter of(Bound condition) {
    return of(condition, true);
  }

  /** What holds wherever the condition has the wanted value, which excludes NULL. */
  private static Filter of(Bound condition, boolean wanted) {
    if (!(condition instanceof Call call) || call.meaning() instanceof Bound.Converts) {
      return new Filter.Compare(Comparison.EQUAL, condition, Constant.of(wanted));
    }
    List<Bound> arguments = call.arguments();
    if (call.meaning() instanceof Bound.Compares compares) {
      return compare(compares.comparison(), arguments.get(0), arguments.get(1), wanted);
    }
    Kind kind = (Kind) call.meaning();
    return switch (kind) {
      case NOT -> of(arguments.get(0), !wanted);
      case AND, OR ->
          join((kind == Kind.AND) == wanted, arguments.stream().map(term -> of(term, wanted)));
      case IN ->
          join(
              !wanted,
              arguments.stream()
                  .skip(1)
                  .map(item -> compare(Comparison.EQUAL, arguments.get(0), item, wanted)));
      case IS_NULL -> new Filter.Null(arguments.get(0), wanted);
      case LIKE ->
          wanted
              ? like(arguments.get(0), arguments.get(1))
              : new Filter.Null(arguments.get(0), false);
      case SCALAR, VOLATILE, AGGREGATE, WINDOW -> Filter.always();
    };
  }

  private static Filter join(boolean all, Stream<Filter> terms) {
    return all ? Filter.all(terms.toList()) : Filter.any(terms.toList());
  }

  private static Filter compare(Comparison written, Bound left, Bound right, boolean wanted) {
    Comparison comparison = wanted ? written : written.negated();
    if (comparison == Comparison.DISTINCT) {
      return Filter.any(
          List.of(
              new Filter.Compare(Comparison.NOT_EQUAL, left, right),
              new Filter.Null(left, true),
              new Filter.Null(right, true)));
    }
    if (comparison == Comparison.NOT_DISTINCT) {
      Filter bothNull =
          Filter.all(List.of(new Filter.Null(left, true), new Filter.Null(right, true)));
      return Filter.any(List.of(new Filter.Compare(Comparison.EQUAL, left, right), bothNull));
    }
    return new Filter.Compare(comparison, left, right);
  }

  /**
   * Text that starts with a prefix lies between it and the prefix with its last character raised.
   */
  private static Filter like(Bound text, Bound pattern) {
    if (!(pattern instanceof Constant constant && constant.value() instanceof String written)) {
      return Filter.always();
    }
    int wildcard = CharMatcher.anyOf("%_").indexIn(written);
    if (wildcard < 0) {
      return new Filter.Compare(Comparison.EQUAL, text, pattern);
    }
    String prefix = written.substring(0, wildcard);
    Filter from = new Filter.Compare(Comparison.GREATER_OR_EQUAL, text, Constant.of(prefix));
    int last =
        prefix.isEmpty() ? Character.MAX_CODE_POINT : prefix.codePointBefore(prefix.length());
    if (last == Character.MAX_CODE_POINT || last == Character.MIN_SURROGATE - 1) {
      return from;
    }
    String next =
        prefix.substring(0, prefix.length() - Character.charCount(last))
            + Character.toString(last + 1);
    return Filter.all(List.of(from, new Filter.Compare(Comparison.LESS, text, Constant.of(next))));
  }
}
