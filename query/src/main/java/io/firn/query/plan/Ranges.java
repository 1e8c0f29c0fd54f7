package io.firn.query.plan;

import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.Field;
import io.firn.core.FixedColumn;
import io.firn.core.ValueType;
import io.firn.core.ZoneMap;
import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Column;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Range.Span;
import io.firn.query.value.Conversions;
import io.firn.query.value.SqlType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Interval evaluation of a filter over one zone map. Whatever it cannot bound may match. */
final class Ranges {
  /** A zone offset moves a timestamp's written date by less than this. */
  private static final Duration ZONE_REACH = Duration.ofHours(19);

  private final TableScan scan;
  private final ZoneMap zones;
  private final Map<Bound, Range> known = new HashMap<>();

  Ranges(TableScan scan, ZoneMap zones) {
    this.scan = scan;
    this.zones = zones;
  }

  boolean mayMatch(Filter filter) {
    if (filter instanceof Filter.All all) {
      return all.terms().stream().allMatch(this::mayMatch);
    }
    if (filter instanceof Filter.Any any) {
      return any.terms().stream().anyMatch(this::mayMatch);
    }
    if (filter instanceof Filter.Null test) {
      Range range = of(test.operand());
      return test.isNull() ? range.mayBeNull() : range.mayHaveValue();
    }
    Filter.Compare compare = (Filter.Compare) filter;
    return of(compare.left()).mayCompare(compare.comparison(), of(compare.right()));
  }

  private Range of(Bound operand) {
    if (operand instanceof Constant constant) {
      Object value = constant.value();
      if (value == null) {
        return Range.ONLY_NULL;
      }
      return constant.type() == SqlType.INTERVAL ? Range.UNKNOWN : Range.of(value);
    }
    if (operand instanceof Read read) {
      return known.computeIfAbsent(read, absent -> ofProbe(scan.typed(read.probe())));
    }
    if (operand instanceof Column column) {
      return ofFixed(TableScan.fixed(column));
    }
    if (operand instanceof Call call && call.meaning() instanceof Bound.Converts conversion) {
      Bound input = call.arguments().get(0);
      return of(input).convert(input.type(), conversion.target());
    }
    return Range.UNKNOWN;
  }

  private Range ofFixed(FixedColumn column) {
    ColumnZone zone = zones.column(column.fieldId());
    if (column == FixedColumn.RAW || column == FixedColumn.SOURCE) {
      return Range.UNKNOWN;
    }
    if (zone == null) {
      return Range.ONLY_NULL;
    }
    Range values = stored(column.type(), zone);
    return new Range(values.spans(), values.bounded(), zone.count() < zones.rows());
  }

  private Range ofProbe(TypedProbe typed) {
    if (typed.hasUnlistedValues(zones)) {
      return Range.UNKNOWN;
    }
    List<Span> spans = new ArrayList<>();
    boolean bounded = true;
    long neverNull = 0;
    for (Field part : typed.parts()) {
      ColumnZone zone = zones.column(part.id());
      if (zone != null && !typed.probe().ignores(part.type(), zone.traits())) {
        Range range = ofPart(typed.probe(), part.type(), zone);
        spans.addAll(range.spans());
        bounded &= range.bounded();
        neverNull += range.mayBeNull() ? 0 : zone.count();
      }
    }
    return new Range(spans, bounded, neverNull < zones.rows());
  }

  private static Range ofPart(Probe probe, ValueType type, ColumnZone zone) {
    if (probe.form() == Probe.Form.PRESENT) {
      return Range.of(true);
    }
    if (probe.form() != Probe.Form.VALUE || probe.type() == SqlType.VARIANT) {
      return Range.UNKNOWN;
    }
    SqlType from = ShownType.ofPart(type);
    Range stored = stored(type, zone);
    if (from.isTemporal() && probe.type() == SqlType.VARCHAR) {
      return writtenTimes(stored, type == ValueType.TIMESTAMP_TZ ? ZONE_REACH : Duration.ZERO);
    }
    return stored.convert(from, probe.target());
  }

  /** A time's text starts with its date. */
  private static Range writtenTimes(Range instants, Duration reach) {
    if (!instants.bounded()) {
      return instants;
    }
    Span span = instants.spans().get(0);
    LocalDate first = LocalDate.ofInstant(((Instant) span.low()).minus(reach), ZoneOffset.UTC);
    LocalDate last = LocalDate.ofInstant(((Instant) span.high()).plus(reach), ZoneOffset.UTC);
    return first.getYear() < 1 || last.getYear() > 9999
        ? Range.UNKNOWN
        : between(first.toString(), last + "~");
  }

  private static Range stored(ValueType type, ColumnZone zone) {
    Bounds bounds = zone.bounds();
    if (bounds instanceof Bounds.Longs longs && !type.isMarker()) {
      return between(ofLong(type, longs.min()), ofLong(type, longs.max()));
    }
    if (bounds instanceof Bounds.Doubles doubles) {
      return between(doubles.min(), doubles.max());
    }
    if (bounds instanceof Bounds.Decimals decimals) {
      return between(new BigDecimal(decimals.min()), new BigDecimal(decimals.max()));
    }
    if (bounds instanceof Bounds.Texts texts && type == ValueType.VARCHAR) {
      return between(texts.min(), texts.max());
    }
    return Range.UNKNOWN;
  }

  private static Object ofLong(ValueType type, long value) {
    return switch (type) {
      case BOOLEAN -> value != 0;
      case DATE -> Instant.EPOCH.plus(value, ChronoUnit.DAYS);
      case TIMESTAMP, TIMESTAMP_TZ -> Conversions.instantOfMicros(value);
      default -> BigDecimal.valueOf(value);
    };
  }

  private static Range between(Object low, Object high) {
    return new Range(List.of(new Span(low, high)), true, false);
  }
}
