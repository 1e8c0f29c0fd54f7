package io.firn.ingest;

import com.google.common.collect.Maps;
import io.firn.catalog.Catalog;
import io.firn.catalog.Ledger;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.RowOrigin;
import io.firn.core.RowShaper;
import io.firn.reader.StoredRecords;
import io.firn.storage.ObjectStore;
import io.firn.typeinfer.column.BufferPool;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What every load uses. */
record Services(
    Settings settings,
    Catalog catalog,
    ObjectStore store,
    StoredRecords storedRecords,
    Clock clock,
    BufferPool pool,
    SegmentMemory memory,
    Registries registries,
    Function<Table, Optional<RowShaper>> shapers,
    AtomicBoolean stopping) {

  RowOrigin origin(long loadId, @Nullable String fileName) {
    return new RowOrigin(
        loadId, ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()), fileName);
  }

  /** Of the files that a user has {@code asked} for, what a TRUNCATE removed is forgotten first. */
  Map<String, Ledger.FileEntry> ledgerEntries(
      Table table, List<String> urls, Predicate<String> asked) {
    Map<String, Ledger.FileEntry> entries = catalog.ledger().files(table, urls);
    List<String> again =
        Maps.filterValues(entries, Ledger.FileEntry::truncated).keySet().stream()
            .filter(asked)
            .toList();
    if (again.isEmpty()) {
      return entries;
    }
    catalog.ledger().forgetTruncated(table, again);
    return catalog.ledger().files(table, urls);
  }

  void checkRunning() {
    if (stopping.get()) {
      throw shuttingDown();
    }
  }

  static FirnException shuttingDown() {
    return new FirnException(ErrorCode.SHUTTING_DOWN, "The server is stopping; nothing was loaded");
  }
}
