package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.plan.Casts;
import io.firn.query.sql.Comparison;
import io.firn.query.value.Conversions;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Brings two values to a type in which to compare them, converting constants rather than columns.
 */
final class Comparisons {
  private static final BigDecimal DOUBLE_INTEGER_LIMIT = BigDecimal.valueOf(1L << 53);

  /** Holds every BIGINT, and fractions well enough to tell them from integers. */
  private static final Target WIDE_NUMBER = Target.decimal(38, 18);

  record Pair(Bound left, Bound right) {}

  private Comparisons() {}

  static Bound compare(Comparison comparison, Bound left, Bound right) {
    return compare(comparison, pair(comparison, left, right));
  }

  private static Bound compare(Comparison comparison, Pair pair) {
    return Bound.call(
        new Bound.Compares(comparison),
        SqlType.BOOLEAN,
        "({0} " + comparison.symbol() + " {1})",
        List.of(pair.left, pair.right));
  }

  static Bound in(Bound value, List<Bound> items) {
    List<Pair> pairs = items.stream().map(item -> pair(Comparison.EQUAL, value, item)).toList();
    Map<Bound, List<Bound>> lists = new LinkedHashMap<>();
    pairs.forEach(
        pair ->
            lists
                .computeIfAbsent(pair.left, left -> new ArrayList<>(List.of(left)))
                .add(pair.right));
    return Bound.logical(
        Kind.OR,
        lists.values().stream()
            .<Bound>map(
                list ->
                    Bound.call(
                        Kind.IN,
                        SqlType.BOOLEAN,
                        "({0} IN (" + Bound.slots(1, list.size(), ", ") + "))",
                        list))
            .toList());
  }

  static Bound isNull(Bound value) {
    return Bound.call(
        Kind.IS_NULL, SqlType.BOOLEAN, "({0} IS NULL)", List.of(Variants.nullness(value)));
  }

  static Bound isNotNull(Bound value) {
    return Bound.call(Kind.NOT, SqlType.BOOLEAN, "(NOT {0})", List.of(isNull(value)));
  }

  static Pair pair(Comparison comparison, Bound one, Bound other) {
    boolean instants =
        Stream.of(one, other).allMatch(side -> CalendarFunctions.instant(side).type().isZoned());
    Bound left = instants ? CalendarFunctions.instant(one) : one;
    Bound right = instants ? CalendarFunctions.instant(other) : other;
    if (left.type() == SqlType.VARIANT && right.type() == SqlType.VARIANT) {
      UnaryOperator<Bound> key = comparison.isEquality() ? Variants::identity : Variants::sortKey;
      return new Pair(key.apply(left), key.apply(right));
    }
    Bound first = toward(right, timeLiteral(left, right));
    Bound second = toward(first, timeLiteral(right, left));
    first = toward(second, first);
    if ((comparison == Comparison.GREATER_OR_EQUAL || comparison == Comparison.LESS)
        && first.type().hasNanos()
        && second.type().isTemporal()
        && !second.type().hasNanos()) {
      // Nanoseconds cannot change these two against whole microseconds, so raw need not be read.
      first = Casts.to(SqlType.timestamp(first.type().isZoned(), false), first);
    }
    List<Bound> unified =
        Coercions.unifyKinds(List.of(adapt(first, second.type()), adapt(second, first.type())));
    return new Pair(unified.get(0), unified.get(1));
  }

  /** A string that spells a time is a time to a path that holds only times. */
  private static Bound timeLiteral(Bound value, Bound other) {
    boolean isTime = Constant.textOf(value).map(Conversions::time).isPresent();
    return isTime && Coercions.shownType(other).filter(SqlType::isTemporal).isPresent()
        ? Coercions.asTime(value)
        : value;
  }

  private static Bound toward(Bound other, Bound value) {
    if (!value.type().isTextual()) {
      return value;
    }
    if (other.type().isTemporal()) {
      return Coercions.asTime(value);
    }
    if (!other.type().isNumeric()) {
      return value;
    }
    Bound number = Coercions.asNumber(value);
    Optional<BigDecimal> literal = Constants.exact(other).map(BigDecimal::abs);
    boolean doubleSuffices =
        other.type() == SqlType.DOUBLE
            || value instanceof Constant
            || Coercions.shownType(value).filter(SqlType::isNumeric).isPresent()
            || literal.filter(size -> size.compareTo(DOUBLE_INTEGER_LIMIT) < 0).isPresent();
    if (doubleSuffices) {
      return number;
    }
    boolean wider =
        literal.filter(size -> Conversions.fromValue(size, WIDE_NUMBER) == null).isPresent();
    return Casts.convert(value, wider ? Target.of(SqlType.DECIMAL) : WIDE_NUMBER, true);
  }

  /** A constant time takes the other side's type where that changes nothing. */
  private static Bound adapt(Bound value, SqlType other) {
    if (value instanceof Constant constant && value.type().isTemporal() && other.isTemporal()) {
      Bound adapted = Casts.to(other, value);
      if (adapted instanceof Constant same && Objects.equals(same.value(), constant.value())) {
        return adapted;
      }
    }
    return value;
  }
}
