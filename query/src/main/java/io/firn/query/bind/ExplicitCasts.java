package io.firn.query.bind;

import io.firn.core.ValueType;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Probe;
import io.firn.query.sql.Expr;
import io.firn.query.sql.SqlError;
import io.firn.query.value.CastSql;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.List;

/** CAST, TRY_CAST and {@code ::}, under Snowflake's names for types. */
final class ExplicitCasts {
  private ExplicitCasts() {}

  static Bound cast(Bound value, Expr.TypeName type, boolean lenient) {
    String name = type.name();
    if (name.equals("ARRAY") || name.equals("OBJECT")) {
      return container(Coercions.asVariant(value), name, lenient);
    }
    Target target =
        switch (name) {
          case "BOOLEAN", "BOOL" -> Target.of(SqlType.BOOLEAN);
          case "BIGINT" -> Target.of(holdsWideIntegers(value) ? SqlType.DECIMAL : SqlType.BIGINT);
          case "INT", "INTEGER", "SMALLINT", "TINYINT", "BYTEINT" -> number(value, List.of());
          case "NUMBER", "NUMERIC", "DECIMAL", "DEC" -> number(value, type.arguments());
          case "DOUBLE", "FLOAT", "FLOAT4", "FLOAT8", "REAL" -> Target.of(SqlType.DOUBLE);
          case "VARCHAR", "STRING", "TEXT", "CHAR", "CHARACTER", "NVARCHAR" ->
              Target.of(SqlType.VARCHAR);
          case "DATE" -> Target.of(SqlType.DATE);
          case "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMPNTZ", "DATETIME" -> timestamp(value, false);
          case "TIMESTAMP_TZ", "TIMESTAMPTZ", "TIMESTAMP_LTZ", "TIMESTAMPLTZ" ->
              timestamp(value, true);
          case "VARIANT" -> Target.of(SqlType.VARIANT);
          default -> throw SqlError.unsupported("The type " + name);
        };
    return Casts.convert(value, target, !lenient);
  }

  private static Target timestamp(Bound value, boolean zoned) {
    return Target.of(SqlType.timestamp(zoned, Coercions.timeType(value).hasNanos()));
  }

  /** NUMBER(38,0) is read as the much faster BIGINT where that is known to hold every value. */
  private static Target number(Bound value, List<Integer> sizes) {
    int precision = sizes.isEmpty() ? Target.MAX_PRECISION : sizes.get(0);
    int scale = sizes.size() < 2 ? 0 : sizes.get(1);
    if (sizes.size() > 2
        || precision < 1
        || precision > Target.MAX_PRECISION
        || scale < 0
        || scale > precision) {
      throw SqlError.invalid(
          "NUMBER takes a precision from 1 to 38 and a scale from 0 to the precision");
    }
    Target target = Target.decimal(precision, scale);
    SqlType known = Coercions.shownType(value).orElse(value.type());
    boolean narrow =
        known == SqlType.BIGINT
            || known == SqlType.BOOLEAN
            || (value instanceof Constant
                && Casts.convert(value, Target.of(SqlType.BIGINT), false) instanceof Constant fits
                && fits.value() != null);
    return narrow && target.equals(Target.of(SqlType.DECIMAL)) ? Target.of(SqlType.BIGINT) : target;
  }

  private static boolean holdsWideIntegers(Bound value) {
    return Variants.stored(value)
        .flatMap(read -> read.schema().field(read.probe().path(), ValueType.DECIMAL))
        .isPresent();
  }

  /** As in Snowflake, any other value cast to ARRAY becomes its one element. */
  private static Bound container(Bound variant, String name, boolean lenient) {
    if (name.equals("ARRAY")) {
      return Bound.scalar(
          SqlType.VARIANT,
          "CASE WHEN starts_with({0}, '[') THEN {0} WHEN {0} <> 'null' THEN '[' || {0} || ']' END",
          variant);
    }
    String failure = CastSql.failure(Probe.Blanks.JSON_NULL.template(), name);
    return Bound.scalar(
        SqlType.VARIANT,
        "CASE WHEN starts_with({0}, '{') THEN {0} ELSE " + (lenient ? "NULL" : failure) + " END",
        variant);
  }
}
