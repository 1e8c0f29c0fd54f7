package io.firn.query.bind;

import io.firn.core.TimeFormat;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.sql.SqlError;
import io.firn.query.value.DatePart;
import io.firn.query.value.SqlType;
import java.util.List;

/** Lets the functions of timestamps work on a TIME, as a time on the first day of 1970. */
final class TimesOfDay {
  private TimesOfDay() {}

  /** Whether a value is a TIME, or a string that can be nothing else. */
  static boolean is(Bound value) {
    return value.type() == SqlType.TIME
        || Constant.textOf(value).map(TimeFormat.TIME_OF_DAY::parse).isPresent();
  }

  /** A date or a timestamp. */
  static Bound dated(Bound value) {
    if (!is(value)) {
      return Coercions.asTime(value);
    }
    return Casts.to(
        SqlType.TIMESTAMP_NANOS,
        TextFunctions.concat(List.of(Constant.of("1970-01-01 "), Casts.to(SqlType.TIME, value))));
  }

  /** A time that was worked out from {@link #dated}, as a TIME again if it was one. */
  static Bound like(Bound original, Bound result) {
    return is(original) ? Casts.to(SqlType.TIME, result) : result;
  }

  /** Refuses a part that a TIME does not have. */
  static Bound dated(Bound value, DatePart part) {
    if (is(value) && !part.isOfTime()) {
      throw SqlError.invalid("A TIME has no " + part);
    }
    return dated(value);
  }
}
