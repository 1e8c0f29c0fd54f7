package io.firn.reader;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Ints;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.reader.pick.Selection;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Local files made from partitions. A pinned file neither expires nor is evicted. */
final class FileCache {
  private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);

  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  /** What the smallest file counts as, which bounds the number of files too. */
  private static final int MIN_WEIGHT = 16 << 10;

  /** With no selection, the whole partition. */
  record Key(long partitionId, Optional<Selection> selection) {}

  /** A file that stays until it is released, which must be done once. */
  record Held(Path path, long bytes, Runnable release) {}

  interface Content {
    void writeTo(OutputStream file) throws IOException;
  }

  private record CachedFile(Path path, int bytes, int pins) {
    CachedFile withPins(int change) {
      return new CachedFile(path, bytes, pins + change);
    }
  }

  private final Path folder;
  private final Cache<Key, CachedFile> files;

  FileCache(Path folder, long maxBytes, Duration unusedLifetime) {
    this.folder = folder.toAbsolutePath().normalize();
    this.files =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .scheduler(Scheduler.systemScheduler())
            .maximumWeight(maxBytes)
            .<Key, CachedFile>weigher(
                (id, file) -> file.pins() > 0 ? 0 : Math.max(MIN_WEIGHT, file.bytes()))
            .expireAfter(
                Expiry.<Key, CachedFile>writing(
                    (id, file) -> file.pins() > 0 ? FOREVER : unusedLifetime))
            .evictionListener((id, file, cause) -> delete(requireNonNull(file).path()))
            .build();
    try {
      if (Files.exists(this.folder)) {
        MoreFiles.deleteDirectoryContents(this.folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      Files.createDirectories(this.folder);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  Held pin(Key key, Content content) {
    return held(
        key,
        requireNonNull(
            files
                .asMap()
                .compute(
                    key,
                    (id, file) ->
                        file == null ? write(id.partitionId(), content) : file.withPins(1))));
  }

  Optional<Held> pinIfPresent(Key key) {
    return changePins(key, 1).map(file -> held(key, file));
  }

  private Held held(Key key, CachedFile file) {
    return new Held(file.path(), file.bytes(), () -> changePins(key, -1));
  }

  private Optional<CachedFile> changePins(Key key, int change) {
    return Optional.ofNullable(
        files.asMap().computeIfPresent(key, (id, file) -> file.withPins(change)));
  }

  /**
   * {@code kept} picks, of some partitions' ids, those whose files may stay. Pinned ones do too.
   */
  void forgetAllBut(UnaryOperator<Set<Long>> kept) {
    List<Key> keys = List.copyOf(files.asMap().keySet());
    Set<Long> keptIds = kept.apply(Set.copyOf(Lists.transform(keys, Key::partitionId)));
    for (Key key : keys) {
      files
          .asMap()
          .computeIfPresent(
              key,
              (id, file) -> {
                if (file.pins() > 0 || keptIds.contains(id.partitionId())) {
                  return file;
                }
                delete(file.path());
                return null;
              });
    }
  }

  /** No name is used twice, so nothing that a reader remembers about a name can be stale. */
  private CachedFile write(long id, Content content) {
    Path path = folder.resolve(id + "-" + UUID.randomUUID() + ".parquet");
    try {
      try (OutputStream file =
          new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW))) {
        content.writeTo(file);
      }
      return new CachedFile(path, Ints.saturatedCast(Files.size(path)), 1);
    } catch (IOException e) {
      delete(path);
      throw failure(e);
    }
  }

  private static void delete(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LOG.warn("Cannot remove the cached file {}", path, e);
    }
  }

  private FirnException failure(IOException cause) {
    return new FirnException(
        ErrorCode.STORAGE_UNAVAILABLE,
        "Cannot write to the cache folder " + folder + ": " + cause,
        cause);
  }
}
