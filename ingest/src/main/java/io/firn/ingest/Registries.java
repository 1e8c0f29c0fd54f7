package io.firn.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.firn.catalog.Catalog;
import io.firn.catalog.Progress;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.Pin;
import io.firn.core.TableSchema;
import io.firn.typeinfer.PathRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives all running loads of a table the same {@link PathRegistry}. One that has paths from a load
 * that did not commit, or lacks some that another node has committed, is read anew from the catalog
 * as soon as it is out of use.
 */
final class Registries {
  private static final int IDLE_TABLES = 128;

  /** A registry, and the fields that it has been told of. */
  static final class Shared {
    final PathRegistry registry;
    final Progress.PathsKnown known =
        new Progress.PathsKnown(
            ThreadLocalRandom.current().nextLong() | 1, new ConcurrentHashMap<>());
    private List<Pin> pins = List.of();

    /** At least how many more partitions the catalog may hold for the table. */
    private long inlineRoom;

    private int users;
    private boolean tainted;

    private Shared(TableSchema schema, Settings.Inference caps, PathRegistry.FieldIds ids) {
      schema.fields().forEach(field -> known.fields().put(field.id(), field.path()));
      registry =
          new PathRegistry(
              schema,
              caps,
              keys -> {
                List<Integer> assigned = ids.assign(keys);
                for (int at = 0; at < keys.size(); at++) {
                  known.fields().put(assigned.get(at), keys.get(at).path());
                }
                return assigned;
              });
    }

    private boolean knows(TableSchema schema) {
      return schema.fields().stream().allMatch(field -> known.fields().containsKey(field.id()));
    }
  }

  /** One transaction's use of a registry. */
  record Use(Shared paths, boolean mayInline) {}

  private final Catalog catalog;
  private final int maxInlinePartitions;
  private final Settings.Inference caps;
  private final Map<Long, Shared> inUse = new HashMap<>();
  private final Cache<Long, Shared> idle =
      Caffeine.newBuilder().maximumSize(IDLE_TABLES).executor(Runnable::run).build();

  Registries(Catalog catalog, Settings settings) {
    this.catalog = catalog;
    this.caps = settings.inference();
    this.maxInlinePartitions = settings.ingest().maxInlinePartitions();
  }

  Use acquire(Table table) {
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      return acquire(snapshot);
    }
  }

  /**
   * For a table that was read just now. That saves most commits of a stream their snapshot, unless
   * other nodes add paths and partitions too.
   */
  Use acquireCurrent(Table table) {
    synchronized (this) {
      Shared shared = inUse.getOrDefault(table.id(), idle.getIfPresent(table.id()));
      if (shared != null
          && shared.inlineRoom > 0
          && shared.pins.equals(table.pins())
          && catalog.nodes().others().isEmpty()) {
        idle.invalidate(table.id());
        return use(table, shared);
      }
    }
    return acquire(table);
  }

  private synchronized Use acquire(Snapshot recent) {
    Table table = recent.table();
    Shared shared = inUse.get(table.id());
    if (shared == null) {
      shared = idle.asMap().remove(table.id());
      if (shared != null && !catalog.nodes().others().isEmpty() && !shared.knows(recent.schema())) {
        shared = null;
      }
    }
    if (shared == null) {
      try (Snapshot snapshot = catalog.tables().snapshot(table)) {
        shared =
            new Shared(snapshot.schema(), caps, keys -> catalog.writes().fieldIds(table, keys));
      }
    }
    shared.registry.usePins(table.pins(), recent.version());
    shared.pins = table.pins();
    shared.inlineRoom = maxInlinePartitions - recent.totals().inlinePartitions();
    return use(table, shared);
  }

  private Use use(Table table, Shared shared) {
    inUse.put(table.id(), shared);
    shared.users++;
    return new Use(shared, shared.inlineRoom-- > 0);
  }

  /**
   * Gives later loads a new registry at once, since on a busy table this one may never be out of
   * use. Only where the catalog keeps two registries from disagreeing.
   */
  synchronized void retire(Table table, Shared shared) {
    shared.tainted = true;
    if (catalog.nodes().mayBeSeveral()) {
      inUse.remove(table.id(), shared);
    }
  }

  /** Ends a use. {@code tainted} says that it may have admitted paths which were not committed. */
  synchronized void release(Table table, Shared shared, boolean tainted) {
    shared.tainted |= tainted;
    if (--shared.users == 0 && inUse.remove(table.id(), shared) && !shared.tainted) {
      idle.put(table.id(), shared);
    }
  }
}
