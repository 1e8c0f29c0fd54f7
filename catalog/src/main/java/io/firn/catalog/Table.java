package io.firn.catalog;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.Map;

/**
 * A table's identity and options.
 *
 * @param id never reused, so a table dropped and created again is a new table
 * @param fileFormat the {@link LoadOptions} for its inbox folder and HTTP rows
 */
public record Table(long id, TableName name, Instant createdAt, Map<String, String> fileFormat) {
  public Table {
    fileFormat = Map.copyOf(fileFormat);
  }
}
