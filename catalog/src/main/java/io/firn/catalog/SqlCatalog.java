package io.firn.catalog;

import io.firn.config.Settings;
import io.firn.storage.ObjectStore;
import java.time.Clock;

/** The catalog's parts, wired to one database. */
final class SqlCatalog implements Catalog {
  private final Database database;
  private final Host host;
  private final Leases leases;
  private final SqlNodes nodes;
  private final SqlTables tables;
  private final SqlTimeTravel timeTravel;
  private final Scrubber scrubber;
  private final ColumnTypes columnTypes;
  private final Alterations alterations;
  private final Writes writes;
  private final Ledger ledger;
  private final History history;
  private final Upkeep upkeep;
  private final Definitions definitions;
  private final FileQueue fileQueue;
  private final Offsets offsets;
  private final Channels channels;
  private final Encryption encryption;
  private final Clustering clustering;
  private final Access access;
  private final Publications publications;

  private SqlCatalog(Database database, ObjectStore store, Clock clock, Host host) {
    this.database = database;
    this.host = host;
    Readers readers = new Readers();
    Listeners listeners = new Listeners();
    TableStates states = new TableStates(database);
    RejectBatches rejects = new RejectBatches(database, store);
    this.leases = new Leases(database, readers, host.holder(), clock);
    OwedChanges owed = new OwedChanges(database);
    RunningLoads running = new RunningLoads(database, leases, owed);
    CommitIds commitIds = new CommitIds(database, clock);
    ZoneReader zones = new ZoneReader(database);
    Settings.History lifetimes = host.keeping().history();
    this.tables = new SqlTables(database, states, zones, readers, listeners, clock);
    this.timeTravel =
        new SqlTimeTravel(
            database, tables, zones, readers, listeners, lifetimes.retention(), clock);
    this.scrubber = new Scrubber(database, clock);
    scrubber.onErasure(timeTravel::forgetCuts);
    this.nodes =
        new SqlNodes(
            database, leases, host, new TableFeed(database, states, listeners), scrubber, clock);
    this.alterations = new SqlAlterations(database, tables, leases, listeners, clock);
    this.columnTypes = new SqlColumnTypes(database, listeners, clock);
    Committer committer =
        new Committer(database, leases, commitIds, running, readers, listeners, clock);
    this.writes = new SqlWrites(database, store, leases, running, committer);
    this.ledger = new SqlLedger(database, rejects, clock);
    this.history = new SqlHistory(database, rejects);
    this.definitions = new SqlDefinitions(database, host.cipher(), clock);
    this.fileQueue = new SqlFileQueue(database, leases, nodes, owed, clock);
    this.access = new SqlAccess(database, tables, definitions);
    this.encryption = new SqlEncryption(database, store, leases, readers);
    this.offsets = new SqlOffsets(database);
    this.channels = new SqlChannels(database, clock);
    this.clustering = new SqlClustering(database, listeners, clock);
    this.publications = new SqlPublications(database, leases, clock);
    SurplusLoads surplus = new SurplusLoads(database, lifetimes.maxBatches());
    writes.onCommit(surplus::committed);
    this.upkeep =
        new SqlUpkeep(
            new Expiry(database, lifetimes.retention(), clock),
            new LoadExpiry(database, lifetimes, clock),
            surplus,
            new DropRecords(database, host.keeping().inbox(), lifetimes.loadLifetime(), clock),
            scrubber,
            new PublishedData(database, clock),
            new RetiredData(database, store, leases, readers, states),
            new AbandonedData(database, store, leases, commitIds, owed, clock),
            new ZoneGrouper(database, tables, states));
  }

  /** Takes over the database, and closes it on failure. */
  static SqlCatalog open(Database database, ObjectStore store, Clock clock, Host host) {
    SqlCatalog catalog = null;
    try {
      Migrations.apply(database);
      KeyRecords.check(database, store.keyring());
      database.useKeyring(store.keyring());
      database.change(
          handle -> {
            ForeignFiles.notice(handle, database.home(), host.keeping(), clock);
            Leases.endFormer(handle, host, clock);
            SqlTimeTravel.beginHistories(handle, clock);
          });
      catalog = new SqlCatalog(database, store, clock, host);
      host.store().bind(database, store, catalog.leases.current());
      catalog.scrubber.scrubAtStart();
      return catalog;
    } catch (RuntimeException e) {
      if (catalog != null) {
        catalog.leases.close();
      }
      database.close();
      throw e;
    }
  }

  @Override
  public Tables tables() {
    return tables;
  }

  @Override
  public ColumnTypes columnTypes() {
    return columnTypes;
  }

  @Override
  public Alterations alterations() {
    return alterations;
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
  public TimeTravel timeTravel() {
    return timeTravel;
  }

  @Override
  public Publications publications() {
    return publications;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public FileQueue fileQueue() {
    return fileQueue;
  }

  @Override
  public Offsets offsets() {
    return offsets;
  }

  @Override
  public Encryption encryption() {
    return encryption;
  }

  @Override
  public Channels channels() {
    return channels;
  }

  @Override
  public Clustering clustering() {
    return clustering;
  }

  @Override
  public Nodes nodes() {
    return nodes;
  }

  @Override
  public Access access() {
    return access;
  }

  Database database() {
    return database;
  }

  Leases leases() {
    return leases;
  }

  @Override
  public void close() {
    nodes.close();
    leases.close();
    database.close();
    host.release().run();
  }
}
