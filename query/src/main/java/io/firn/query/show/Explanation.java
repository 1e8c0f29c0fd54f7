package io.firn.query.show;

import static io.firn.query.exec.ResultType.BIGINT;
import static io.firn.query.exec.ResultType.VARCHAR;

import io.firn.core.KeyPath;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.plan.Probe;
import io.firn.query.plan.ScanReport;
import io.firn.query.plan.ScanReport.Means;
import java.util.List;
import java.util.stream.Collectors;

/** The answer to EXPLAIN: a row for each use of a table. */
public final class Explanation {
  private Explanation() {}

  public static Answer of(List<ScanReport> reports) {
    return new Answer(
        List.of(
            new ResultColumn("table_name", VARCHAR),
            new ResultColumn("partitions_total", BIGINT),
            new ResultColumn("partitions_scanned", BIGINT),
            new ResultColumn("partitions_read_raw", BIGINT),
            new ResultColumn("bytes_scanned", BIGINT),
            new ResultColumn("paths", VARCHAR),
            new ResultColumn("paths_read_typed", VARCHAR),
            new ResultColumn("paths_read_raw", VARCHAR),
            new ResultColumn("skipped_by_bounds", BIGINT),
            new ResultColumn("skipped_by_bloom_filters", BIGINT),
            new ResultColumn("skipped_by_joins", BIGINT),
            new ResultColumn("skipped_by_limit", BIGINT),
            new ResultColumn("answered_by_catalog", BIGINT)),
        sink -> {
          for (ScanReport scan : reports) {
            sink.row(
                scan.table().toString(),
                scan.partitionsTotal(),
                scan.partitionsScanned(),
                scan.partitionsFromRaw(),
                scan.bytesScanned(),
                labels(scan.paths()),
                labels(scan.typedPaths()),
                labels(scan.rawPaths()),
                scan.skipped(Means.BOUNDS),
                scan.skipped(Means.BLOOM_FILTERS),
                scan.skipped(Means.JOINS),
                scan.skipped(Means.LIMIT),
                scan.skipped(Means.CATALOG));
          }
        });
  }

  private static String labels(List<KeyPath> paths) {
    return paths.stream().map(Probe::label).collect(Collectors.joining(", "));
  }
}
