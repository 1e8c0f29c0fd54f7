package io.firn.core;

/**
 * What one value was typed as. Each value has exactly one type, and each (path, type) is one flat
 * Parquet column that is NULL in the rows holding anything else. The names are stored.
 */
public enum ValueType {
  /** JSON null. A marker. */
  NULL,
  BOOLEAN,
  BIGINT,
  /** An integer outside BIGINT with at most 38 digits, stored as DECIMAL(38,0). */
  DECIMAL,
  /** An integer of more than 38 digits. A marker: the digits are only in raw. */
  HUGE_INTEGER,
  /** A number with a fraction or an exponent. Its spelling is only in raw. */
  DOUBLE,
  /** A string that {@link IsoTime} does not recognise, the empty string included. */
  VARCHAR,
  /** A {@code YYYY-MM-DD} string, stored as days since 1970. */
  DATE,
  /** A timestamp string with no zone, stored as microseconds. Its spelling is only in raw. */
  TIMESTAMP,
  /** A timestamp string with a zone, stored as UTC microseconds. Its spelling is only in raw. */
  TIMESTAMP_TZ,
  /** An array, stored as the slice of raw that holds it. Paths do not lead into arrays. */
  ARRAY,
  /** An object. A marker: its keys are paths of their own. */
  OBJECT;

  /** Whether the column is a BOOLEAN that only says, by being true, that such a value is there. */
  public boolean isMarker() {
    return this == NULL || this == HUGE_INTEGER || this == OBJECT;
  }
}
