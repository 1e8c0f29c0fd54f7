package io.firn.query.bind;

import com.google.common.primitives.Ints;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Formula;
import io.firn.query.sql.Expr;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.TypeNames;
import io.firn.query.value.SqlType;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** The casts that are written as functions, with or without a format. */
final class ConversionFunctions {
  private static final List<String> TIME_TYPES =
      List.of("DATE", "TIME", "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMP_TZ", "TIMESTAMP_LTZ");

  /** Tells what a VARIANT or text is to be written as. */
  private static final Pattern NUMBER_MODEL = Pattern.compile("(?i)[^\"]*((?<!F)[09]|XX|TM)");

  private static final Pattern WITH_NANOS = Pattern.compile("(?i)FF(?![0-6])|NANO|AUTO");

  private ConversionFunctions() {}

  static void define(FunctionTable<Bound> table) {
    for (boolean lenient : List.of(false, true)) {
      String prefix = prefix(lenient) + "TO_";
      table.unary(prefix + "BOOLEAN", value -> cast(value, "BOOLEAN", lenient));
      table.unary(prefix + "DOUBLE", value -> cast(value, "DOUBLE", lenient));
      table.binary(
          prefix + "DOUBLE",
          (text, model) -> cast(digits(text, model, lenient), "DOUBLE", lenient));
      for (String type : TIME_TYPES) {
        String names = prefix + type + (lenient || type.length() > 4 ? "" : " " + type);
        table.unary(names, value -> cast(value, type, lenient));
        table.binary(names, (value, how) -> toTime(value, how, type, lenient));
      }
      for (String type : List.of("NUMBER", "NUMERIC", "DECIMAL")) {
        table.add(prefix + type, 1, 4, arguments -> toNumber(arguments, lenient));
      }
    }
    table.unary("TO_VARCHAR TO_CHAR", Coercions::asText);
    table.binary("TO_VARCHAR TO_CHAR", ConversionFunctions::toText);
    table.unary("TO_VARIANT", Coercions::asVariant);
    table.unary("TO_ARRAY", value -> cast(value, "ARRAY", false));
    table.unary("TO_OBJECT", value -> cast(value, "OBJECT", false));
  }

  static Bound cast(Bound value, String type, boolean lenient) {
    return ExplicitCasts.cast(value, new Expr.TypeName(type, List.of()), lenient);
  }

  private static String prefix(boolean lenient) {
    return lenient ? "TRY_" : "";
  }

  static Bound toNumber(List<Bound> arguments, boolean lenient) {
    boolean formatted = arguments.size() > 1 && arguments.get(1).type().isTextual();
    List<Integer> sizes =
        arguments.stream()
            .skip(formatted ? 2 : 1)
            .map(size -> Ints.saturatedCast(Constants.integer(size, "A precision or scale")))
            .toList();
    Bound value =
        formatted ? digits(arguments.get(0), arguments.get(1), lenient) : arguments.get(0);
    return ExplicitCasts.cast(value, new Expr.TypeName("NUMBER", sizes), lenient);
  }

  private static Bound digits(Bound text, Bound model, boolean lenient) {
    if (Constant.textOf(model).filter("AUTO"::equalsIgnoreCase).isPresent()) {
      return text;
    }
    return withModel(prefix(lenient) + "TO_NUMBER/", text, model, Constant.of(""));
  }

  private static Bound toText(Bound value, Bound model) {
    Bound instant = CalendarFunctions.instant(value);
    if (!instant.equals(value)) {
      return BuiltinCalls.call("TO_CHAR/time", value, model, instant);
    }
    SqlType type = Coercions.shownType(value).orElse(value.type());
    boolean isNumber =
        type.isNumeric()
            || (type.isTextual()
                && Constant.textOf(model)
                    .filter(text -> NUMBER_MODEL.matcher(text).lookingAt())
                    .isPresent());
    return isNumber
        ? withModel("TO_CHAR/number", value, model, Constant.of(0))
        : withModel("TO_CHAR/time", value, model, new Constant(SqlType.TIMESTAMP, Instant.EPOCH));
  }

  /** The second argument is a format, or the scale of a count since 1970. */
  private static Bound toTime(Bound value, Bound how, String typeName, boolean lenient) {
    SqlType type = TypeNames.target(typeName, List.of()).type();
    if (value.type().isTemporal() && !(value instanceof Bound.Read) && !how.type().isNumeric()) {
      return cast(value, typeName, lenient);
    }
    if (how.type().isNumeric()) {
      return fromEpoch(
          Coercions.asNumber(value), Constants.integer(how, "The scale"), type, lenient);
    }
    boolean nanos = Constant.textOf(how).map(text -> WITH_NANOS.matcher(text).find()).orElse(true);
    String form =
        typeName.startsWith("TIMESTAMP")
            ? "TO_TIMESTAMP/" + SqlType.timestamp(type.isZoned(), nanos)
            : "TO_" + typeName + "/";
    return withModel(prefix(lenient) + form, value, how, Constant.of(""));
  }

  private static Bound fromEpoch(Bound count, long scale, SqlType type, boolean lenient) {
    if (scale < 0 || scale > 9) {
      throw SqlError.invalid("The scale must be from 0 to 9");
    }
    boolean whole = count.type() == SqlType.BIGINT && scale <= 6;
    Bound time =
        whole && !lenient && !(count instanceof Constant)
            ? Bound.scalar(
                    SqlType.TIMESTAMP,
                    "make_timestamp({0} * " + BigInteger.TEN.pow(6 - (int) scale) + ")",
                    count)
                .computing(new Formula.FromEpoch((int) scale))
            : BuiltinCalls.call(prefix(lenient) + "TO_TIMESTAMP/epoch", count, Constant.of(scale));
    boolean isTimestamp = type == SqlType.TIMESTAMP || type == SqlType.TIMESTAMP_TZ;
    return Casts.to(isTimestamp ? SqlType.timestamp(type.isZoned(), !whole) : type, time);
  }

  /** A constant model is tried on a sample, so that a fault in it is found before any row is. */
  private static Bound withModel(String builtin, Bound value, Bound model, Constant sample) {
    BuiltinCalls.call(builtin, sample, model);
    return BuiltinCalls.call(builtin, value, model);
  }
}
