package io.firn.query.show;

import static io.firn.query.exec.Answer.integer;
import static io.firn.query.exec.Answer.text;

import io.firn.catalog.Partition;
import io.firn.core.ErrorCode;
import io.firn.core.KeyPath;
import io.firn.core.TableSchema;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.plan.ScanFates;
import io.firn.query.plan.ScanReport.Means;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.SqlError;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer to EXPLAIN PARTITIONS: a row for each partition in each use of a table. */
public final class PartitionExplanation {
  private static final List<ResultColumn> COLUMNS =
      List.of(
          integer("scan"),
          text("table_name"),
          integer("partition_id"),
          integer("row_count"),
          integer("stored_bytes"),
          text("outcome"),
          text("path"),
          text("kind"),
          integer("value_count"),
          text("min"),
          text("max"));

  private PartitionExplanation() {}

  /** With no path {@code along}, each scan is shown along one that it tests. */
  public static Answer of(List<ScanFates> scans, List<Identifier> along) {
    List<Optional<KeyPath>> named =
        scans.stream().map(scan -> find(scan.snapshot().schema(), along)).toList();
    if (!along.isEmpty() && named.stream().allMatch(Optional::isEmpty)) {
      KeyPath written = new KeyPath(along.stream().map(Identifier::text).toList());
      throw new SqlError(
          ErrorCode.UNKNOWN_COLUMN,
          "No table in the query has the path " + written,
          along.get(0).at());
    }
    return new Answer(
        COLUMNS,
        sink -> {
          for (int index = 0; index < scans.size(); index++) {
            send(index + 1, scans.get(index), named.get(index), sink);
          }
        });
  }

  private static Optional<KeyPath> find(TableSchema schema, List<Identifier> keys) {
    KeyPath path = KeyPath.ROOT;
    for (Identifier key : keys) {
      List<KeyPath> matches = key.select(schema.children(path), KeyPath::lastKey);
      if (matches.size() > 1) {
        throw SqlError.invalid(
                "The name " + key.text() + " is ambiguous; write it in double quotes")
            .at(key.at());
      }
      if (matches.isEmpty()) {
        return Optional.empty();
      }
      path = matches.get(0);
    }
    return keys.isEmpty() ? Optional.empty() : Optional.of(path);
  }

  /** The path that tells the most partitions apart, which is likely the one that prunes. */
  private static PathBounds mostTelling(List<PathBounds> paths, List<ScanFates.Fate> fates) {
    return Collections.max(
        paths,
        Comparator.comparingLong(
            path ->
                fates.stream()
                    .map(fate -> path.in(fate.partition().zones()).map(PathBounds.Span::min))
                    .distinct()
                    .count()));
  }

  private static void send(
      long number, ScanFates scan, Optional<KeyPath> named, RowSource.Sink sink) {
    List<PathBounds> tested =
        named
            .map(Stream::of)
            .orElseGet(scan::testedPaths)
            .map(path -> PathBounds.of(scan.snapshot().schema(), path))
            .toList();
    List<PathBounds> paths = tested.isEmpty() ? List.of(PathBounds.LOAD_TIME) : tested;
    List<ScanFates.Fate> fates =
        scan.list(
            paths.stream().flatMap(path -> path.fieldIds().stream()).collect(Collectors.toSet()));
    PathBounds bounds = mostTelling(paths, fates);
    for (ScanFates.Fate fate : fates) {
      Partition partition = fate.partition();
      Optional<PathBounds.Span> span = bounds.in(partition.zones());
      sink.row(
          number,
          scan.snapshot().table().name().toString(),
          partition.id(),
          partition.zones().rows(),
          partition.storedBytes(),
          fate.skippedBy().map(PartitionExplanation::outcome).orElse("SCANNED"),
          bounds.label(),
          bounds.kind().map(Enum::name).orElse(null),
          span.map(PathBounds.Span::values).orElse(0L),
          span.map(PathBounds.Span::min).orElse(null),
          span.map(PathBounds.Span::max).orElse(null));
    }
  }

  private static String outcome(Means means) {
    return means == Means.CATALOG ? "ANSWERED_BY_CATALOG" : "SKIPPED_BY_" + means;
  }
}
