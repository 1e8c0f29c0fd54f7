package io.firn.ingest;

import io.firn.catalog.Copy;
import io.firn.catalog.Table;
import io.firn.core.RowShaper;
import io.firn.core.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * Where the records of a stage go, and how.
 *
 * @param options all the {@link LoadOptions} that apply; the table's own do not
 * @param stageLocation the stage's URL, for history
 * @param copy the statement, which is kept with a load that may be retried
 * @param retriesFailure whether a file that failed is read again even if nothing has changed
 */
public record Destination(
    Table table,
    Map<String, String> options,
    Optional<RowShaper> shaper,
    String stageLocation,
    Optional<TableName> pipe,
    Optional<Copy> copy,
    boolean retriesFailure) {

  public Destination retrying() {
    return new Destination(table, options, shaper, stageLocation, pipe, copy, true);
  }
}
