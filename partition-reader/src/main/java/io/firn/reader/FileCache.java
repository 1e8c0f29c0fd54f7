package io.firn.reader;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Inline partitions and narrow copies as files. A pinned file neither expires nor is evicted. */
final class InlineCache {
  private static final Logger LOG = LoggerFactory.getLogger(InlineCache.class);

  /** Inline partitions are soon merged, and nothing then asks for their files again. */
  private static final Duration UNUSED_LIFETIME = Duration.ofSeconds(30);

  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  /** What the smallest file counts as, which bounds the number of files too. */
  private static final int MIN_WEIGHT = 16 << 10;

  /** With no field ids, the whole partition. */
  record Key(long partitionId, Set<Integer> fieldIds) {}

  private record CachedFile(Path path, int bytes, int pins) {
    CachedFile withPins(int change) {
      return new CachedFile(path, bytes, pins + change);
    }
  }

  private final Path folder;
  private final Cache<Key, CachedFile> files;

  InlineCache(Path folder, long maxBytes) {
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
                    (id, file) -> file.pins() > 0 ? FOREVER : UNUSED_LIFETIME))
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

  Path pin(Key key, Supplier<byte[]> content) {
    return requireNonNull(
            files
                .asMap()
                .compute(
                    key,
                    (id, file) ->
                        file == null ? write(id.partitionId(), content.get()) : file.withPins(1)))
        .path();
  }

  void release(Key key) {
    files.asMap().computeIfPresent(key, (id, file) -> file.withPins(-1));
  }

  void forgetUnused() {
    for (Key key : files.asMap().keySet()) {
      files
          .asMap()
          .computeIfPresent(
              key,
              (id, file) -> {
                if (file.pins() > 0) {
                  return file;
                }
                delete(file.path());
                return null;
              });
    }
  }

  /** No name is used twice, so nothing that a reader remembers about a name can be stale. */
  private CachedFile write(long id, byte[] content) {
    Path path = folder.resolve(id + "-" + UUID.randomUUID() + ".parquet");
    try {
      Files.write(path, content, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      delete(path);
      throw failure(e);
    }
    return new CachedFile(path, content.length, 1);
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
