package io.firn.ingest;

import io.firn.catalog.Catalog;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.reader.StoredRecords;
import io.firn.storage.ObjectStore;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;

/** What every load uses. */
record Services(
    Settings settings,
    Catalog catalog,
    ObjectStore store,
    StoredRecords storedRecords,
    Clock clock,
    BufferAllocator allocator,
    SegmentMemory memory,
    Registries registries,
    AtomicBoolean stopping) {

  void checkRunning() {
    if (stopping.get()) {
      throw shuttingDown();
    }
  }

  static FirnException shuttingDown() {
    return new FirnException(ErrorCode.SHUTTING_DOWN, "The server is stopping; nothing was loaded");
  }
}
