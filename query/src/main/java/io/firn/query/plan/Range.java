package io.firn.query.plan;

import io.firn.core.Bounds;
import io.firn.query.sql.Comparison;
import io.firn.query.value.Conversions;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The values that an expression can take in some rows.
 *
 * @param spans inclusive limits, in the Java form of the expression's type, that cover every value
 * @param bounded false if nothing is known of the values, or working them out may fail
 */
record Range(List<Span> spans, boolean bounded, boolean mayBeNull) {
  static final Range UNKNOWN = new Range(List.of(), false, true);
  static final Range ONLY_NULL = new Range(List.of(), true, true);

  record Span(Object low, Object high) {}

  static Range of(Object value) {
    return new Range(List.of(new Span(value, value)), true, false);
  }

  boolean mayHaveValue() {
    return !bounded || !spans.isEmpty();
  }

  /** Conversions among numbers, and among times, keep order, so the limits convert to limits. */
  Range convert(SqlType from, Target target) {
    SqlType to = target.type();
    if (!mayHaveValue() || (from == to && to != SqlType.DECIMAL)) {
      return this;
    }
    if (!bounded
        || !((from.isNumeric() && to.isNumeric()) || (from.isTemporal() && to.isTemporal()))) {
      return UNKNOWN;
    }
    List<Span> converted = new ArrayList<>();
    for (Span span : spans) {
      // The digits that were written lie within a step of the DOUBLE that was stored.
      Object low =
          Conversions.fromValue(
              span.low instanceof Double near ? Math.nextDown(near) : span.low, target);
      Object high =
          Conversions.fromValue(
              span.high instanceof Double near ? Math.nextUp(near) : span.high, target);
      if (low == null || high == null) {
        return UNKNOWN;
      }
      converted.add(new Span(low, high));
    }
    return new Range(converted, true, mayBeNull);
  }

  boolean mayCompare(Comparison comparison, Range other) {
    if (!bounded || !other.bounded) {
      return true;
    }
    for (Span left : spans) {
      for (Span right : other.spans) {
        if (mayCompare(comparison, order(left.low, right.high), order(left.high, right.low))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean mayCompare(Comparison comparison, int lowToHigh, int highToLow) {
    return switch (comparison) {
      case EQUAL -> lowToHigh <= 0 && highToLow >= 0;
      case NOT_EQUAL -> lowToHigh != 0 || highToLow != 0;
      case LESS -> lowToHigh < 0;
      case LESS_OR_EQUAL -> lowToHigh <= 0;
      case GREATER -> highToLow > 0;
      case GREATER_OR_EQUAL -> highToLow >= 0;
      case DISTINCT, NOT_DISTINCT -> true;
    };
  }

  /** The executor's order: NaN is the largest and equals itself, and the two zeros are equal. */
  private static int order(Object left, Object right) {
    if (left instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) right);
    }
    if (left instanceof Double number) {
      return Double.compare(number + 0.0, (Double) right + 0.0);
    }
    if (left instanceof Instant instant) {
      return instant.compareTo((Instant) right);
    }
    if (left instanceof Boolean truth) {
      return truth.compareTo((Boolean) right);
    }
    return Bounds.compareText((String) left, (String) right);
  }
}
