package io.firn.query.bind;

import com.google.common.primitives.Ints;
import io.firn.query.plan.Bound;
import io.firn.query.sql.Expr;
import java.util.List;

/** The casts that are written as functions. */
final class ConversionFunctions {
  private static final List<String> TYPES =
      List.of(
          "BOOLEAN",
          "DOUBLE",
          "DATE",
          "TIMESTAMP",
          "TIMESTAMP_NTZ",
          "TIMESTAMP_TZ",
          "TIMESTAMP_LTZ");

  private ConversionFunctions() {}

  static void define(FunctionTable<Bound> table) {
    for (boolean lenient : List.of(false, true)) {
      String prefix = lenient ? "TRY_TO_" : "TO_";
      TYPES.forEach(type -> table.unary(prefix + type, value -> cast(value, type, lenient)));
      for (String type : List.of("NUMBER", "NUMERIC", "DECIMAL")) {
        table.add(prefix + type, 1, 3, arguments -> toNumber(arguments, lenient));
      }
    }
    table.unary("DATE", value -> cast(value, "DATE", false));
    table.unary("TO_VARCHAR TO_CHAR", Coercions::asText);
    table.unary("TO_VARIANT", Coercions::asVariant);
    table.unary("TO_ARRAY", value -> cast(value, "ARRAY", false));
    table.unary("TO_OBJECT", value -> cast(value, "OBJECT", false));
  }

  private static Bound cast(Bound value, String type, boolean lenient) {
    return ExplicitCasts.cast(value, new Expr.TypeName(type, List.of()), lenient);
  }

  private static Bound toNumber(List<Bound> arguments, boolean lenient) {
    List<Integer> sizes =
        arguments.stream()
            .skip(1)
            .map(size -> Ints.saturatedCast(Constants.integer(size, "A precision or scale")))
            .toList();
    return ExplicitCasts.cast(arguments.get(0), new Expr.TypeName("NUMBER", sizes), lenient);
  }
}
