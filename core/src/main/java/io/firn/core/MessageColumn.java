package io.firn.core;

/**
 * The columns that hold {@link MessageMetadata}. They are NULL in rows that came another way, and a
 * file leaves out any that is NULL throughout. They have zones, and are there in untyped files too.
 */
public enum MessageColumn {
  TOPIC(10, "_topic", ValueType.VARCHAR),
  PARTITION(11, "_partition", ValueType.BIGINT),
  OFFSET(12, "_offset", ValueType.BIGINT),
  /** Epoch milliseconds. A row has at most one of the two times. */
  CREATE_TIME(13, "_create_time", ValueType.BIGINT),
  LOG_APPEND_TIME(14, "_log_append_time", ValueType.BIGINT),
  /** JSON text. */
  KEY(15, "_key", ValueType.VARCHAR),
  /** JSON text. */
  HEADERS(16, "_headers", ValueType.VARCHAR);

  private final int fieldId;
  private final String columnName;
  private final ValueType type;

  MessageColumn(int fieldId, String columnName, ValueType type) {
    this.fieldId = fieldId;
    this.columnName = columnName;
    this.type = type;
  }

  public int fieldId() {
    return fieldId;
  }

  public String columnName() {
    return columnName;
  }

  public ValueType type() {
    return type;
  }
}
