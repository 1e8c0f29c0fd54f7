package io.firn.ingest;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.firn.catalog.Commit;
import io.firn.catalog.CommitOutcome;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.PathRegistry;
import io.firn.writer.PartitionWriter;
import io.firn.writer.RowGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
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

  private final Services services;
  private final Table table;
  private final PathRegistry registry;
  private final PartitionWriter writer;
  private final Map<Integer, Long> firstLoadByField = new ConcurrentHashMap<>();
  private final List<Conclusion> conclusions = new ArrayList<>();
  private volatile boolean uncommittedPaths;
  private boolean mayBeCommitted;

  Transaction(Services services, Table table) {
    this.services = services;
    this.table = table;
    Settings.Ingest settings = services.settings().ingest();
    long inlinePartitions;
    try (Snapshot snapshot = services.catalog().tables().snapshot(table)) {
      inlinePartitions = snapshot.totals().inlinePartitions();
    }
    long inlineBytes =
        inlinePartitions < settings.maxInlinePartitions() ? settings.inlineBytes() : 0;
    writer =
        new PartitionWriter(
            services.store(),
            () -> services.catalog().writes().newPartitionKey(table),
            new PartitionWriter.Sizes(settings.partitionBytes(), inlineBytes),
            services.allocator());
    registry = services.registries().acquire(table);
  }

  BatchBuilder newBatch(long expectedBytes) {
    return new BatchBuilder(registry, services.allocator(), expectedBytes);
  }

  /** Settles a batch's paths. For any thread; the order of calls is the order of the schema. */
  Batch finish(BatchBuilder builder) {
    uncommittedPaths = true;
    Batch batch = builder.finish();
    for (Batch.TypedColumn column : batch.typed()) {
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
    boolean typed = !whole || batch.rawBytes() >= services.settings().ingest().rawOnlyBytes();
    return RowGroup.encode(batch, typed, services.allocator());
  }

  void append(RowGroup rowGroup) {
    try (rowGroup) {
      writer.append(rowGroup);
    }
  }

  void add(Conclusion conclusion) {
    conclusions.add(conclusion);
  }

  /** Commits the loads, with the rows unless {@code withRows} is false. */
  void commit(boolean withRows) {
    if (!withRows) {
      writer.discard();
    }
    Commit.Append commit =
        new Commit.Append(
            UUID.randomUUID(),
            table,
            writer.finish(),
            withRows ? Map.copyOf(firstLoadByField) : Map.of(),
            conclusions.stream().flatMap(each -> each.load().stream()).toList(),
            conclusions.stream().flatMap(each -> each.progress().stream()).toList());
    if (commit.loads().isEmpty() && commit.progress().isEmpty()) {
      return;
    }
    mayBeCommitted = true;
    CommitOutcome outcome =
        Failsafe.with(UNTIL_KNOWN).get(() -> services.catalog().writes().commit(commit));
    if (outcome instanceof CommitOutcome.Refused refused) {
      mayBeCommitted = false;
      throw refusal(refused.reason());
    }
    if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw new FirnException(
          ErrorCode.CATALOG_UNAVAILABLE,
          "The catalog did not confirm the commit, so the rows may or may not be loaded; a file, or a request with an Idempotency-Key, is safe to send again",
          unknown.cause());
    }
    uncommittedPaths = uncommittedPaths && !withRows;
  }

  /** Whether what was written for this commit must be left in place. */
  boolean mayBeCommitted() {
    return mayBeCommitted;
  }

  private FirnException refusal(CommitOutcome.Reason reason) {
    String cause =
        switch (reason) {
          case TABLE_DROPPED -> "Table " + table.name() + " was dropped during the load";
          case LEASE_REVOKED -> "This server's lease on the catalog ran out during the load";
          case STALE_PROGRESS, INPUT_GONE -> "Another writer recorded the same file or key first";
        };
    return new FirnException(ErrorCode.CONCURRENT_CHANGE, cause + "; nothing was loaded");
  }

  @Override
  public void close() {
    services.registries().release(table, uncommittedPaths);
    try (writer) {
      if (!mayBeCommitted) {
        writer.discard();
      }
    } catch (FirnException e) {
      LOG.warn("Left unused files of table {} for collection: {}", table.name(), e.getMessage());
    }
  }
}
