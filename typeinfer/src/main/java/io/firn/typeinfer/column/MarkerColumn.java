package io.firn.typeinfer.column;

import io.firn.core.ValueType;

/** A column that records only in which rows a value is. */
public final class MarkerColumn extends Column {
  MarkerColumn(ValueType type) {
    super(type);
  }

  public void add(int row) {
    claim(row);
  }

  @Override
  void release() {}
}
