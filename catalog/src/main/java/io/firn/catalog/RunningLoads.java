package io.firn.catalog;

import io.firn.core.RowOrigin;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;

/** The loads shown as LOAD_IN_PROGRESS. */
final class RunningLoads {
  private static final String DELETE = "DELETE FROM running_loads WHERE id = ?";

  private final Database database;
  private final Leases leases;
  private final OwedChanges owed;

  /** Most loads are never shown, and their commits need not look for a row. */
  private final Set<Long> begun = ConcurrentHashMap.newKeySet();

  RunningLoads(Database database, Leases leases, OwedChanges owed) {
    this.owed = owed;
    this.database = database;
    this.leases = leases;
  }

  void begin(Table table, RowOrigin origin) {
    begun.add(origin.loadId());
    database.change(
        handle ->
            handle
                .createUpdate(
                    """
                    INSERT INTO running_loads (id, table_id, lease_id, started_at, file_name)
                    VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""")
                .bind(0, origin.loadId())
                .bind(1, table.id())
                .bind(2, leases.current().id())
                .bind(3, origin.loadTimeMicros())
                .bind(4, StoredText.encode(Optional.ofNullable(origin.fileName())))
                .execute());
  }

  void abandon(long loadId) {
    if (begun.remove(loadId)) {
      owed.make(handle -> handle.execute(DELETE, loadId));
    }
  }

  void delete(Handle handle, long loadId) {
    if (begun.contains(loadId)) {
      handle.execute(DELETE, loadId);
    }
  }

  /** Follows {@link #delete} once its transaction has committed. */
  void deleted(long loadId) {
    begun.remove(loadId);
  }

  static void forgetThoseOfEndedLeases(Handle handle) {
    handle.execute(
        "DELETE FROM running_loads WHERE lease_id NOT IN (SELECT id FROM leases WHERE ended_at IS NULL)");
  }
}
