package io.firn.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.firn.catalog.Snapshot;
import io.firn.core.Namespace;
import io.firn.query.change.PointChange;
import io.firn.query.plan.SelectPlan;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.From;
import io.firn.query.sql.Query;
import io.firn.reader.PartitionFiles;
import java.util.List;
import java.util.Optional;

/** Binds the select list of a lookup once for each version of its table. */
final class SelectLists {
  private static final int CACHED_ENTRIES = 1000;

  private record SelectList(
      long tableId, long version, Namespace namespace, List<Query.Item> items, From from) {}

  /** For a scan that is bound and never run. */
  private record Unread() implements TableScan.Storage {
    @Override
    public boolean useTypedColumns() {
      return true;
    }

    @Override
    public PartitionFiles files() {
      throw PointChange.needsQuery();
    }

    @Override
    public void check() {}
  }

  private final Cache<SelectList, Optional<PointColumns>> selectLists =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(CACHED_ENTRIES).build();

  Optional<PointColumns> columns(
      Query.Select query, From from, Snapshot snapshot, PointContext context) {
    return selectLists.get(
        new SelectList(
            snapshot.table().id(), snapshot.version(), context.namespace(), query.items(), from),
        absent -> {
          // What is cached must not depend on parameters, and is never run.
          PointContext over =
              new PointContext(
                  context.settings(),
                  context.namespace(),
                  List.of(),
                  Optional.of(new TableScan(snapshot, new Unread())),
                  context.started());
          Query whole = Query.Select.of(false, query.items(), from);
          return PointColumns.of((SelectPlan) over.bind(whole));
        });
  }
}
