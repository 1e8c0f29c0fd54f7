package io.firn.core;

/** The columns every partition has beside its typed ones. */
public enum FixedColumn {
  /**
   * The record as strict JSON in valid UTF-8, with no duplicate key and no lone surrogate. These
   * are the input's own bytes unless {@link #SOURCE} is set.
   */
  RAW(1, "_raw", ValueType.VARCHAR),
  /** The original text where it differs from raw. Left out of a file that has none. */
  SOURCE(2, "_source", ValueType.VARCHAR),
  /** NULL for rows that came from no file. */
  FILENAME(3, "_filename", ValueType.VARCHAR),
  /** The record's position in its file or request, from 1, counting rejected records. */
  FILE_ROW_NUMBER(4, "_file_row_number", ValueType.BIGINT),
  LOAD_TIME(5, "_load_time", ValueType.TIMESTAMP_TZ),
  LOAD_ID(6, "_load_id", ValueType.BIGINT);

  /** Ids below this one are kept for fixed columns. */
  public static final int FIRST_TYPED_FIELD_ID = 100;

  private final int fieldId;
  private final String columnName;
  private final ValueType type;

  FixedColumn(int fieldId, String columnName, ValueType type) {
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
