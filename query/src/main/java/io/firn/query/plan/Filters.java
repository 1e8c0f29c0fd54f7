package io.firn.query.plan;

import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.sql.Comparison;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a condition into a filter, pushing each NOT down to the comparisons. */
final class Filters {
  private Filters() {}

  static Filter of(Bound condition) {
    return of(condition, true);
  }

  /** What holds wherever the condition has the wanted value, which excludes NULL. */
  private static Filter of(Bound condition, boolean wanted) {
    Filter whole = new Filter.Compare(Comparison.EQUAL, condition, Constant.of(wanted));
    if (!(condition instanceof Call call)) {
      return whole;
    }
    List<Bound> arguments = call.arguments();
    if (call.meaning() instanceof Bound.Compares compares) {
      return compare(compares.comparison(), arguments.get(0), arguments.get(1), wanted);
    }
    if (call.formula().orElse(null) instanceof Formula.AnyRow anyRow) {
      return wanted && arguments.size() == 2
          ? compare(anyRow.comparison(), arguments.get(0), arguments.get(1), true)
          : Filter.always();
    }
    if (!(call.meaning() instanceof Kind kind)) {
      return whole;
    }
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
          Constant.textOf(arguments.get(1)).filter(TextSpans::isLiteral).isPresent()
              ? compare(Comparison.EQUAL, arguments.get(0), arguments.get(1), wanted)
              : whole;
      default -> whole;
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

  /** A test as one of a relation against the keys of another, if that is what it compares. */
  static Optional<Filter> joining(Filter test, Relation relation) {
    if (!(test instanceof Filter.Compare compare)) {
      return Optional.empty();
    }
    return joining(compare.comparison(), compare.left(), compare.right(), relation)
        .or(
            () ->
                joining(mirrored(compare.comparison()), compare.right(), compare.left(), relation));
  }

  /** An outer join may fill the other relation with NULL, and then the key must be NULL too. */
  private static Optional<Filter> joining(
      Comparison comparison, Bound operand, Bound key, Relation relation) {
    Set<Relation> others = Operands.relations(key);
    boolean joins =
        others.size() == 1
            && !others.contains(relation)
            && Operands.relations(operand).equals(Set.of(relation))
            && Operands.passesNull(key)
            && !key.summary().has(Summary.Feature.UNREPEATABLE);
    return joins
        ? Optional.of(new Filter.Joined(comparison, operand, others.iterator().next(), key))
        : Optional.empty();
  }

  static Comparison mirrored(Comparison comparison) {
    return switch (comparison) {
      case LESS -> Comparison.GREATER;
      case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
      case GREATER -> Comparison.LESS;
      case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
      case EQUAL, NOT_EQUAL, DISTINCT, NOT_DISTINCT -> comparison;
    };
  }
}
