package io.firn.ingest;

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

  /** Looks all the inputs up in the ledger at once. */
  Function<Input, Ledger.FileEntry> ledgerEntries(Table table, List<? extends Input> inputs) {
    List<String> urls = inputs.stream().flatMap(input -> input.url().stream()).toList();
    Map<String, Ledger.FileEntry> entries =
        urls.isEmpty() ? Map.of() : catalog.ledger().files(table, urls);
    return input -> input.url().map(entries::get).orElse(Ledger.FileEntry.UNSEEN);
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
