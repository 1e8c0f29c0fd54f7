package io.firn.catalog;

import com.google.common.collect.Iterables;
import io.firn.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * Collects replaced partitions and dropped tables. The transaction that forgets an object queues it
 * for deletion, so a crash neither leaks a file nor leaves a row without one.
 */
final class RetiredData {
  /** The tables whose rows go with a dropped table, each with the rest of its primary key. */
  private static final Map<String, String> OWNED_ROWS =
      Map.ofEntries(
          Map.entry("fields", "id"),
          Map.entry("loads", "id"),
          Map.entry("running_loads", "id"),
          Map.entry("reject_batches", "load_id, ordinal"),
          Map.entry("source_files", "url_hash"),
          Map.entry("source_file_contents", "url_hash, revision"),
          Map.entry("answered_requests", "key_hash"),
          Map.entry("latest_pipe_loads", "pipe_hash"),
          Map.entry("offsets", "pipe_hash, topic, partition_number"),
          Map.entry("offset_gaps", "pipe_hash, id"),
          Map.entry("channels", "name_hash"),
          Map.entry("past_shapes", "ended_at"),
          Map.entry("past_file_contents", "ended_at, url_hash, revision"),
          Map.entry("clustering", "table_id"),
          Map.entry("published_tables", "serial"),
          Map.entry("hybrid_rows", "row_key"),
          Map.entry("hybrid_dead", "load_id, row_position"),
          Map.entry("load_sources", "load_id"),
          Map.entry("replayed_rejects", "load_id, reject_number"));

  /** SQLite overwrites what it deletes, and no load commits meanwhile. */
  private static final long OVERWRITTEN_AT_ONCE = 1 << 20;

  private record Unwanted(long id, long inlineBytes) {}

  private record Retirement(long tableId, long epoch, boolean dropped) {}

  private final Database database;
  private final ObjectStore store;
  private final Leases leases;
  private final Readers readers;
  private final TableStates states;

  RetiredData(
      Database database, ObjectStore store, Leases leases, Readers readers, TableStates states) {
    this.database = database;
    this.store = store;
    this.leases = leases;
    this.readers = readers;
    this.states = states;
  }

  boolean collect() {
    // The epoch comes first: a process that starts later cannot read what was retired by then.
    long epoch = database.read(Counter.EPOCH::last);
    readers.advance(epoch);
    long limit = Math.min(epoch, database.read(leases::othersHorizon));
    boolean waiting = false;
    for (Retirement retirement : database.read(RetiredData::lastRetirements)) {
      long tableId = retirement.tableId();
      long horizon = Math.min(limit, readers.horizon(id -> id == tableId));
      waiting |= retirement.epoch() > horizon;
      if (!retirement.dropped()) {
        catchUpCache(tableId);
        forgetPartitions(
            tableId,
            "retired_epoch <= %d AND %s ORDER BY retired_epoch"
                .formatted(horizon, PublishedData.UNREAD));
      } else if (retirement.epoch() <= horizon
          && !database.read(handle -> PublishedData.hasSnapshot(handle, tableId))) {
        forgetTable(tableId);
      }
    }
    deletePendingObjects();
    return waiting;
  }

  private static List<Retirement> lastRetirements(Handle handle) {
    return handle
        .select(
            """
            SELECT table_id, max(retired_epoch), FALSE FROM table_partitions
            WHERE retired_epoch IS NOT NULL GROUP BY table_id
            UNION ALL
            SELECT id, retired_epoch, TRUE FROM tables WHERE retired_epoch IS NOT NULL AND expired""")
        .map((row, context) -> new Retirement(row.getLong(1), row.getLong(2), row.getBoolean(3)))
        .list();
  }

  /** A cached state that misses an ending has to be read again in full. */
  private void catchUpCache(long tableId) {
    if (states.isCached(tableId)) {
      Readers.Pin pin = readers.pin(tableId);
      try {
        states.latest(tableId);
      } finally {
        readers.release(pin);
      }
    }
  }

  private void forgetPartitions(long tableId, String condition) {
    String sql =
        "SELECT partition_id, (SELECT stored_bytes FROM partitions WHERE id = partition_id AND object_key IS NULL)"
            + " FROM table_partitions WHERE table_id = ? AND "
            + condition
            + " LIMIT ?";
    while (true) {
      List<Unwanted> found =
          database.read(
              handle ->
                  handle
                      .select(sql, tableId, Database.LIST_SIZE)
                      .map((row, context) -> new Unwanted(row.getLong(1), row.getLong(2)))
                      .list());
      if (found.isEmpty()) {
        return;
      }
      database.change(handle -> forgetPartitions(handle, tableId, firstFew(found)));
    }
  }

