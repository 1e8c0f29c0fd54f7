package io.firn.query.bind;

import static io.firn.query.bind.ScalarFunctions.template;

import io.firn.query.bind.ScalarFunctions.Takes;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Formula;
import io.firn.query.sql.Expr;
import io.firn.query.sql.SqlError;
import io.firn.query.value.DatePart;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Functions of numbers. */
final class NumberFunctions {
  private NumberFunctions() {}

  static void define(FunctionTable<Bound> table) {
    table.unary("ABS", value -> keepingType("abs({0})", value).computing(Formula.Plain.ABS));
    table.unary(
        "SIGN",
        value ->
            Bound.scalar(SqlType.BIGINT, "CAST(sign({0}) AS BIGINT)", Coercions.asNumber(value)));
    table.unary("CEIL CEILING", value -> toWhole("ceil({0})", Formula.Plain.CEILING, value));
    table.unary("FLOOR", value -> toWhole("floor({0})", Formula.Plain.FLOOR, value));
    table.binary("CEIL CEILING", (value, digits) -> outward(">", "+", value, digits));
    table.binary("FLOOR", (value, digits) -> outward("<", "-", value, digits));
    table.add("ROUND", 1, 3, NumberFunctions::round);
    table.unary("TRUNC TRUNCATE", value -> toDigits("trunc", value, Constant.of(0)));
    table.binary(
        "TRUNC TRUNCATE",
        (value, unit) ->
            Constant.textOf(unit)
                .flatMap(DatePart::named)
                .map(part -> TimeFunctions.truncate(part, value))
                .orElseGet(() -> toDigits("trunc", value, unit)));
    table.binary("MOD", (left, right) -> Arithmetic.apply(Expr.Operator.MODULO, left, right));
    for (String name :
        List.of(
            "sqrt", "cbrt", "exp", "ln", "log2", "log10", "sin", "cos", "tan", "asin", "acos",
            "atan", "degrees", "radians", "cot", "sinh", "cosh", "tanh", "asinh", "acosh",
            "atanh")) {
      template(table, name.toUpperCase(Locale.ROOT), SqlType.DOUBLE, name + "({0})", Takes.DOUBLE);
    }
    template(table, "SQUARE", SqlType.DOUBLE, "pow({0}, 2)", Takes.DOUBLE);
    template(table, "POWER POW", SqlType.DOUBLE, "pow({0}, {1})", Takes.DOUBLE, Takes.DOUBLE);
    template(table, "LOG", SqlType.DOUBLE, "log({0}, {1})", Takes.DOUBLE, Takes.DOUBLE);
    template(table, "ATAN2", SqlType.DOUBLE, "atan2({0}, {1})", Takes.DOUBLE, Takes.DOUBLE);
    table.binary("DIV0", (dividend, divisor) -> Division.orZero(dividend, divisor, false));
    table.binary("DIV0NULL", (dividend, divisor) -> Division.orZero(dividend, divisor, true));
    template(
        table,
        "FACTORIAL",
        SqlType.DECIMAL,
        "CAST(factorial(CAST({0} AS INTEGER)) AS DECIMAL(38,0))",
        Takes.INTEGER);
    template(
        table,
        "HAVERSINE",
        SqlType.DOUBLE,
        "(12742 * asin(sqrt(least(1, pow(sin(radians({2} - {0}) / 2), 2) + cos(radians({0})) * cos(radians({2})) * pow(sin(radians({3} - {1}) / 2), 2)))) + 0 * ({0} + {1} + {2} + {3}))",
        Takes.DOUBLE,
        Takes.DOUBLE,
        Takes.DOUBLE,
        Takes.DOUBLE);
    template(
        table,
        "WIDTH_BUCKET",
        SqlType.BIGINT,
        "CASE WHEN {0} < {1} THEN 0 WHEN {0} >= {2} THEN {3} + 1 ELSE CAST(floor(({0} - {1}) * {3} / ({2} - {1})) AS BIGINT) + 1 END",
        Takes.DOUBLE,
        Takes.DOUBLE,
        Takes.DOUBLE,
        Takes.INTEGER);
    table.add("UNIFORM", 3, 3, NumberFunctions::uniform);
    template(table, "BITNOT BIT_NOT", SqlType.BIGINT, "(~{0})", Takes.INTEGER);
    template(
        table,
        "BITSHIFTLEFT BIT_SHIFTLEFT",
        SqlType.DECIMAL,
        "CAST(CAST({0} AS HUGEINT) * (CAST(1 AS HUGEINT) << {1}) AS DECIMAL(38,0))",
        Takes.INTEGER,
        Takes.INTEGER);
    template(
        table,
        "BITSHIFTRIGHT BIT_SHIFTRIGHT",
        SqlType.BIGINT,
        "({0} >> CASE WHEN {1} > 63 THEN 63 ELSE {1} END)",
        Takes.INTEGER,
        Takes.INTEGER);
    template(
        table,
        "GETBIT",
        SqlType.BIGINT,
        "(({0} >> CASE WHEN {1} > 63 THEN 63 ELSE {1} END) & 1)",
        Takes.INTEGER,
        Takes.INTEGER);
    template(table, "PI", SqlType.DOUBLE, "pi()");
    template(table, "BITAND BIT_AND", SqlType.BIGINT, "({0} & {1})", Takes.INTEGER, Takes.INTEGER);
    template(table, "BITOR BIT_OR", SqlType.BIGINT, "({0} | {1})", Takes.INTEGER, Takes.INTEGER);
    template(
        table, "BITXOR BIT_XOR", SqlType.BIGINT, "xor({0}, {1})", Takes.INTEGER, Takes.INTEGER);
    table.add(
        "RANDOM",
        0,
        0,
        none ->
            Bound.call(
                Bound.Kind.VOLATILE,
                SqlType.BIGINT,
                "CAST((random() - 0.5) * 1.8446744073709e19 AS BIGINT)",
                none));
  }

