package io.firn.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The zones of a set of rows by field id, fixed columns included. No zone means no value. */
public record ZoneMap(long rows, Map<Integer, ColumnZone> columns) {
  public ZoneMap {
    columns = Map.copyOf(columns);
  }

  public @Nullable ColumnZone column(int fieldId) {
    return columns.get(fieldId);
  }
}
