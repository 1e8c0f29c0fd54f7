package io.firn.query.plan;

import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.plan.Range.Span;
import io.firn.query.plan.Summary.Feature;
import io.firn.query.sql.Comparison;
import io.firn.query.value.Interval;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Bounds a call by the bounds of its arguments. */
final class CallRanges {
  private static final Range ANY_TRUTH = Range.truth(true, true, true);

  private final Function<Bound, Range> ranges;

  CallRanges(Function<Bound, Range> ranges) {
    this.ranges = ranges;
  }

  /** Whether the call is NULL wherever an argument is. */
  static boolean passesNull(Call call) {
    return call.meaning() instanceof Bound.Converts
        || call.meaning() == Kind.LIKE
        || call.formula()
            .filter(formula -> formula != Formula.Plain.CHOOSE && formula != Formula.Plain.COALESCE)
            .filter(
                formula -> !(formula instanceof Formula.AnyRow) && call.meaning() != Kind.AGGREGATE)
            .isPresent();
  }

  /** A condition that cannot be bounded is still true, false or NULL, unless it can fail. */
  Range ofCondition(Bound condition) {
    Range range = ranges.apply(condition);
    return range.bounded() || condition.summary().has(Feature.CHECK) ? range : ANY_TRUTH;
  }

  Range of(Call call) {
    List<Bound> arguments = call.arguments();
    if (!Range.orders(call.type()) || arguments.isEmpty()) {
      return Range.UNKNOWN;
    }
    Bound first = arguments.get(0);
    if (call.formula().isPresent()) {
      return ofFormula(call.formula().get(), call);
    }
    if (call.meaning() instanceof Bound.Converts conversion && arguments.size() == 1) {
      return ranges.apply(first).convert(first.type(), conversion.target());
    }
    if (call.meaning() instanceof Bound.Compares compares) {
      return compare(compares.comparison(), ranges.apply(first), ranges.apply(arguments.get(1)));
    }
    if (!(call.meaning() instanceof Kind kind)) {
      return Range.UNKNOWN;
    }
    return switch (kind) {
      case NOT -> not(ofCondition(first));
      case AND -> all(arguments.stream().map(this::ofCondition));
      case OR -> any(arguments.stream().map(this::ofCondition));
      case IN -> {
        Range value = ranges.apply(first);
        yield any(
            arguments.stream()
                .skip(1)
                .map(item -> compare(Comparison.EQUAL, value, ranges.apply(item))));
      }
      case IS_NULL -> {
        Range value = ranges.apply(first);
        yield value.bounded() ? Range.truth(value.mayBeNull(), value.mayHaveValue(), false) : value;
      }
      case LIKE ->
          Constant.textOf(arguments.get(1))
              .map(pattern -> TextSpans.like(ranges.apply(first), pattern))
              .orElse(Range.UNKNOWN);
      default -> Range.UNKNOWN;
    };
  }

  private Range ofFormula(Formula formula, Call call) {
    List<Bound> arguments = call.arguments();
    if (formula == Formula.Plain.CHOOSE) {
      return choose(arguments);
    }
    if (formula == Formula.Plain.COALESCE) {
      return coalesce(arguments);
    }
    if (formula == Formula.Plain.STARTS_WITH) {
      return Constant.textOf(arguments.get(1))
          .map(prefix -> TextSpans.startsWith(ranges.apply(arguments.get(0)), prefix))
          .orElse(Range.UNKNOWN);
    }
    List<Range> inputs =
        arguments.stream()
            .filter(
                argument ->
                    !(argument instanceof Constant unit && unit.value() instanceof Interval))
            .map(ranges)
            .toList();
    if (!passesNull(call) || !inputs.stream().allMatch(Range::bounded)) {
      return Range.UNKNOWN;
    }
    if (!inputs.stream().allMatch(Range::mayHaveValue)) {
      return Range.ONLY_NULL;
    }
    return apply(formula, call, inputs.stream().map(Range::hull).toList())
        .map(span -> new Range(List.of(span), true, inputs.stream().anyMatch(Range::mayBeNull)))
        .orElse(Range.UNKNOWN);
  }

  private static Optional<Span> apply(Formula formula, Call call, List<Span> spans) {
    return formula instanceof Formula.Plain plain
        ? applyPlain(plain, call, spans)
        : TimeSpans.of(formula, spans);
  }

  private static Optional<Span> applyPlain(Formula.Plain plain, Call call, List<Span> spans) {
    return switch (plain) {
      case LEAST -> extreme(spans, Range::least);
      case GREATEST -> extreme(spans, Range::greatest);
      case LEFT -> TextSpans.left(spans.get(0), spans.get(1));
      default -> NumberSpans.of(plain, call, spans);
    };
  }

  private static Optional<Span> extreme(List<Span> spans, BinaryOperator<Object> pick) {
    return spans.stream()
        .reduce((a, b) -> new Span(pick.apply(a.low(), b.low()), pick.apply(a.high(), b.high())));
  }

  private Range choose(List<Bound> arguments) {
    int count = arguments.size() / 2;
    Range result = Range.ONLY_NULL.withNull(false);
    for (int i = 0; i < count; i++) {
      Range condition = ofCondition(arguments.get(i));
      if (!condition.bounded()) {
        return Range.UNKNOWN;
      }
      if (condition.mayBe(true)) {
        result = result.union(ranges.apply(arguments.get(count + i)));
      }
      if (condition.isAlwaysTrue()) {
        return result;
      }
    }
    return result.union(ranges.apply(arguments.get(2 * count)));
  }

  private Range coalesce(List<Bound> arguments) {
    Range result = Range.ONLY_NULL;
    for (int i = 0; i < arguments.size() && result.bounded() && result.mayBeNull(); i++) {
      result = result.withNull(false).union(ranges.apply(arguments.get(i)));
    }
    return result;
  }

  private static Range compare(Comparison comparison, Range left, Range right) {
    if (!left.bounded() || !right.bounded()) {
      return Range.UNKNOWN;
    }
    if (comparison == Comparison.DISTINCT) {
      return not(compare(Comparison.NOT_DISTINCT, left, right));
    }
    boolean mayHold = left.mayCompare(comparison, right);
    boolean mayFail = left.mayCompare(comparison.negated(), right);
    if (comparison != Comparison.NOT_DISTINCT) {
      return Range.truth(mayHold, mayFail, left.mayBeNull() || right.mayBeNull());
    }
    return Range.truth(
        mayHold || (left.mayBeNull() && right.mayBeNull()),
        mayFail
            || (left.mayBeNull() && right.mayHaveValue())
            || (left.mayHaveValue() && right.mayBeNull()),
        false);
  }

  private static Range not(Range truth) {
    return truth.bounded()
        ? Range.truth(truth.mayBe(false), truth.mayBe(true), truth.mayBeNull())
        : truth;
  }

  private static Range any(Stream<Range> terms) {
    return not(all(terms.map(CallRanges::not)));
  }

  private static Range all(Stream<Range> stream) {
    List<Range> terms = stream.toList();
    if (!terms.stream().allMatch(Range::bounded)) {
      return Range.UNKNOWN;
    }
    return Range.truth(
        terms.stream().allMatch(term -> term.mayBe(true)),
        terms.stream().anyMatch(term -> term.mayBe(false)),
        terms.stream().anyMatch(Range::mayBeNull)
            && terms.stream().allMatch(term -> term.mayBeNull() || term.mayBe(true)));
  }
}
