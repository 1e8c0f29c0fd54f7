package io.firn.query;

import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Probe;
import io.firn.query.plan.SelectPlan;
import io.firn.query.value.Conversions;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A select list of top-level columns, worked out from a row's text as its scan would. */
record PointColumns(List<ResultColumn> columns, List<Probe> probes) {
  /** Empty if the list has anything else. */
  static Optional<PointColumns> of(SelectPlan plan) {
    List<ResultColumn> columns = new ArrayList<>();
    List<Probe> probes = new ArrayList<>();
    for (SelectPlan.Item item : plan.items()) {
      if (!(item.value() instanceof Bound.Read read)
          || read.stage() == Bound.Stage.CHECKED
          || !isPlain(read.probe())) {
        return Optional.empty();
      }
      Target target = read.probe().target();
      columns.add(
          new ResultColumn(
              item.name(),
              ResultType.valueOf(target.type().name()),
              target.precision(),
              target.scale()));
      probes.add(read.probe());
    }
    return Optional.of(new PointColumns(columns, probes));
  }

  private static boolean isPlain(Probe probe) {
    return probe.root() == Probe.Root.RECORD
        && probe.form() == Probe.Form.VALUE
        && probe.pin().isEmpty()
        && probe.path().depth() == 1;
  }

  /** Empty if a value does not convert, which is for the engine to explain. */
  Optional<@Nullable Object[]> values(byte[] row) {
    Map<String, ByteBuffer> members = new HashMap<>();
    JsonText.members(ByteBuffer.wrap(row), members::put);
    @Nullable Object[] values = new Object[probes.size()];
    for (int i = 0; i < values.length; i++) {
      ByteBuffer member = members.get(probes.get(i).path().lastKey());
      String json = member == null ? null : JsonText.string(member);
      if (json != null && !isBlank(json, probes.get(i))) {
        values[i] = convert(json, probes.get(i).target());
        if (values[i] == null) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(values);
  }

  private static boolean isBlank(String json, Probe probe) {
    return json.equals("null")
        ? probe.blanks() != Probe.Blanks.NONE || probe.type() != SqlType.VARIANT
        : json.equals("\"\"") && probe.blanks() == Probe.Blanks.JSON_NULL_AND_EMPTY_STRING;
  }

  private static @Nullable Object convert(String json, Target target) {
    if (target.type() == SqlType.VARIANT) {
      return json.startsWith("\"")
          ? JsonText.quote(
              String.valueOf(Conversions.fromVariant(json, Target.of(SqlType.VARCHAR))))
          : json;
    }
    Object value = Conversions.fromVariant(json, target);
    if (value instanceof Instant day && target.type() == SqlType.DATE) {
      return LocalDate.ofInstant(day, ZoneOffset.UTC);
    }
    if (value instanceof BigDecimal number) {
      return target.type() == SqlType.BIGINT
          ? (Object) number.longValueExact()
          : number.setScale(target.scale());
    }
    return value;
  }
}