  private static List<Long> firstFew(List<Unwanted> partitions) {
    List<Long> ids = new ArrayList<>();
    for (long bytes = 0; bytes < OVERWRITTEN_AT_ONCE && ids.size() < partitions.size(); ) {
      Unwanted next = partitions.get(ids.size());
      ids.add(next.id());
      bytes += next.inlineBytes();
    }
    return ids;
  }

  Set<Long> live(Set<Long> partitionIds) {
    Set<Long> found = new HashSet<>();
    for (List<Long> ids : Iterables.partition(partitionIds, Database.LIST_SIZE)) {
      found.addAll(
          database.read(
              handle ->
                  handle
                      .createQuery(
                          "SELECT partition_id FROM table_partitions WHERE partition_id IN (<ids>) AND end_version IS NULL")
                      .bindList("ids", ids)
                      .mapTo(Long.class)
                      .list()));
    }
    return found;
  }

  /** Two tables that let go of one partition at once must not each leave it to the other. */
  static void lock(Handle handle) {
    Counter.ERASURE.take(handle, 0);
  }

  private static void forgetPartitions(Handle handle, long tableId, List<Long> ids) {
    boolean wasRekeyed =
        handle
                .createQuery(
                    "SELECT count(*) FROM table_partitions WHERE partition_id IN (<ids>) AND end_version = 0")
                .bindList("ids", ids)
                .mapTo(long.class)
                .one()
            > 0;
    boolean erases =
        handle
            .createQuery(
                "DELETE FROM table_partitions WHERE partition_id IN (<ids>) AND table_id + 0 = :table RETURNING erases")
            .bind("table", tableId)
            .bindList("ids", ids)
            .mapTo(boolean.class)
            .list()
            .contains(true);
    lock(handle);
    if (erases) {
      Scrubber.owe(handle);
      FieldIds.eraseEnded(handle);
    }
    if (erases || wasRekeyed) {
      PublishedData.keepNothingForLater(handle, tableId);
    }
    String unshared =
        " FROM partitions WHERE id IN (<ids>)"
            + " AND NOT EXISTS (SELECT 1 FROM table_partitions WHERE partition_id = partitions.id)";
    List<Long> segmentIds =
        handle
            .createQuery("SELECT DISTINCT segment_id" + unshared + " AND segment_id IS NOT NULL")
            .bindList("ids", ids)
            .mapTo(long.class)
            .list();
    for (String sql :
        List.of(
            "INSERT INTO pending_deletes SELECT object_key"
                + unshared
                + " AND object_key IS NOT NULL",
            "DELETE FROM partition_contents WHERE partition_id IN (SELECT id" + unshared + ")",
            "DELETE" + unshared)) {
      handle.createUpdate(sql).bindList("ids", ids).execute();
    }
    segmentIds.forEach(id -> SegmentRepair.repair(handle, id));
  }

  private void forgetTable(long tableId) {
    forgetPartitions(tableId, "TRUE");
    database.change(
        handle -> {
          String stored = " FROM reject_batches WHERE table_id = ? AND object_key IS NOT NULL";
          handle.execute("INSERT INTO pending_deletes SELECT object_key" + stored, tableId);
          handle.execute("DELETE" + stored, tableId);
          PublishedData.keepNothingForLater(handle, tableId);
        });
    OWNED_ROWS.forEach(
        (rows, key) -> database.deleteInBatches(rows, "table_id, " + key, "table_id = ?", tableId));
    database.change(
        handle -> {
          handle.execute(
              "UPDATE tables SET retired_epoch = NULL, oldest_kept_at = NULL, field_totals = ? WHERE id = ?",
              new FieldTotals().encode(),
              tableId);
          handle.execute(
              """
              DELETE FROM tables WHERE expired AND retired_epoch IS NULL
                AND (dropped_at, id) < (SELECT dropped_at, id FROM tables WHERE id = ?)
                AND name_hash = (SELECT name_hash FROM tables WHERE id = ?)""",
              tableId,
              tableId);
          Scrubber.owe(handle);
        });
    states.forget(tableId);
  }

  private void deletePendingObjects() {
    while (true) {
      List<String> keys =
          database.read(
              handle ->
                  handle
                      .select(
                          "SELECT object_key FROM pending_deletes WHERE "
                              + ForeignFiles.OWN
                              + " LIMIT ?",
                          Database.LIST_SIZE)
                      .mapTo(String.class)
                      .list());
      if (keys.isEmpty()) {
        return;
      }
      keys.forEach(store::delete);
      database.change(
          handle ->
              handle
                  .createUpdate("DELETE FROM pending_deletes WHERE object_key IN (<keys>)")
                  .bindList("keys", keys)
                  .execute());
    }
  }
}
