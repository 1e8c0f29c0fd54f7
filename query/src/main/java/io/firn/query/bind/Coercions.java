package io.firn.query.bind;

import io.firn.core.Field;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Casts;
import io.firn.query.plan.ShownType;
import io.firn.query.sql.SqlError;
import io.firn.query.value.Conversions;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The conversions that happen without a cast. */
final class Coercions {
  private Coercions() {}

  static Bound asText(Bound value) {
    return Casts.to(SqlType.VARCHAR, value);
  }

  static Bound asBoolean(Bound value) {
    return Casts.to(SqlType.BOOLEAN, value);
  }

  static Bound asInteger(Bound value) {
    return Casts.to(SqlType.BIGINT, value);
  }

  static Bound asDouble(Bound value) {
    return Casts.to(SqlType.DOUBLE, asNumber(value));
  }

  static Bound asVariant(Bound value) {
    return Casts.to(SqlType.VARIANT, value);
  }

  /** Text and VARIANT become DOUBLE, unless the schema shows that an exact type holds them. */
  static Bound asNumber(Bound value) {
    SqlType type = value.type();
    if (type.isNumeric()) {
      return value;
    }
    if (type == SqlType.NULL) {
      return asInteger(value);
    }
    if (!type.isTextual()) {
      throw SqlError.invalid("A number is needed here, and this is " + type.label());
    }
    BigDecimal literal = Constant.textOf(value).map(Conversions::number).orElse(null);
    if (literal != null) {
      return Constants.number(literal);
    }
    return Casts.to(shownType(value).filter(SqlType::isNumeric).orElse(SqlType.DOUBLE), value);
  }

  static Bound asTime(Bound value) {
    if (value.type().isTemporal()) {
      return value;
    }
    if (!value.type().isTextual() && value.type() != SqlType.NULL) {
      throw SqlError.invalid(
          "A date or timestamp is needed here, and this is " + value.type().label());
    }
    return Casts.to(timeType(value), value);
  }

  /** The temporal type that loses nothing of the times that text or a VARIANT is known to hold. */
  static SqlType timeType(Bound value) {
    Optional<SqlType> literal =
        Constant.textOf(value)
            .map(text -> Conversions.anyTime(text, Target.of(SqlType.TIMESTAMP)))
            .map(Conversions.Time::type);
    Optional<Read> read = Variants.stored(value);
    if (literal.isPresent() || read.isEmpty()) {
      return literal.orElse(value.type().isTemporal() ? value.type() : SqlType.TIMESTAMP);
    }
    List<Field> fields = read.get().schema().fieldsAt(read.get().probe().path());
    SqlType shown = ShownType.of(fields);
    return shown.isTemporal()
        ? shown
        : fields.stream()
            .map(field -> ShownType.of(List.of(field)))
            .filter(SqlType::isTemporal)
            .reduce(SqlType.TIMESTAMP, SqlType::widen);
  }

  /** The type that a stored path would have as a column. */
  static Optional<SqlType> shownType(Bound value) {
    return Variants.stored(value)
        .map(read -> ShownType.of(read.schema().fieldsAt(read.probe().path())));
  }

  /** Gives values one type, as the branches of a CASE or the inputs of a UNION need. */
  static List<Bound> unify(List<Bound> values) {
    List<Bound> numbers = unifyKinds(values);
    // Left to itself, the executor would round fractions away to make room for 38 digits.
    Target common = Target.decimal(Target.MAX_PRECISION, scale(numbers));
    return common.scale() == 0
        ? numbers
        : numbers.stream().map(value -> Casts.convert(value, common, true)).toList();
  }

  static int scale(List<Bound> values) {
    return values.stream().mapToInt(value -> value.summary().scale()).max().orElse(0);
  }

  /** Leaves exact numbers as they are, which is enough for comparison and arithmetic. */
  static List<Bound> unifyKinds(List<Bound> values) {
    Optional<SqlType> lead =
        values.stream()
            .map(Bound::type)
            .filter(type -> type != SqlType.NULL && !type.isTextual())
            .findFirst();
    List<Bound> converted =
        values.stream().map(value -> lead.map(type -> toward(type, value)).orElse(value)).toList();
    SqlType common = commonType(converted);

    return converted.stream()
        .map(value -> common.isExact() && value.type().isExact() ? value : Casts.to(common, value))
        .toList();
  }

  static SqlType commonType(List<Bound> values) {
    return values.stream().map(Bound::type).reduce(SqlType.NULL, Coercions::common);
  }

  private static Bound toward(SqlType type, Bound value) {
    if (!value.type().isTextual()) {
      return value;
    }
    if (type.isNumeric()) {
      return asNumber(value);
    }
    return type.isTemporal() ? asTime(value) : Casts.to(type, value);
  }

  private static SqlType common(SqlType one, SqlType other) {
    if (one == other || other == SqlType.NULL) {
      return one;
    }
    if (one == SqlType.NULL) {
      return other;
    }
    if ((one.isNumeric() && other.isNumeric()) || (one.isTemporal() && other.isTemporal())) {
      return one.widen(other);
    }
    if (one.isTextual() && other.isTextual()) {
      return SqlType.VARCHAR;
    }
    throw SqlError.invalid(
        one.label() + " and " + other.label() + " do not go together; cast one of them");
  }
}
