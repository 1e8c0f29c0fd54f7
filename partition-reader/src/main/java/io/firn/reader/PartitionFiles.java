package io.firn.reader;

import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Upkeep;
import io.firn.config.Settings;
import io.firn.core.FixedColumn;
import io.firn.reader.pick.Selection;
import io.firn.storage.TableStore;
import io.firn.storage.TableStore.Need;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives any partition a local file, whether it is in the object store or inside the catalog. */
public final class PartitionFiles {
  private static final long CACHED_BYTES = 256 << 20;

  /** A wave takes one part in this many of the cache, so that several scans can run at once. */
  private static final int WAVE_SHARE = 4;

  /** Inline partitions are soon merged, and nothing then asks for their files again. */
  private static final Duration INLINE_LIFETIME = Duration.ofSeconds(30);

  /** Files that stay in place until this is closed, provided that the snapshot is still open. */
  public interface Pinned extends AutoCloseable {
    /** Absolute, and in the order in which the partitions were given. */
    List<Path> paths();

    @Override
    void close();
  }

  /** Some columns of some partitions. No other column of their files may be read. */
  public record Columns(List<Partition> partitions, Set<Integer> fieldIds) {}

  private final TableStore store;
  private final FileCache inline;
  private final ScanCopies copies;

  /**
   * Empties the caches of files made from partitions, so the data folder must already be locked.
   */
  public PartitionFiles(Settings settings, TableStore store) {
    this(settings, store, CACHED_BYTES);
  }

  PartitionFiles(Settings settings, TableStore store, long cachedBytes) {
    this.store = store;
    this.inline = new FileCache(settings.cache().resolve("inline"), cachedBytes, INLINE_LIFETIME);
    this.copies = new ScanCopies(settings);
  }

  /** Removes the copies of partitions that no table has any more, unless they are being read. */
  public void forgetEnded(Upkeep catalog) {
    inline.forgetAllBut(catalog::live);
    copies.forgetAllBut(catalog::live);
  }

  /** Whether stored partitions have to be fetched. */
  public boolean areRemote() {
    return store.cacheBytes().isPresent();
  }

  /**
   * The next wave of a scan: the files of the first partitions, at least one and all if they are
   * local. It may wait for room in the cache, so the caller must hold no other wave or fetch.
   *
   * @param check is called while this blocks, and throws to give up
   */
  public Pinned pin(Snapshot snapshot, Columns wanted, Runnable check) {
    List<Partition> wave = firstWave(wanted);
    TableStore.Pin fetched =
        store.pinAtLeastOne(needs(new Columns(wave, wanted.fieldIds())), check);
    Pins pins = new Pins(fetched::close);
    int stored = 0;
    int count = 0;
    while (count < wave.size()
        && (wave.get(count).objectKey().isEmpty() || stored++ < fetched.count())) {
      count++;
    }
    return pins.addAll(snapshot, wave.subList(0, count));
  }

  /**
   * Names the files of partitions that have the zones of these columns, and fetches nothing: stored
   * ones can be read only under {@link #fetchAll}. Some files may be copies that are quicker to
   * scan, and only those have the {@code mapped} column in its new form.
   */
  public Pinned locate(Snapshot snapshot, Columns wanted, Optional<Selection.Mapped> mapped) {
    Pins pins = new Pins(() -> {}).addAll(snapshot, wanted.partitions());
    pins.releases.addAll(
        copies.substitute(
            pins.paths,
            wanted.partitions(),
            new Selection(wanted.fieldIds(), mapped),
            snapshot.schema().fields().size()));
    return pins;
  }

  /** Makes all the columns readable at once; empty if the cache has no room for that just now. */
  public Optional<TableStore.Pin> fetchAll(List<Columns> wanted, Runnable check) {
    if (areRemote() && distinctBytes(wanted) > store.cacheBytes().getAsLong()) {
      return Optional.empty();
    }
    List<Need> needs = wanted.stream().flatMap(columns -> needs(columns).stream()).toList();
    TableStore.Pin fetched = store.pinWhatFits(needs, check);
    if (fetched.count() == needs.size()) {
      return Optional.of(fetched);
    }
    fetched.close();
    return Optional.empty();
  }

  private List<Partition> firstWave(Columns wanted) {
    long room = store.cacheBytes().orElse(Long.MAX_VALUE) / WAVE_SHARE;
    int count = 0;
    for (Partition partition : wanted.partitions()) {
      room -= bytes(partition, wanted.fieldIds());
      if (room < 0 && count > 0) {
        break;
      }
      count++;
    }
    return wanted.partitions().subList(0, count);
  }

  /** A lower bound, as scans of one table may share columns. */
  private static long distinctBytes(List<Columns> wanted) {
    Map<Long, Long> byPartition = new HashMap<>();
    for (Columns columns : wanted) {
      columns
          .partitions()
          .forEach(
              partition ->
                  byPartition.merge(
                      partition.id(), bytes(partition, columns.fieldIds()), Math::max));
    }
    return byPartition.values().stream().mapToLong(Long::longValue).sum();
  }

  /** About what the columns take in the cache: the whole file if its zones were not asked for. */
  static long bytes(Partition partition, Set<Integer> fieldIds) {
    if (partition.objectKey().isEmpty()) {
      return 0;
    }
    if (partition.zones().column(FixedColumn.RAW.fieldId()) == null) {
      return partition.storedBytes();
    }
    return fieldIds.stream()
        .map(partition.zones()::column)
        .mapToLong(zone -> zone == null ? 0 : zone.storedBytes())
        .sum();
  }

  private static List<Need> needs(Columns wanted) {
    return wanted.partitions().stream()
        .flatMap(
            partition ->
                partition
                    .objectKey()
                    .map(key -> new Need(key, partition.storedBytes(), wanted.fieldIds()))
                    .stream())
        .toList();
  }

  private final class Pins implements Pinned {
    private final List<Path> paths = new ArrayList<>();
    private final List<Runnable> releases = new ArrayList<>();

    Pins(Runnable releaseStored) {
      releases.add(releaseStored);
    }

    Pins addAll(Snapshot snapshot, List<Partition> partitions) {
      try {
        partitions.forEach(partition -> add(snapshot, partition));
      } catch (RuntimeException e) {
        close();
        throw e;
      }
      return this;
    }

    private void add(Snapshot snapshot, Partition partition) {
      if (partition.objectKey().isPresent()) {
        paths.add(store.localPath(partition.objectKey().get()));
      } else {
        FileCache.Held file =
            inline.pin(
                new FileCache.Key(partition.id(), Optional.empty()),
                output -> output.write(snapshot.inlineBytes(partition)));
        paths.add(file.path());
        releases.add(file.release());
      }
    }

    @Override
    public List<Path> paths() {
      return Collections.unmodifiableList(paths);
    }

    @Override
    public synchronized void close() {
      releases.forEach(Runnable::run);
      releases.clear();
    }
  }
}
