package io.firn.ingest;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.firn.catalog.Commit;
import io.firn.catalog.CommitOutcome;
import io.firn.catalog.NewPartition;
import io.firn.catalog.Progress;
import io.firn.catalog.Table;
import io.firn.catalog.Writes;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FieldKey;
import io.firn.core.FirnException;
import io.firn.core.OnError;
import io.firn.core.Pin;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.writer.Packing;
import io.firn.writer.PartitionWriter;
import io.firn.writer.RowGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows and loads of one table on their way to one commit. Closing it first undoes them. */
final class Transaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);
  private static final RetryPolicy<CommitOutcome> UNTIL_KNOWN =
      RetryPolicy.<CommitOutcome>builder()
          .handleResultIf(outcome -> outcome instanceof CommitOutcome.Unknown)
          .abortOn(RuntimeException.class)
          .withBackoff(Duration.ofMillis(20), Duration.ofSeconds(2))
          .withMaxAttempts(10)
          .build();

  /**
   * A batch of so many loads will soon be merged, so it may be as many times larger and stay raw.
   */
  private static final int BUSY_LOADS = 8;

  /** After these, the registry's field ids or its view of the caps cannot be trusted. */
  private static final Set<CommitOutcome.Reason> OUTDATED_PATHS =
      Set.of(
          CommitOutcome.Reason.LEASE_REVOKED,
          CommitOutcome.Reason.FIELD_ERASED,
          CommitOutcome.Reason.PATHS_CHANGED);

  /** What a commit takes away from its table; see {@link Commit.Change}. */
  record Removal(
      boolean truncates,
      List<Commit.Replacement> replacements,
      Optional<Commit.NewColumns> columns) {
    static final Removal NONE = of(List.of());

    static Removal of(List<Commit.Replacement> replacements) {
      return new Removal(false, replacements, Optional.empty());
    }
  }

  private final Services services;
  private final Table table;
  private final Registries.Shared paths;
  private final PartitionWriter writer;
  private final Map<Integer, Long> firstLoadByField;
  private final Map<Integer, FieldKey> fieldKeys;
  private final Map<Map<String, String>, Recipe> recipes = new HashMap<>();
  private final List<Tally> tallies = new ArrayList<>();
  private final List<Long> begunLoadIds = new ArrayList<>();
  private Set<Long> submittedLoadIds = Set.of();
  private volatile boolean uncommittedPaths;
  private boolean mayBeCommitted;
  private boolean stale;
  private boolean outdated;
  private int endedPartitions;
  private Optional<LoadedKeys> keys;

  Transaction(Services services, Table table) {
    this(services, table, services.registries().acquire(table));
  }

  Transaction(Services services, Table table, Registries.Use use) {
    this.services = services;
    this.table = table;
    paths = use.paths();
    firstLoadByField = new ConcurrentHashMap<>(paths.registry.size());
    fieldKeys = new ConcurrentHashMap<>(paths.registry.size());
    Settings.Ingest settings = services.settings().ingest();
    long inlineBytes = use.mayInline() ? settings.inlineBytes() : 0;
    writer =
        new PartitionWriter(
            services.store(),
            () -> services.catalog().writes().newPartitionKey(table),
            new PartitionWriter.Sizes(settings.partitionBytes(), inlineBytes),
            services.pool());
    keys =
        Optional.of(table)
            .filter(Table::isHybrid)
            .map(own -> new LoadedKeys(own, services.settings()));
  }

  Table table() {
    return table;
  }

  /** The table's recipe under these options, which the loads of a group mostly share. */
  Recipe recipe(Map<String, String> overrides) {
    return recipes.computeIfAbsent(overrides, options -> Recipe.forTable(services, table, options));
  }

  /** For an edit of a hybrid table, which says itself what becomes of the keys. */
  void ignoreKeys() {
    keys = Optional.empty();
  }

  Tally newTally(OnError onError) {
    Tally tally = new Tally(onError, services.catalog().writes().newRejectCollector(table));
    tallies.add(tally);
    return tally;
  }

  /** Shows a load as in progress. */
  void begin(RowOrigin origin) {
    begunLoadIds.add(origin.loadId());
    services.catalog().writes().beginLoad(table, origin);
  }

  BatchBuilder newBatch(long expectedBytes) {
    return new BatchBuilder(paths.registry, services.pool(), expectedBytes);
  }

  /** Settles a batch's paths. For any thread; the order of calls is the order of the schema. */
  Batch finish(BatchBuilder builder) {
    uncommittedPaths = true;
    Batch batch = builder.finish();
    keys.ifPresent(loaded -> loaded.add(batch, builder.deletions()));
    for (Batch.TypedColumn column : batch.typed()) {
      fieldKeys.putIfAbsent(column.fieldId(), column.key());
      firstLoadByField.putIfAbsent(
          column.fieldId(), batch.originOf(column.values().rows().start(0)).loadId());
    }
    return batch;
  }

  /**
   * Encodes a batch, on any thread.
   *
   * @param whole whether the commit has no other batch
   */
  RowGroup encode(Batch batch, boolean whole) {
    return encode(batch, whole, Packing.QUICK, task -> {});
  }

  RowGroup encode(Batch batch, boolean whole, Packing packing, Executor helpers) {
    long rawOnlyBytes =
        services.settings().ingest().rawOnlyBytes()
            * (batch.origins().size() < BUSY_LOADS ? 1 : BUSY_LOADS);
    boolean typed = !whole || batch.rawBytes() >= rawOnlyBytes;
    return RowGroup.encode(
        batch, typed, packing.forLookups(table.isHybrid()), services.pool(), helpers);
  }

  void append(RowGroup rowGroup) {
    try (rowGroup) {
      write(rowGroup);
    }
  }

  /** As {@link #append(RowGroup)}, but the caller closes it. */
  void write(RowGroup rowGroup) {
    writer.append(rowGroup);
  }

  void append(BatchBuilder builder, boolean whole) {
    if (builder.rows() > 0) {
      append(encode(finish(builder), whole));
    }
  }

  /** Makes the rows durable ahead of the commit. */
  void store() {
    writer.finish();
  }

  /** The same, and gives the partitions that are new since the last call. */
  List<NewPartition> endPartitions() {
    List<NewPartition> all = writer.finish();
    List<NewPartition> ended = all.subList(endedPartitions, all.size());
    endedPartitions = all.size();
    return ended;
  }

  /** Commits the loads, with the rows unless {@code withRows} is false. */
  void commit(List<Conclusion> conclusions, boolean withRows) {
    boolean hadPaths = uncommittedPaths;
    if (!withRows) {
      writer.discard();
      firstLoadByField.clear();
      ignoreKeys();
    }
    commit(Removal.NONE, loadsOf(conclusions), progressOf(conclusions));
    uncommittedPaths |= hadPaths && !withRows;
  }

  static List<Commit.FinishedLoad> loadsOf(List<Conclusion> conclusions) {
    return conclusions.stream().flatMap(each -> each.load().stream()).toList();
  }

  static List<Progress> progressOf(List<Conclusion> conclusions) {
    return conclusions.stream().flatMap(each -> each.progress().stream()).toList();
  }

  /** Commits what was written: in the place of other partitions where so given, else at the end. */
  void commit(Removal removal, List<Commit.FinishedLoad> loads, List<Progress> progress) {
    Set<NewPartition> placed = Sets.newIdentityHashSet();
    removal.replacements().forEach(each -> placed.addAll(each.added()));
    List<NewPartition> appended =
        writer.finish().stream().filter(partition -> !placed.contains(partition)).toList();
    boolean removes = !removal.equals(Removal.NONE);
    if (!removes && appended.isEmpty() && loads.isEmpty() && progress.isEmpty()) {
      return;
    }
    UUID id = UUID.randomUUID();
    List<Progress> all = new ArrayList<>(progress);
    keys.flatMap(LoadedKeys::progress).ifPresent(all::add);
    if (services.catalog().nodes().mayBeSeveral()) {
      all.add(paths.known);
    }
    Map<Integer, Long> firstLoads = Map.copyOf(firstLoadByField);
    commit(
        removes
            ? new Commit.Change(
                id,
                table,
                removal.truncates(),
                removal.replacements(),
                appended,
                firstLoads,
                loads,
                all,
                removal.columns())
            : new Commit.Append(id, table, appended, firstLoads, loads, all),
        progress);
    // Paths that have lost their last values should leave room for others.
    uncommittedPaths = removes;
  }

  private void commit(Commit commit, List<Progress> progress) {
    mayBeCommitted = true;
    stale = false;
    submittedLoadIds =
        commit.loads().stream()
            .map(each -> each.load().origin().loadId())
            .collect(Collectors.toSet());
    CommitOutcome outcome = submit(commit);
    if (outcome instanceof CommitOutcome.Refused refused) {
      mayBeCommitted = false;
      submittedLoadIds = Set.of();
      stale = refused.reason() == CommitOutcome.Reason.STALE_PROGRESS;
      outdated = OUTDATED_PATHS.contains(refused.reason());
      if (outdated) {
        services.registries().retire(table, paths);
      }
      throw stale
              && progress.size() == 1
              && progress.get(0) instanceof Progress.ChannelAdvanced append
          ? Planner.notItsTurn(append.channel())
          : refusal(refused.reason());
    }
    if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw new FirnException(
          ErrorCode.CATALOG_UNAVAILABLE,
          "The catalog did not confirm the commit, so the rows may or may not be loaded; a file, or a request with an Idempotency-Key, is safe to send again",
          unknown.cause());
    }
  }

  private CommitOutcome submit(Commit commit) {
    Writes writes = services.catalog().writes();
    CommitOutcome outcome = Failsafe.with(UNTIL_KNOWN).get(() -> writes.commit(commit));
    if (!outcome.equals(new CommitOutcome.Refused(CommitOutcome.Reason.FIELD_ERASED))) {
      return outcome;
    }
    writes.fieldIds(
        table, List.copyOf(Maps.filterKeys(fieldKeys, id -> id < Pin.FIRST_FIELD_ID).values()));
    return Failsafe.with(UNTIL_KNOWN).get(() -> writes.commit(commit));
  }

  /** Whether the commit was refused because another writer got ahead of one of its loads. */
  boolean wasStale() {
    return stale;
  }

  /** Whether the commit was refused for what this node knew, so that another try may do. */
  boolean wasOutdated() {
    return outdated;
  }

  private FirnException refusal(CommitOutcome.Reason reason) {
    return switch (reason) {
      case TABLE_DROPPED -> tableDropped(table.name());
      case COLUMNS_CHANGED ->
          new FirnException(
              ErrorCode.CONCURRENT_CHANGE,
              "A column of table "
                  + table.name()
                  + " was dropped or renamed during the load; nothing was loaded");
      case LEASE_REVOKED, FIELD_ERASED ->
          new FirnException(
              ErrorCode.CATALOG_UNAVAILABLE,
              "This server's lease on the catalog ran out during the load; nothing was loaded, so try again");
      case PATHS_CHANGED ->
          new FirnException(
              ErrorCode.CONCURRENT_CHANGE,
              "Another node gave other keys of table "
                  + table.name()
                  + " its last columns; nothing was loaded, so try again");
      case STALE_PROGRESS, INPUT_GONE, CHANGE_RUNNING ->
          new FirnException(
              ErrorCode.CONCURRENT_CHANGE,
              "Another writer recorded the same file, key, offsets or rejects first; nothing was loaded");
    };
  }

  static FirnException tableDropped(TableName name) {
    return new FirnException(
        ErrorCode.UNKNOWN_TABLE, "Table " + name + " was dropped; nothing was loaded");
  }

  @Override
  public void close() {
    services.registries().release(table, paths, uncommittedPaths);
    try (writer) {
      if (!mayBeCommitted) {
        writer.discard();
      }
      tallies.forEach(tally -> tally.discardUnless(submittedLoadIds));
      begunLoadIds.stream()
          .filter(id -> !submittedLoadIds.contains(id))
          .forEach(services.catalog().writes()::abandonLoad);
    } catch (FirnException e) {
      LOG.warn(
          "Left the remains of a load into table {} for collection: {}",
          table.name(),
          e.getMessage());
    }
  }
}
