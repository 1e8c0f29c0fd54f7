package io.firn.query.show;

import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.Digits;
import io.firn.core.Field;
import io.firn.core.FixedColumn;
import io.firn.core.KeyPath;
import io.firn.core.Pin;
import io.firn.core.PinnedType;
import io.firn.core.TableSchema;
import io.firn.core.ValueType;
import io.firn.core.ZoneMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads one path's bounds from zone maps, as text. Of a path with several types it takes the
 * commonest kind.
 */
record PathBounds(String label, Optional<Kind> kind, List<Stored> columns) {
  enum Kind {
    BOOLEAN,
    NUMBER,
    TIME,
    TEXT
  }

  /** A column that holds values of the path. A decimal's are held without their point. */
  record Stored(int fieldId, ValueType type, int scale) {}

  /** {@code values} counts the rows that these limits cover. */
  record Span(long values, String min, String max) {}

  static final PathBounds LOAD_TIME =
      new PathBounds(
          "METADATA$LOAD_TIME",
          Optional.of(Kind.TIME),
          List.of(new Stored(FixedColumn.LOAD_TIME.fieldId(), ValueType.TIMESTAMP_TZ, 0)));

  static PathBounds of(TableSchema schema, KeyPath path) {
    Optional<Pin> pin = schema.pin(path).filter(found -> !found.type().isVariant());
    if (pin.isPresent()) {
      PinnedType type = pin.get().type();
      int scale = type.digits().map(Digits::scale).orElse(0);
      return new PathBounds(
          path.toString(),
          kindOf(type.type()),
          List.of(new Stored(pin.get().valuesId(), type.type(), scale)));
    }
    Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    for (Field field : schema.fieldsAt(path)) {
      kindOf(field.type()).ifPresent(kind -> counts.merge(kind, field.count(), Long::sum));
    }
    Optional<Kind> commonest =
        counts.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    return new PathBounds(
        path.toString(),
        commonest,
        schema.fieldsAt(path).stream()
            .filter(field -> commonest.isPresent() && kindOf(field.type()).equals(commonest))
            .map(field -> new Stored(field.id(), field.type(), 0))
            .toList());
  }

  private static Optional<Kind> kindOf(ValueType type) {
    return switch (type) {
      case BOOLEAN -> Optional.of(Kind.BOOLEAN);
      case BIGINT, DECIMAL, DOUBLE -> Optional.of(Kind.NUMBER);
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> Optional.of(Kind.TIME);
      case VARCHAR -> Optional.of(Kind.TEXT);
      case NULL, HUGE_INTEGER, ARRAY, OBJECT -> Optional.empty();
    };
  }

  Set<Integer> fieldIds() {
    return columns.stream().map(Stored::fieldId).collect(Collectors.toSet());
  }

  /** Empty where the zones have no such value, or no limits for it. */
  Optional<Span> in(ZoneMap zones) {
    List<String> limits = new ArrayList<>();
    long values = 0;
    for (Stored column : columns) {
      ColumnZone zone = zones.column(column.fieldId());
      if (zone != null) {
        values += zone.count();
        limits.addAll(limits(column, zone.bounds()));
      }
    }
    if (limits.isEmpty()) {
      return Optional.empty();
    }
    Comparator<String> order =
        switch (kind.orElseThrow()) {
          case NUMBER -> PathBounds::compareNumbers;
          case TIME -> Comparator.comparing(Instant::parse);
          case BOOLEAN, TEXT -> Bounds::compareText;
        };
    return Optional.of(
        new Span(values, Collections.min(limits, order), Collections.max(limits, order)));
  }

  private static List<String> limits(Stored column, Bounds bounds) {
    if (bounds instanceof Bounds.Longs longs) {
      return List.of(text(column, longs.min()), text(column, longs.max()));
    }
    if (bounds instanceof Bounds.Doubles doubles) {
      return List.of(Double.toString(doubles.min()), Double.toString(doubles.max()));
    }
    if (bounds instanceof Bounds.Decimals decimals) {
      return List.of(text(column, decimals.min()), text(column, decimals.max()));
    }
    return bounds instanceof Bounds.Texts texts ? List.of(texts.min(), texts.max()) : List.of();
  }

  private static String text(Stored column, long value) {
    if (column.type() == ValueType.BOOLEAN) {
      return Boolean.toString(value != 0);
    }
    if (kindOf(column.type()).equals(Optional.of(Kind.TIME))) {
      return Instant.EPOCH
          .plus(value, column.type() == ValueType.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS)
          .toString();
    }
    return text(column, BigInteger.valueOf(value));
  }

  private static String text(Stored column, BigInteger unscaled) {
    return new BigDecimal(unscaled, column.scale()).toPlainString();
  }

  /** Doubles order NaN and the infinities; only their ties need all the digits. */
  private static int compareNumbers(String left, String right) {
    double rough = Double.parseDouble(left);
    int order = Double.compare(rough, Double.parseDouble(right));
    return order == 0 && Double.isFinite(rough)
        ? new BigDecimal(left).compareTo(new BigDecimal(right))
        : order;
  }
}
