package io.firn.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sparse local copy of an object, and what of it is there. Parts are only ever added. */
final class CachedObject {
  final String key;
  final Path path;

  /** Guarded by the {@link CacheSpace}, like {@link #charged}. */
  int pins;

  /** The disk space that it may be using, failed fetches included. */
  long charged;

  private final Set<Integer> fieldIds = new HashSet<>();
  private @Nullable ByteRange footer;
  private boolean whole;
  private CompletableFuture<?> lastFetch = CompletableFuture.completedFuture(null);

  CachedObject(String key, Path path) {
    this.key = key;
    this.path = path;
  }

  synchronized boolean has(Set<Integer> wanted) {
    return whole || (footer != null && fieldIds.containsAll(wanted));
  }

  synchronized Set<Integer> missing(Set<Integer> wanted) {
    return wanted.stream().filter(id -> !fieldIds.contains(id)).collect(Collectors.toSet());
  }

  synchronized Optional<ByteRange> footer() {
    return Optional.ofNullable(footer);
  }

  synchronized void addFooter(ByteRange range) {
    footer = range;
  }

  synchronized void add(Set<Integer> fetched) {
    fieldIds.addAll(fetched);
  }

  synchronized void addAll() {
    whole = true;
  }

  /** Fetches take turns, so that each finds what the ones before it brought. */
  synchronized CompletableFuture<Void> inTurn(
      Supplier<CompletableFuture<Void>> fetch, Executor executor) {
    CompletableFuture<Void> next =
        lastFetch.handle((done, failure) -> true).thenComposeAsync(turn -> fetch.get(), executor);
    lastFetch = next;
    return next;
  }

  FileChannel openForWriting() throws IOException {
    Files.createDirectories(LocalObjectStore.folderOf(path));
    return FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }
}
