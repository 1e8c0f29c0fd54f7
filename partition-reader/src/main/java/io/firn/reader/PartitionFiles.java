package io.firn.reader;

import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.config.Settings;
import io.firn.storage.LocalObjectStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Gives any partition a local file, whether it is in the object store or inside the catalog. */
public final class PartitionFiles {
  private static final long CACHED_BYTES = 256 << 20;

  /** Files that stay in place until this is closed, provided that the snapshot is still open. */
  public interface Pinned extends AutoCloseable {
    /** Absolute, and in the order in which the partitions were given. */
    List<Path> paths();

    @Override
    void close();
  }

  private final LocalObjectStore store;
  private final InlineCache cache;

  /** Empties the cache of inline partitions, so the data folder must already be locked. */
  public PartitionFiles(Settings settings, LocalObjectStore store) {
    this(settings, store, CACHED_BYTES);
  }

  PartitionFiles(Settings settings, LocalObjectStore store, long cachedBytes) {
    this.store = store;
    this.cache = new InlineCache(settings.cache().resolve("inline"), cachedBytes);
  }

  public Pinned pin(Snapshot snapshot, List<Partition> partitions) {
    Pins pins = new Pins();
    try {
      partitions.forEach(partition -> pins.add(snapshot, partition));
    } catch (RuntimeException e) {
      pins.close();
      throw e;
    }
    return pins;
  }

  private final class Pins implements Pinned {
    private final List<Path> paths = new ArrayList<>();
    private final List<Long> inlineIds = new ArrayList<>();

    void add(Snapshot snapshot, Partition partition) {
      if (partition.objectKey().isPresent()) {
        paths.add(store.localPath(partition.objectKey().get()));
      } else {
        paths.add(cache.pin(partition.id(), () -> snapshot.inlineBytes(partition)));
        inlineIds.add(partition.id());
      }
    }

    @Override
    public List<Path> paths() {
      return Collections.unmodifiableList(paths);
    }

    @Override
    public synchronized void close() {
      inlineIds.forEach(cache::release);
      inlineIds.clear();
    }
  }
}
