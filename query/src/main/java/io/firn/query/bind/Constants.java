package io.firn.query.bind;

import static java.util.Objects.requireNonNull;

import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.sql.Expr;
import io.firn.query.sql.SqlError;
import io.firn.query.value.Conversions;
import io.firn.query.value.Interval;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.util.Optional;

/** Gives literals and parameters their types. */
public final class Constants {
  private Constants() {}

  static Constant of(Expr.Literal literal) {
    String text = literal.text();
    return switch (literal.kind()) {
      case NULL -> Constant.NULL;
      case BOOLEAN -> Constant.of(Boolean.parseBoolean(text));
      case STRING -> Constant.of(text);
      case NUMBER ->
          text.indexOf('e') < 0 && text.indexOf('E') < 0
              ? number(requireNonNull(Conversions.number(text)))
              : new Constant(SqlType.DOUBLE, Double.valueOf(text));
      case INTERVAL ->
          new Constant(
              SqlType.INTERVAL,
              Interval.parse(text)
                  .orElseThrow(
                      () ->
                          SqlError.invalid(
                              "'" + text + "' is not an interval such as '1 day, 2 hours'")));
    };
  }

  /** BIGINT or DECIMAL where one holds the number, and otherwise the nearest DOUBLE. */
  public static Constant number(BigDecimal number) {
    long digits =
        Math.max(0, (long) number.precision() - number.scale()) + Math.max(0, number.scale());
    if (digits > Target.MAX_PRECISION) {
      return new Constant(SqlType.DOUBLE, number.doubleValue());
    }
    BigDecimal plain = number.scale() < 0 ? number.setScale(0) : number;
    boolean isBigint = plain.scale() == 0 && plain.toBigInteger().bitLength() < Long.SIZE;
    return new Constant(isBigint ? SqlType.BIGINT : SqlType.DECIMAL, plain);
  }

  static Optional<BigDecimal> exact(Bound value) {
    return value instanceof Constant constant && constant.value() instanceof BigDecimal number
        ? Optional.of(number)
        : Optional.empty();
  }

  /** A whole number that must be known before the query runs. */
  static long integer(Bound value, String what) {
    if (value.type() != SqlType.BIGINT || exact(value).isEmpty()) {
      throw SqlError.invalid(what + " must be a constant whole number");
    }
    return exact(value).orElseThrow().longValue();
  }

  static String text(Bound value, String what) {
    return Constant.textOf(value)
        .orElseThrow(() -> SqlError.invalid(what + " must be a constant string"));
  }
}
