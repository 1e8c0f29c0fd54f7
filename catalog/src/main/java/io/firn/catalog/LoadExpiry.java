package io.firn.catalog;

import com.google.common.collect.Lists;
import io.firn.config.Settings;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the load history bounded. It reads outside transactions, so that it holds up no commit. */
final class LoadExpiry {
  private static final Logger LOG = LoggerFactory.getLogger(LoadExpiry.class);
  private static final int PAGE = 2000;

  /** With so many to forget, a rest would only let more pile up. */
  private static final int BACKLOG = 100_000;

  /** A file as RETRY knows it. */
  private record File(Optional<String> stage, String name) {}

  private final Database database;
  private final Settings.History lifetimes;
  private final Clock clock;
  private final Pace pace;

  LoadExpiry(Database database, Settings.History lifetimes, Clock clock) {
    this.database = database;
    this.lifetimes = lifetimes;
    this.clock = clock;
    this.pace = new Pace(clock);
  }

  void expire() {
    pace.run(
        () -> {
          long forgotten =
              database
                  .read(
                      handle ->
                          handle
                              .select("SELECT id FROM tables WHERE NOT expired")
                              .mapTo(long.class)
                              .list())
                  .stream()
                  .mapToLong(this::expire)
                  .sum();
          database.deleteInBatches(
              "offset_gaps",
              "table_id, pipe_hash, id",
              "noticed_at < ?",
              Micros.ago(clock, lifetimes.rejectLifetime()));
          return forgotten > BACKLOG;
        });
  }

  /** Copies what system.schema_changes shows of a field's first load into the field's own row. */
  static void keepFirstLoads(Handle handle, long tableId) {
    String load = " FROM loads l WHERE l.table_id = fields.table_id AND l.id = first_load_id)";
    handle.execute(
        "UPDATE fields SET first_load_at = (SELECT started_at%1$s, first_file_name = (SELECT file_name%1$s WHERE table_id = ? AND first_load_at IS NULL AND first_load_id IS NOT NULL"
            .formatted(load),
        tableId);
  }

  /** Returns the number of loads forgotten. */
  private long expire(long tableId) {
    long forgotten = 0;
    long lastSurplus =
        database.read(
            handle ->
                handle
                    .select(
                        "SELECT id FROM loads WHERE table_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
                        tableId,
                        lifetimes.maxBatches())
                    .mapTo(long.class)
                    .findOne()
                    .orElse(Long.MIN_VALUE));
    Instant old = clock.instant().minus(lifetimes.loadLifetime());
    Instant oldForRejects = clock.instant().minus(lifetimes.rejectLifetime());
    Map<File, Long> failedLast = new HashMap<>();
    List<Load> page = List.of();
    do {
      long after = page.isEmpty() ? Long.MIN_VALUE : page.get(PAGE - 1).origin().loadId();
      page = database.read(handle -> candidates(handle, tableId, after, lastSurplus, old));
      List<Long> whole = new ArrayList<>();
      List<Long> rejectsOnly = new ArrayList<>();
      for (Load load : page) {
        long id = load.origin().loadId();
        Optional<File> file = fileOf(load);
        // RETRY looks at each file's last load, so a failure must not outlast the load after it.
        file.map(failedLast::remove).ifPresent(whole::add);
        boolean rejectsAreOld = load.finishedAt().orElseThrow().isBefore(oldForRejects);
        if (load.status() == Load.Status.LOAD_FAILED && file.isPresent()) {
          failedLast.put(file.get(), id);
          if (rejectsAreOld) {
            rejectsOnly.add(id);
          }
        } else if (rejectsAreOld || load.status() == Load.Status.LOADED) {
          whole.add(id);
        }
      }
      forget(tableId, rejectsOnly, false);
      forget(tableId, whole, true);
      forgotten += whole.size();
    } while (page.size() == PAGE);
    return forgotten;
  }

  private static Optional<File> fileOf(Load load) {
    return Optional.ofNullable(load.origin().fileName())
        .filter(name -> load.change() != Load.Change.REPLAYED)
        .map(name -> new File(load.staged().map(Load.Staged::location), name));
  }

  /**
   * Old loads and surplus batches, but for those that an idempotency key or a pipe's status needs.
   */
  private static List<Load> candidates(
      Handle handle, long tableId, long after, long lastSurplus, Instant old) {
    return handle
        .createQuery(
            """
            SELECT %s FROM loads l WHERE table_id = :table AND id > :after
              AND (finished_at < :old OR (id <= :surplus AND file_name IS NULL AND status = 'LOADED'))
              AND NOT EXISTS (SELECT 1 FROM answered_requests a WHERE a.table_id = l.table_id AND a.load_id = l.id)
              AND id NOT IN (SELECT load_id FROM latest_pipe_loads WHERE table_id = :table)
            ORDER BY id LIMIT :page"""
                .formatted(LoadRows.COLUMNS))
        .bind("table", tableId)
        .bind("after", after)
        .bind("old", Micros.of(old))
        .bind("surplus", lastSurplus)
        .bind("page", PAGE)
        .map((row, context) -> LoadRows.read(row))
        .list();
  }

  private void forget(long tableId, List<Long> loadIds, boolean whole) {
    for (List<Long> ids : Lists.partition(loadIds, Database.LIST_SIZE)) {
      String listed =
          ids.stream().map(String::valueOf).collect(Collectors.joining(", ", " IN (", ")"));
      String theirs = " WHERE table_id = " + tableId + " AND load_id" + listed;
      database.change(
          handle -> {
            handle.execute(
                "INSERT INTO pending_deletes SELECT object_key FROM reject_batches"
                    + theirs
                    + " AND object_key IS NOT NULL");
            if (handle.execute("DELETE FROM reject_batches" + theirs) > 0) {
              LOG.info(
                  "Rejects of table id {} have expired, from loads {} to {}",
                  tableId,
                  Collections.min(ids),
                  Collections.max(ids));
              Scrubber.owe(handle);
            }
            // Replacing a file also removes the rows of its replays, so one mark of each stays.
            handle.execute(
                "DELETE FROM replayed_rejects"
                    + theirs
                    + " AND (load_id, reject_number) NOT IN ("
                    + ClonedLedger.firstMarks(
                        theirs
                            + " AND load_id IN (SELECT id FROM loads WHERE file_name IS NOT NULL AND table_id = "
                            + tableId
                            + " AND id"
                            + listed
                            + ")")
                    + ")");
            if (whole) {
              keepFirstLoads(handle, tableId);
              handle.execute("DELETE FROM load_sources" + theirs);
              handle.execute("DELETE FROM loads WHERE table_id = " + tableId + " AND id" + listed);
            }
          });
    }
  }
}
