package io.firn.query.plan;

import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.sql.Comparison;
import io.firn.query.sql.Nesting;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Something that is true of every row a condition keeps. It has no NOT, so replacing any part with
 * {@link #always} only makes it keep more.
 */
public sealed interface Filter {

  /** A chain of common tables that each use the last one twice doubles a filter at every link. */
  int MAX_SIZE = 100_000;

  record All(List<Filter> terms, int size) implements Filter {}

  record Any(List<Filter> terms, int size) implements Filter {}

  record Compare(Comparison comparison, Bound left, Bound right) implements Filter {}

  record Null(Bound operand, boolean isNull) implements Filter {}

  static Filter always() {
    return new All(List.of(), 1);
  }

  default int size() {
    return 1;
  }

  static Filter all(List<Filter> terms) {
    List<Filter> kept = terms.stream().filter(term -> !term.equals(always())).toList();
    return kept.size() == 1 ? kept.get(0) : capped(new All(kept, sizeOf(kept)));
  }

  static Filter any(List<Filter> terms) {
    if (terms.contains(always())) {
      return always();
    }
    return terms.size() == 1 ? terms.get(0) : capped(new Any(List.copyOf(terms), sizeOf(terms)));
  }

  private static int sizeOf(List<Filter> terms) {
    return (int) Math.min(Integer.MAX_VALUE, 1 + terms.stream().mapToLong(Filter::size).sum());
  }

  private static Filter capped(Filter filter) {
    return filter.size() > MAX_SIZE ? always() : filter;
  }

  /** The one text that a column of this name must equal, if the filter says so. */
  default Optional<String> requiredText(String columnName) {
    if (this instanceof All all) {
      return all.terms.stream().flatMap(term -> term.requiredText(columnName).stream()).findFirst();
    }
    return this instanceof Compare test
            && test.comparison == Comparison.EQUAL
            && test.left instanceof Bound.Column column
            && column.relation().columnName(column.index()).equals(columnName)
            && test.right instanceof Bound.Constant constant
            && constant.value() instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  /** The part that concerns one relation alone. */
  default Filter about(Relation relation) {
    return substitute(
        leaf -> leaf.relation().equals(relation) ? Optional.of(leaf) : Optional.empty());
  }

  /** Replaces each leaf. A test with a leaf that has no replacement is dropped. */
  default Filter substitute(Function<Leaf, Optional<Bound>> replacement) {
    if (this instanceof All all) {
      return all(all.terms.stream().map(term -> term.substitute(replacement)).toList());
    }
    if (this instanceof Any any) {
      return any(any.terms.stream().map(term -> term.substitute(replacement)).toList());
    }
    if (this instanceof Null test) {
      return substitute(test.operand, replacement)
          .<Filter>map(operand -> new Null(operand, test.isNull))
          .orElse(always());
    }
    Compare compare = (Compare) this;
    Optional<Bound> left = substitute(compare.left, replacement);
    Optional<Bound> right = substitute(compare.right, replacement);
    return left.isPresent() && right.isPresent()
        ? new Compare(compare.comparison, left.get(), right.get())
        : always();
  }

  /** Keeps only the operands that {@link Ranges} can bound. */
  private static Optional<Bound> substitute(
      Bound operand, Function<Leaf, Optional<Bound>> replacement) {
    if (operand instanceof Leaf leaf) {
      return replacement.apply(leaf);
    }
    if (operand instanceof Call call && call.meaning() instanceof Bound.Converts) {
      return substitute(call.arguments().get(0), replacement)
          .filter(input -> input.summary().depth() < Nesting.LIMIT)
          .map(input -> call.with(List.of(input)));
    }
    return operand instanceof Bound.Constant ? Optional.of(operand) : Optional.empty();
  }
}
