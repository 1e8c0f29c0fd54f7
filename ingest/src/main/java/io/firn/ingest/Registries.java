package io.firn.ingest;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.firn.catalog.Catalog;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.typeinfer.PathRegistry;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives all running loads of a table the same {@link PathRegistry}. One that has paths from a load
 * that did not commit is read anew from the catalog as soon as it is out of use.
 */
final class Registries {
  private static final int IDLE_TABLES = 128;

  private static final class Shared {
    final PathRegistry registry;
    int users;
    boolean tainted;

    Shared(PathRegistry registry) {
      this.registry = registry;
    }
  }

  private final Catalog catalog;
  private final Settings.Inference caps;
  private final Map<Long, Shared> inUse = new HashMap<>();
  private final Cache<Long, Shared> idle =
      Caffeine.newBuilder().maximumSize(IDLE_TABLES).executor(Runnable::run).build();

  Registries(Catalog catalog, Settings.Inference caps) {
    this.catalog = catalog;
    this.caps = caps;
  }

  synchronized PathRegistry acquire(Table table) {
    Shared shared = inUse.get(table.id());
    if (shared == null) {
      shared = idle.asMap().remove(table.id());
    }
    if (shared == null) {
      try (Snapshot snapshot = catalog.tables().snapshot(table)) {
        shared =
            new Shared(
                new PathRegistry(
                    snapshot.schema(), caps, keys -> catalog.writes().fieldIds(table, keys)));
      }
    }
    inUse.put(table.id(), shared);
    shared.users++;
    return shared.registry;
  }

  /** Ends a use. {@code tainted} says that it may have admitted paths which were not committed. */
  synchronized void release(Table table, boolean tainted) {
    Shared shared = requireNonNull(inUse.get(table.id()));
    shared.tainted |= tainted;
    if (--shared.users == 0) {
      inUse.remove(table.id());
      if (!shared.tainted) {
        idle.put(table.id(), shared);
      }
    }
  }
}
