package io.firn.catalog;

import io.firn.storage.ObjectStore;
import java.time.Clock;
import java.util.Optional;

/** The catalog's parts, wired to one database. */
final class SqlCatalog implements Catalog {
  private final Database database;
  private final Optional<FolderLock> lock;
  private final Leases leases;
  private final Tables tables;
  private final Writes writes;
  private final Ledger ledger;
  private final History history;
  private final Upkeep upkeep;

  private SqlCatalog(Database database, ObjectStore store, Clock clock, Optional<FolderLock> lock) {
    this.database = database;
    this.lock = lock;
    Readers readers = new Readers();
    Listeners listeners = new Listeners();
    TableStates states = new TableStates(database);
    RejectBatches rejects = new RejectBatches(database, store);
    this.leases = new Leases(database, readers, clock);
    RunningLoads running = new RunningLoads(database, leases);
    CommitIds commitIds = new CommitIds(database, clock);
    this.tables =
        new SqlTables(database, states, new ZoneReader(database), readers, listeners, clock);
    Committer committer =
        new Committer(database, leases, commitIds, running, readers, listeners, clock);
    this.writes = new SqlWrites(database, store, leases, running, committer);
    this.ledger = new SqlLedger(database, rejects, clock);
    this.history = new SqlHistory(database, rejects);
    this.upkeep =
        new SqlUpkeep(
            new RetiredData(database, store, leases, readers, states),
            new AbandonedData(database, store, leases, commitIds, clock),
            new ZoneGrouper(database, tables, states));
  }

  /**
   * Takes over the database, and closes it on failure.
   *
   * @param lock if present, proof that every other process that used the database is gone
   */
  static SqlCatalog open(
      Database database, ObjectStore store, Clock clock, Optional<FolderLock> lock) {
    try {
      Migrations.apply(database);
      if (lock.isPresent()) {
        database.change(handle -> Leases.endSilentSince(handle, Long.MAX_VALUE, 0, clock));
      }
      return new SqlCatalog(database, store, clock, lock);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  public Tables tables() {
    return tables;
  }

  @Override
  public Writes writes() {
    return writes;
  }

  @Override
  public Ledger ledger() {
    return ledger;
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }

  Leases leases() {
    return leases;
  }

  @Override
  public void close() {
    leases.close();
    database.close();
    lock.ifPresent(FolderLock::close);
  }

  private record SqlUpkeep(RetiredData retired, AbandonedData abandoned, ZoneGrouper grouper)
      implements Upkeep {
    @Override
    public boolean collectRetired() {
      return retired.collect();
    }

    @Override
    public void collectAbandoned() {
      abandoned.collect();
    }

    @Override
    public void groupZones(Table table) {
      grouper.group(table);
    }
  }
}
