package io.firn.query.plan;

import com.google.common.base.Ascii;
import io.firn.core.ErrorCode;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Bound.Stage;
import io.firn.query.sql.SqlError;
import io.firn.query.value.CastSql;
import io.firn.query.value.Conversions;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.List;

/**
 * Converts an expression in the cheapest place: now if it is constant, in the scan if it is a path.
 */
public final class Casts {
  private Casts() {}

  public static Bound to(SqlType type, Bound value) {
    return value.type() == type ? value : convert(value, Target.of(type), true);
  }

  /**
   * Converts a value, or fails with {@link SqlError} if no value of its type could be.
   *
   * @param checked whether a value that does not convert fails the query, or else becomes NULL
   */
  public static Bound convert(Bound value, Target target, boolean checked) {
    SqlType from = value.type();
    SqlType to = target.type();
    if (from == SqlType.NULL) {
      return new Constant(to, null);
    }
    if (from == to && to != SqlType.DECIMAL) {
      return value;
    }
    String template =
        CastSql.lenient(from, target)
            .orElseThrow(
                () -> SqlError.invalid(from.label() + " cannot be converted to " + target.label()));
    if (value instanceof Constant constant && from != SqlType.VARIANT && !to.isTextual()) {
      return fold(constant, target, checked);
    }
    if (value instanceof Read read
        && (read.stage() == Stage.STORED || (from.hasNanos() && to.isTemporal()))) {
      Probe probe = read.probe().to(target);
      boolean mustCheck = read.stage() == Stage.STORED ? checked : read.stage() == Stage.CHECKED;
      return read.with(
          probe, mustCheck && probe.mayFail(read.schema()) ? Stage.CHECKED : Stage.CONVERTED);
    }
    boolean mayFail = checked && !CastSql.isTotal(from, target);
    return Bound.call(
        new Bound.Converts(target, mayFail),
        to,
        mayFail ? CastSql.checked(template, CastSql.witness(from), target) : template,
        List.of(value));
  }

  private static Constant fold(Constant constant, Target target, boolean checked) {
    Object value = constant.value();
    Object converted = value == null ? null : Conversions.fromValue(value, target);
    if (checked && converted == null && value != null && !value.equals("")) {
      throw new SqlError(
          ErrorCode.CONVERSION_FAILED,
          "The value '%s' cannot be converted to %s. Use TRY_CAST to read such a value as NULL"
              .formatted(Ascii.truncate(value.toString(), 200, "..."), target.label()));
    }
    return new Constant(target.type(), converted);
  }
}
