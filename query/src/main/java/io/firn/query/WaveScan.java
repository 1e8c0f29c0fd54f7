package io.firn.query;

import com.google.common.math.IntMath;
import io.firn.catalog.Partition;
import io.firn.query.exec.Gathering;
import io.firn.query.plan.StoredScan;
import io.firn.reader.PartitionFiles;
import io.firn.reader.PartitionFiles.Columns;
import java.sql.SQLException;
import java.util.List;

/**
 * Copies the useful rows of a scan to a temporary table, holding only a wave of files at a time.
 */
record WaveScan(String tableName, StoredScan scan, PartitionFiles files, Runnable check)
    implements Gathering {
  /** A scan that may stop early starts with one partition, and its waves grow by this factor. */
  private static final int GROWTH = 4;

  @Override
  public void gather(Statements statements) throws SQLException {
    statements.run(
        "CREATE TEMPORARY TABLE " + tableName + " AS SELECT * FROM " + scan.sql(part -> List.of()));
    String narrowing = scan.narrowing().get();
    long missingRows = scan.enoughRows().orElse(Long.MAX_VALUE);
    int longestWave = scan.enoughRows().isPresent() ? 1 : Integer.MAX_VALUE;
    for (StoredScan.Part part : scan.parts()) {
      List<Partition> rest = part.columns().partitions();
      while (!rest.isEmpty() && missingRows > 0) {
        Columns next =
            new Columns(
                rest.subList(0, Math.min(rest.size(), longestWave)), part.columns().fieldIds());
        try (PartitionFiles.Pinned wave = files.pin(scan.snapshot(), next, check)) {
          missingRows -=
              statements.run(
                  "INSERT INTO "
                      + tableName
                      + " SELECT * FROM ("
                      + part.select().apply(wave.paths())
                      + ")"
                      + narrowing);
          rest = rest.subList(wave.paths().size(), rest.size());
        }
        longestWave = IntMath.saturatedMultiply(longestWave, GROWTH);
      }
    }
  }
}
