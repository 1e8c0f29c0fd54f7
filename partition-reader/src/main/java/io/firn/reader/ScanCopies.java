package io.firn.reader;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Longs;
import io.firn.catalog.Partition;
import io.firn.config.Settings;
import io.firn.core.FirnException;
import io.firn.core.FixedColumn;
import io.firn.reader.pick.NarrowCopy;
import io.firn.reader.pick.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts {@link NarrowCopy narrow copies} in the place of a scan's files. Decompression is half of
 * the time of a scan, so columns get a copy when they are scanned a second time. To open a file
 * takes the executor time for each column that it has, so a few small columns of many get one at
 * once.
 */
final class ScanCopies {
  private static final Logger LOG = LoggerFactory.getLogger(ScanCopies.class);
  private static final Duration UNUSED_LIFETIME = Duration.ofMinutes(10);
  private static final int WIDE_COLUMNS = 128;
  private static final long COPIED_BYTES_PER_COLUMN = 4 << 10;
  private static final int MOST_PARTITIONS = 1000;
  private static final int REMEMBERED_SCANS = 20_000;

  /** A scan takes one part in this many of the cache, so that it does not push out all others. */
  private static final int SCAN_SHARE = 4;

  /** So that no scan waits long for copies. The next one makes some more. */
  private static final long NEW_BYTES_PER_THREAD = 64 << 20;

  private record Wanted(int index, Partition partition, Path file, Selection selection) {
    FileCache.Key key() {
      return new FileCache.Key(partition.id(), Optional.of(selection));
    }
  }

  private final Path folder;
  private final FileCache files;
  private final long scanBytes;
  private final long newBytes;
  private final Set<FileCache.Key> scannedBefore =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .maximumSize(REMEMBERED_SCANS)
              .expireAfterWrite(UNUSED_LIFETIME)
              .<FileCache.Key, Boolean>build()
              .asMap());

  ScanCopies(Settings settings) {
    long bytes = settings.query().copyBytes();
    folder = settings.cache().resolve("scans");
    files = new FileCache(folder, bytes, UNUSED_LIFETIME);
    scanBytes = bytes / SCAN_SHARE;
    newBytes = NEW_BYTES_PER_THREAD * settings.query().threads();
  }

  /**
   * Replaces some of the paths, and returns what releases their copies.
   *
   * @param paths of the partitions, where the selected columns can be read just now
   */
  List<Runnable> substitute(
      List<Path> paths, List<Partition> partitions, Selection selection, int tableColumns) {
    if (scanBytes == 0
        || paths.size() > MOST_PARTITIONS
        || selection.fieldIds().contains(FixedColumn.RAW.fieldId())) {
      return List.of();
    }
    Map<Integer, FileCache.Held> copies = new ConcurrentHashMap<>();
    List<Wanted> missing = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      Wanted wanted = new Wanted(i, partitions.get(i), paths.get(i), selection);
      Optional<FileCache.Held> copy = files.pinIfPresent(wanted.key());
      if (copy.isPresent()) {
        copies.put(i, copy.get());
      } else if (isWorthCopying(wanted, tableColumns)) {
        missing.add(wanted);
      }
    }
    long held = copies.values().stream().mapToLong(FileCache.Held::bytes).sum();
    // A mapped column can be many times as large as the one that its size is guessed from.
    DiskShare share = new DiskShare(scanBytes - held);
    fitting(missing, missing.isEmpty() ? 0 : Longs.min(scanBytes - held, newBytes, spareDisk()))
        .parallelStream()
        .forEach(wanted -> copy(wanted, share).ifPresent(copy -> copies.put(wanted.index(), copy)));
    copies.forEach((index, copy) -> paths.set(index, copy.path()));
    return copies.values().stream().map(FileCache.Held::release).toList();
  }

  /** Loads need the disk more, so copies leave as much of it free as they may take. */
  private long spareDisk() {
    return folder.toFile().getUsableSpace() - scanBytes * SCAN_SHARE;
  }

  void forgetAllBut(UnaryOperator<Set<Long>> kept) {
    files.forgetAllBut(kept);
  }

  private boolean isWorthCopying(Wanted wanted, int tableColumns) {
    long stored = PartitionFiles.bytes(wanted.partition(), wanted.selection().fieldIds());
    return wanted.partition().typed()
        && stored > 0
        && ((tableColumns >= WIDE_COLUMNS && stored <= tableColumns * COPIED_BYTES_PER_COLUMN)
            || !scannedBefore.add(wanted.key()));
  }

  private static List<Wanted> fitting(List<Wanted> missing, long bytes) {
    List<Wanted> fitting = new ArrayList<>();
    long room = bytes;
    try {
      for (Wanted wanted : missing) {
        room -= NarrowCopy.bytes(wanted.file(), wanted.selection().fieldIds());
        if (room < 0) {
          break;
        }
        fitting.add(wanted);
      }
    } catch (IOException e) {
      LOG.debug("The executor is left to tell what is wrong with a file", e);
    }
    return fitting;
  }

  private Optional<FileCache.Held> copy(Wanted wanted, DiskShare share) {
    // A copy that fails, or is pushed out, must be earned again.
    scannedBefore.remove(wanted.key());
    try {
      return Optional.of(
          files.pin(
              wanted.key(),
              share.limit(output -> NarrowCopy.write(wanted.file(), wanted.selection(), output))));
    } catch (FirnException e) {
      LOG.debug("The whole of {} is read", wanted.file(), e);
      return Optional.empty();
    }
  }
}
