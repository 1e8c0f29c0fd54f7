package io.firn.iceberg;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Catalog;
import io.firn.catalog.HybridRows;
import io.firn.catalog.HybridTables;
import io.firn.catalog.Publications;
import io.firn.catalog.Publications.Published;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.maintenance.PartitionCopier;
import io.firn.reader.StoredRecords;
import io.firn.storage.TableStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes a table when an engine asks for it, and from then on in the background for as long as
 * engines keep asking. Any node may do so: of two at once, the catalog takes the first.
 */
public final class Publisher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
  private static final int LAGS_PER_REFRESH = 6;
  private static final long LEAST_REFRESH_MILLIS = 1000;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int ATTEMPTS = 10;

  private final Settings.Iceberg settings;
  private final Catalog catalog;
  private final TableStore store;
  private final HybridTables hybrids;
  private final Clock clock;
  private final SnapshotWriter writer;
  private final LoadingCache<Long, Lock> locks =
      Caffeine.newBuilder().weakValues().build(id -> new ReentrantLock());
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("firn-publish"));

  public Publisher(
      Settings settings,
      Catalog catalog,
      TableStore store,
      StoredRecords records,
      HybridTables hybrids,
      Clock clock) {
    this.settings = settings.iceberg();
    this.catalog = catalog;
    this.store = store;
    this.hybrids = hybrids;
    this.clock = clock;
    this.writer =
        new SnapshotWriter(
            catalog.publications(),
            store,
            new PartitionCopier(settings, store, records, thread::isShutdown),
            new PositionDeletes(records.files(), settings.scratch(), this::checkRunning),
            this::checkRunning);
  }

  /**
   * Keeps up with those of the published tables that this node maintains, so that loads are quick.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // It logs its failures.
  public void refreshInBackground(Predicate<Table> maintained) {
    long millis = Math.max(LEAST_REFRESH_MILLIS, LAGS_PER_REFRESH * settings.maxLag().toMillis());
    thread.scheduleWithFixedDelay(() -> refresh(maintained), millis, millis, TimeUnit.MILLISECONDS);
  }

  private void refresh(Predicate<Table> maintained) {
    try {
      Set<Long> ids = store.encrypts() ? Set.of() : catalog.publications().tableIds();
      for (Table table : ids.isEmpty() ? List.<Table>of() : catalog.tables().list()) {
        if (ids.contains(table.id()) && maintained.test(table)) {
          refresh(table);
        }
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot list the tables that are published to Iceberg; will try again", e);
    }
  }

  private void refresh(Table table) {
    Lock lock = locks.get(table.id());
    if (lock.tryLock()) {
      try {
        if (latest(table).filter(latest -> !isCurrent(latest, table)).isPresent()) {
          publish(table, Optional.empty());
        }
      } catch (RuntimeException e) {
        if (!thread.isShutdown()) {
          LOG.warn("Cannot publish table {} to Iceberg: {}", table.name(), e.toString());
        }
      } finally {
        lock.unlock();
      }
    }
  }

  /** A snapshot that is recent enough, and that will stay readable for its lifetime. */
  Published serve(Table table) {
    if (store.encrypts()) {
      throw encrypted(table);
    }
    Instant askedAt = clock.instant();
    return serveExisting(table, askedAt).orElseGet(() -> serveNew(table, askedAt));
  }

  private Optional<Published> serveExisting(Table table, Instant askedAt) {
    return latest(table)
        .filter(
            latest ->
                Duration.between(latest.takenAt(), askedAt).abs().compareTo(settings.maxLag()) < 0
                    || isCurrent(latest, table))
        .filter(latest -> catalog.publications().serve(table, latest, settings.snapshotLifetime()));
  }

  private Published serveNew(Table table, Instant askedAt) {
    Lock lock = locks.get(table.id());
    if (!Uninterruptibles.tryLockUninterruptibly(lock, PATIENCE)) {
      throw busy(table);
    }
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Optional<Published> served =
            serveExisting(table, askedAt)
                .or(() -> publish(table, Optional.of(settings.snapshotLifetime())));
        if (served.isPresent()) {
          return served.get();
        }
      }
      throw busy(table);
    } finally {
      lock.unlock();
    }
  }

  private Optional<Published> latest(Table table) {
    return catalog.publications().newest(table, 1).stream().findFirst();
  }

  private boolean isCurrent(Published published, Table table) {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      return published.tableVersion() == snapshot.version()
          && published.stamp().equals(stamp(table));
    }
  }

  private Optional<Published> publish(Table table, Optional<Duration> servedFor) {
    checkRunning();
    // These come first, so that they are never newer than the rows.
    Instant takenAt = clock.instant();
    Publications.Basis basis = catalog.publications().basis(table);
    String stamp = stamp(table);
    try (Snapshot snapshot =
        table.isHybrid() ? hybrids.snapshot(table) : catalog.tables().snapshot(table)) {
      if (store.encrypts()
          || snapshot.partitions(Set.of(), zones -> true).stream()
              .flatMap(partition -> partition.objectKey().stream())
              .anyMatch(TableStore::isEncrypted)) {
        throw encrypted(table);
      }
      return writer.publish(snapshot, basis, stamp, takenAt, servedFor);
    }
  }

  /**
   * Covers what changes without a new version: the store's place, and a hybrid table's row store.
   */
  private String stamp(Table table) {
    Hasher hasher =
        Hashing.murmur3_128().newHasher().putUnencodedChars(SnapshotWriter.location(store, table));
    if (table.isHybrid()) {
      HybridRows.Contents contents = catalog.tables().hybridRows().read(table);
      contents.snapshot().close();
      hasher.putLong(contents.snapshot().version());
      for (HybridRows.Pending row : contents.pending()) {
        hasher
            .putLong(row.id().loadId())
            .putLong(row.id().number())
            .putBoolean(row.row().isPresent());
      }
    }
    return hasher.hash().toString();
  }

  private static FirnException encrypted(Table table) {
    return new FirnException(
        ErrorCode.NOT_SUPPORTED,
        "Table "
            + table.name()
            + " is encrypted at rest, so no other engine can read its files; see docs/encryption.md");
  }

  private static FirnException busy(Table table) {
    return new FirnException(
        ErrorCode.OVERLOADED,
        "Table " + table.name() + " is still being published; try again shortly");
  }

  private void checkRunning() {
    if (thread.isShutdown()) {
      throw new FirnException(ErrorCode.SHUTTING_DOWN, "The server is shutting down");
    }
  }

  /** Abandons what is being published. */
  @Override
  public void close() {
    thread.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(thread);
  }
}