  private static Bound.Call keepingType(String template, Bound value) {
    Bound number = Coercions.asNumber(value);
    return Bound.scalar(number.type(), template, number);
  }

  private static Bound toWhole(String template, Formula formula, Bound value) {
    Bound number = Coercions.asNumber(value);
    return number.type() == SqlType.BIGINT
        ? number
        : Bound.call(new Bound.Rescales(0), number.type(), template, List.of(number))
            .computing(formula);
  }

  private static Bound round(List<Bound> arguments) {
    String mode =
        arguments.size() > 2
            ? Constants.text(arguments.get(2), "The rounding mode")
            : "HALF_AWAY_FROM_ZERO";
    if (!mode.matches("(?i)HALF_AWAY_FROM_ZERO|HALF_TO_EVEN")) {
      throw SqlError.invalid("The rounding mode must be 'HALF_AWAY_FROM_ZERO' or 'HALF_TO_EVEN'");
    }
    return toDigits(
        mode.equalsIgnoreCase("HALF_TO_EVEN") ? "round_even" : "round",
        arguments.get(0),
        arguments.size() > 1 ? arguments.get(1) : Constant.of(0));
  }

  static Bound toDigits(String function, Bound value, Bound count) {
    Bound number = Coercions.asNumber(value);
    Bound digits = Coercions.asInteger(count);
    if (number.type() == SqlType.DECIMAL && !(digits instanceof Constant)) {
      // The executor needs a constant to know the scale of a DECIMAL.
      Target same = Target.decimal(Target.MAX_PRECISION, number.summary().scale());
      return Casts.convert(toDigits(function, Coercions.asDouble(number), digits), same, true);
    }
    long kept = Constants.exact(digits).map(BigDecimal::longValue).orElse(Long.MAX_VALUE);
    int scale = (int) Math.max(0, Math.min(kept, number.summary().scale()));
    return Bound.call(
            new Bound.Rescales(scale),
            number.type(),
            function + "({0}, CAST({1} AS INTEGER))",
            List.of(number, digits))
        .computing(Formula.Plain.ROUND);
  }

  /** The nearest number with so many digits, or its neighbour if the value lies beyond it. */
  private static Bound outward(String beyond, String sign, Bound value, Bound digits) {
    long kept = Constants.integer(digits, "The scale");
    if (Math.abs((double) kept) >= Target.MAX_PRECISION) {
      throw SqlError.invalid("The scale must be from -37 to 37");
    }
    Bound number = Coercions.asNumber(value);
    if (number.type().isExact() && kept >= number.summary().scale()) {
      return number;
    }
    Bound nearest = toDigits("round", number, digits);
    Bound step = Constants.number(BigDecimal.ONE.scaleByPowerOfTen((int) -kept));
    Bound moved =
        Bound.call(
            new Bound.Rescales((int) Math.max(0, kept)),
            Coercions.commonType(List.of(nearest, step)),
            "CASE WHEN {0} %s {1} THEN {1} %s {2} ELSE {1} END".formatted(beyond, sign),
            List.of(number, nearest, step));
    return toDigits("round", moved, digits);
  }

  /** Spreads the 64 bits of the last argument between two limits, both included. */
  private static Bound uniform(List<Bound> arguments) {
    Bound share =
        Bound.scalar(SqlType.DOUBLE, "((hash({0}) >> 11) / 9007199254740992e0)", arguments.get(2));
    List<Bound> limits =
        Coercions.unify(arguments.subList(0, 2).stream().map(Coercions::asNumber).toList());
    boolean whole = Coercions.commonType(limits) == SqlType.BIGINT;
    return whole
        ? Bound.scalar(
            SqlType.BIGINT,
            "({0} + CAST(floor({2} * ({1} - {0} + 1)) AS BIGINT))",
            limits.get(0),
            limits.get(1),
            share)
        : Bound.scalar(
            SqlType.DOUBLE,
            "({0} + {2} * ({1} - {0}))",
            Coercions.asDouble(limits.get(0)),
            Coercions.asDouble(limits.get(1)),
            share);
  }
}
