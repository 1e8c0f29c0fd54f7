package io.firn.query.exec;

import io.firn.core.IsoTime;
import java.math.BigDecimal;
import java.time.Instant;

/** A named, typed column. Precision and scale mean something for DECIMAL only. */
public record ResultColumn(String name, ResultType type, int precision, int scale) {
  public ResultColumn(String name, ResultType type) {
    this(name, type, 38, 0);
  }

  /** The type as users see it. */
  public String typeName() {
    return switch (type) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case TIMESTAMP_NANOS -> ResultType.TIMESTAMP.name();
      case TIMESTAMP_TZ_NANOS -> ResultType.TIMESTAMP_TZ.name();
      case BOOLEAN, BIGINT, DOUBLE, VARCHAR, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ, VARIANT ->
          type.name();
    };
  }

  /** A value as plain text, the same in every format that has no type of its own for it. */
  String text(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Instant instant) {
      boolean zoneless = type == ResultType.TIMESTAMP || type == ResultType.TIMESTAMP_NANOS;
      return zoneless ? IsoTime.spell(instant) : IsoTime.spell(instant) + 'Z';
    }
    return value.toString();
  }
}
