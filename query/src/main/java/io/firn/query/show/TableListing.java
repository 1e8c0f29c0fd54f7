package io.firn.query.show;

import static io.firn.query.exec.ResultType.BIGINT;
import static io.firn.query.exec.ResultType.DOUBLE;
import static io.firn.query.exec.ResultType.TIMESTAMP_TZ;
import static io.firn.query.exec.ResultType.VARCHAR;

import io.firn.catalog.Catalog;
import io.firn.catalog.Clustering;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.TimeTravel;
import io.firn.core.Caller;
import io.firn.core.Right;
import io.firn.core.Securable;
import io.firn.core.TableName;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.sql.Retention;
import io.firn.query.sql.Statement;
import io.firn.query.system.Inventory;
import io.firn.query.system.SystemRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SHOW TABLES, with HISTORY also those that UNDROP can bring back. */
public record TableListing(Catalog catalog, Caller caller) {
  private static final List<ResultColumn> COLUMNS =
      List.of(
          new ResultColumn("name", VARCHAR),
          new ResultColumn("database_name", VARCHAR),
          new ResultColumn("schema_name", VARCHAR),
          new ResultColumn("rows", BIGINT),
          new ResultColumn("bytes", BIGINT),
          new ResultColumn("partitions", BIGINT),
          new ResultColumn("created_on", TIMESTAMP_TZ),
          new ResultColumn("comment", VARCHAR),
          new ResultColumn("retention_time", DOUBLE),
          new ResultColumn("dropped_on", TIMESTAMP_TZ),
          new ResultColumn("cluster_by", VARCHAR),
          new ResultColumn("automatic_clustering", VARCHAR));

  public Answer show(Statement.ShowTables show) {
    Map<Long, TimeTravel.Dropped> dropped = new LinkedHashMap<>();
    List<Table> all = new ArrayList<>(new Inventory(catalog, caller).tables());
    if (show.history()) {
      catalog.timeTravel().dropped().stream()
          .filter(each -> caller.may(Right.ADMIN, Securable.of(each.table().name().namespace())))
          .forEach(each -> dropped.put(each.table().id(), each));
      all.removeIf(table -> dropped.containsKey(table.id()));
      dropped.values().forEach(each -> all.add(each.table()));
    }
    List<Table> matching = show.listing().objects(all, Table::name);
    return new Answer(
        COLUMNS,
        sink ->
            SystemRows.eachLive(
                matching,
                table -> {
                  TimeTravel.Dropped gone = dropped.get(table.id());
                  if (gone == null) {
                    live(table, sink);
                  } else {
                    row(table, gone.totals(), gone.droppedAt(), sink);
                  }
                }));
  }

  private void live(Table table, RowSource.Sink sink) {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      Snapshot.Totals stored = snapshot.totals();
      long rows = catalog.tables().hybridRows().count(snapshot);
      row(
          table,
          new Snapshot.Totals(
              stored.partitions(),
              stored.inlinePartitions(),
              rows,
              stored.rawBytes(),
              stored.storedBytes()),
          null,
          sink);
    }
  }

  private void row(
      Table table, Snapshot.Totals totals, @Nullable Instant droppedAt, RowSource.Sink sink) {
    TableName name = table.name();
    boolean readable = caller.may(Right.READ, name);
    Clustering.State clustering = catalog.clustering().of(table);
    sink.row(
        name.table(),
        name.database(),
        name.schema(),
        readable ? totals.rows() : null,
        readable ? totals.storedBytes() : null,
        readable ? totals.partitions() : null,
        table.createdAt(),
        catalog.tables().comments(table).own().orElse(null),
        Retention.days(catalog.timeTravel().retention(table)),
        droppedAt,
        clustering.key().map(Clustering.Key::shown).orElse(null),
        clustering.key().isPresent() && !clustering.suspended() ? "ON" : "OFF");
  }
}
