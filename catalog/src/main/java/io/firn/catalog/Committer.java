package io.firn.catalog;

import io.firn.catalog.CommitOutcome.Reason;
import io.firn.core.FirnException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Applies a commit in one transaction, which locks the lease's row and then the table's. */
final class Committer {
  /** Rolls the transaction back, for an outcome that needs no change. */
  private static final class Settled extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient CommitOutcome outcome;

    Settled(CommitOutcome outcome) {
      super(null, null, false, false);
      this.outcome = outcome;
    }
  }

  private record LockedTable(long version, long nextPosition, FieldTotals totals) {}

  /** {@code epoch} is 0 if nothing was retired. */
  private record Change(long version, long epoch) {}

  private final Database database;
  private final Leases leases;
  private final CommitIds commitIds;
  private final RunningLoads running;
  private final Readers readers;
  private final Listeners listeners;
  private final Clock clock;
  private final IdBlocks partitionIds;

  Committer(
      Database database,
      Leases leases,
      CommitIds commitIds,
      RunningLoads running,
      Readers readers,
      Listeners listeners,
      Clock clock) {
    this.database = database;
    this.leases = leases;
    this.commitIds = commitIds;
    this.running = running;
    this.readers = readers;
    this.listeners = listeners;
    this.clock = clock;
    this.partitionIds = new IdBlocks(database, Counter.PARTITION);
  }

  CommitOutcome commit(Commit commit) {
    commitIds.doubt(commit.id());
    CommitOutcome outcome;
    try {
      PartitionRows rows =
          new PartitionRows(commit, partitionIds.take(commit.added().size()), Micros.now(clock));
      Change change = database.write(handle -> apply(handle, commit, rows));
      readers.advance(change.epoch());
      outcome = new CommitOutcome.Applied(change.version());
    } catch (Settled settled) {
      outcome = settled.outcome;
    } catch (FirnException e) {
      return new CommitOutcome.Unknown(e);
    }
    commitIds.settled(commit.id());
    if (outcome instanceof CommitOutcome.Applied) {
      loadsOf(commit).forEach(finished -> running.deleted(finished.load().origin().loadId()));
      listeners.changed(commit.table());
    } else if (outcome.equals(new CommitOutcome.Refused(Reason.LEASE_REVOKED))) {
      leases.heartbeat();
    }
    return outcome;
  }

  private Change apply(Handle handle, Commit commit, PartitionRows rows) {
    Lease lease = leases.current();
    boolean leased = leases.hold(handle, lease) && objectKeys(commit).allMatch(lease::madeKey);
    Optional<LockedTable> locked = lock(handle, commit.table());
    if (!leased
        || locked.isEmpty()
        || !commitIds.insert(handle, commit.id(), lease, locked.get().version())) {
      // An earlier attempt counts whatever has happened since: a refusal would let its files go.
      Optional<Long> applied = commitIds.find(handle, commit.id());
      throw applied.isPresent()
          ? new Settled(new CommitOutcome.Applied(applied.get()))
          : refusal(locked.isEmpty() ? Reason.TABLE_DROPPED : Reason.LEASE_REVOKED);
    }
    return commit instanceof Commit.Append append
        ? append(handle, append, locked.get(), rows)
        : rewrite(handle, (Commit.Rewrite) commit, locked.get(), rows);
  }

  private static Optional<LockedTable> lock(Handle handle, Table table) {
    return handle
        .select(
            """
            UPDATE tables SET version = version + 1 WHERE id = ? AND dropped_at IS NULL
            RETURNING version, next_position, field_totals""",
            table.id())
        .map(
            (row, context) ->
                new LockedTable(
                    row.getLong(1), row.getLong(2), FieldTotals.decode(row.getBytes(3))))
        .findOne();
  }

  private Change append(
      Handle handle, Commit.Append commit, LockedTable table, PartitionRows rows) {
    if (!SqlLedger.record(handle, commit.table(), commit.progress(), clock)) {
      throw refusal(Reason.STALE_PROGRESS);
    }
    List<Integer> newFields = new ArrayList<>();
    commit.added().forEach(partition -> newFields.addAll(table.totals().add(partition.zones())));
    if (!FieldIds.publish(handle, commit, newFields, table.version())) {
      throw refusal(Reason.LEASE_REVOKED);
    }
    long nextPosition = rows.insert(handle, table.version(), table.nextPosition());
    LoadRows.insert(handle, commit.table(), commit.loads());
    RejectBatches.insert(handle, commit.table(), commit.loads());
    commit.loads().forEach(finished -> running.delete(handle, finished.load().origin().loadId()));
    handle.execute(
        "UPDATE tables SET live_partitions = live_partitions + ?, next_position = ?, field_totals = ? WHERE id = ?",
        commit.added().size(),
        nextPosition,
        table.totals().encode(),
        commit.table().id());
    return new Change(table.version(), 0);
  }

  private static Change rewrite(
      Handle handle, Commit.Rewrite commit, LockedTable table, PartitionRows rows) {
    long epoch = Counter.EPOCH.take(handle, 1);
    List<Long> positions = PartitionRows.retire(handle, commit, table.version(), epoch);
    if (positions.isEmpty() || positions.size() != commit.removedPartitionIds().size()) {
      throw refusal(Reason.INPUT_GONE);
    }
    rows.insert(handle, table.version(), Collections.min(positions));
    handle.execute(
        "UPDATE tables SET live_partitions = live_partitions + ? WHERE id = ?",
        commit.added().size() - positions.size(),
        commit.table().id());
    return new Change(table.version(), epoch);
  }

  private static Stream<String> objectKeys(Commit commit) {
    return Stream.concat(
        commit.added().stream().flatMap(partition -> PartitionRows.objectKey(partition).stream()),
        loadsOf(commit).stream().flatMap(finished -> finished.rejects().objectKeys().stream()));
  }

  private static List<Commit.FinishedLoad> loadsOf(Commit commit) {
    return commit instanceof Commit.Append append ? append.loads() : List.of();
  }

  private static Settled refusal(Reason reason) {
    return new Settled(new CommitOutcome.Refused(reason));
  }
}
