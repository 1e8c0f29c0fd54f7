package io.firn.catalog;

import io.firn.config.Settings;
import io.firn.storage.ObjectStore;
import java.time.Clock;
import java.util.Optional;

/** Opens catalogs. */
public final class Catalogs {
  private Catalogs() {}

  /**
   * Opens the catalog in the data folder, creating or upgrading it as needed, and locks the folder
   * until it is closed. Fails with CATALOG_UNAVAILABLE if another server has the folder, and with
   * NEWER_FORMAT if a later release wrote it.
   */
  public static Catalog open(Settings settings, ObjectStore store, Clock clock) {
    FolderLock lock = FolderLock.acquire(settings.data());
    try {
      return SqlCatalog.open(
          Database.sqlite(settings.catalogFile()), store, clock, Optional.of(lock));
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }
}
