package io.firn.query.plan;

import io.firn.query.plan.Bound.Leaf;
import io.firn.query.sql.Comparison;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Something that is true of every row a condition keeps. It has no NOT, so replacing any part with
 * {@link #always} only makes it keep more.
 */
public sealed interface Filter {
  /** A chain of common tables that each use the last one twice doubles a filter at every link. */
  int MAX_SIZE = 100_000;

  record All(List<Filter> terms, int size) implements Filter {}

  record Any(List<Filter> terms, int size) implements Filter {}

  /** A subquery among the operands stands for any one of its rows. */
  record Compare(Comparison comparison, Bound left, Bound right) implements Filter {}

  record Null(Bound operand, boolean isNull) implements Filter {}

  /** The operand compares so with the key of some row of another relation. */
  record Joined(Comparison comparison, Bound operand, Relation other, Bound key)
      implements Filter {}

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
        ? Bound.Constant.textOf(test.right)
        : Optional.empty();
  }

  /** All that is neither an {@link All} nor an {@link Any}. */
  default Stream<Filter> tests() {
    if (this instanceof All all) {
      return all.terms.stream().flatMap(Filter::tests);
    }
    return this instanceof Any any ? any.terms.stream().flatMap(Filter::tests) : Stream.of(this);
  }

  /** What the tests ask about the rows that are filtered. */
  default Stream<Bound> operands() {
    if (this instanceof Compare test) {
      return Stream.of(test.left, test.right);
    }
    if (this instanceof Null test) {
      return Stream.of(test.operand);
    }
    return this instanceof Joined test
        ? Stream.of(test.operand)
        : tests().flatMap(Filter::operands);
  }

  /** The part that concerns one relation, with its comparisons to others as {@link Joined}. */
  default Filter about(Relation relation) {
    Function<Leaf, Optional<Bound>> own =
        leaf -> leaf.relation().equals(relation) ? Optional.of(leaf) : Optional.empty();
    return map(test -> Filters.joining(test, relation).orElse(test).substitute(own));
  }

  /** The part that a row of nothing but NULL would fail. */
  default Filter rejectingNull() {
    return map(
        test ->
            !(test instanceof Null wanted && wanted.isNull)
                    && test.operands().allMatch(Operands::passesNull)
                ? test
                : always());
  }

  /** Replaces each leaf. A test with a leaf that has no replacement is dropped. */
  default Filter substitute(Function<Leaf, Optional<Bound>> replacement) {
    return map(
        test ->
            substitute(test, operand -> Operands.substitute(operand, replacement))
                .orElse(always()));
  }

  private static Optional<Filter> substitute(
      Filter test, Function<Bound, Optional<Bound>> operands) {
    if (test instanceof Null old) {
      return operands.apply(old.operand).map(operand -> new Null(operand, old.isNull));
    }
    if (test instanceof Joined old) {
      return operands
          .apply(old.operand)
          .map(operand -> new Joined(old.comparison, operand, old.other, old.key));
    }
    Compare old = (Compare) test;
    return operands
        .apply(old.left)
        .flatMap(
            left ->
                operands.apply(old.right).map(right -> new Compare(old.comparison, left, right)));
  }

  private Filter map(UnaryOperator<Filter> ofTest) {
    if (this instanceof All all) {
      return all(all.terms.stream().map(term -> term.map(ofTest)).toList());
    }
    return this instanceof Any any
        ? any(any.terms.stream().map(term -> term.map(ofTest)).toList())
        : ofTest.apply(this);
  }
}
