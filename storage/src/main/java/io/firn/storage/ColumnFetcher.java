package io.firn.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.storage.TableStore.Need;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

/** Copies footers and columns into cached objects, at the offsets that they have in the store. */
final class ColumnFetcher implements AutoCloseable {
  static final int THREADS = 16;

  /** The client retries a request, but not a reply that breaks off. */
  private static final RetryPolicy<Object> BROKEN_REPLIES =
      RetryPolicy.builder().handle(IOException.class).withMaxRetries(2).build();

  private static final int BUFFER_BYTES = 64 << 10;

  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();

  private final ObjectStore store;
  private final CacheSpace space;
  private final ThreadPoolExecutor threads = Threads.pool("firn-fetch", THREADS);

  ColumnFetcher(ObjectStore store, CacheSpace space) {
    this.store = store;
    this.space = space;
  }

  /**
   * The object must stay pinned until this completes. It may fail with {@link CacheSpace.NoRoom}.
   */
  CompletableFuture<Void> fetch(CachedObject object, Need need) {
    boolean isThere = object.has(need.fieldIds());
    (isThere ? hits : misses).increment();
    return isThere
        ? CompletableFuture.completedFuture(null)
        : object.inTurn(() -> fetchMissing(object, need), threads);
  }

  private CompletableFuture<Void> fetchMissing(CachedObject object, Need need) {
    if (object.has(need.fieldIds())) {
      return CompletableFuture.completedFuture(null);
    }
    ByteRange footerRange = object.footer().orElseGet(() -> fetchFooter(object, need));
    ParquetFooter footer = parse(object, footerRange);
    refuseIfTooLarge(need, footerRange.diskBytes() + footer.diskBytes(need.fieldIds()));
    Set<Integer> missing = object.missing(need.fieldIds());
    space.reserve(object, footer.diskBytes(missing), need.size());
    return CompletableFuture.allOf(
            footer.reads(missing).stream()
                .map(ranges -> CompletableFuture.runAsync(() -> copy(object, ranges), threads))
                .toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> object.add(missing));
  }

  private ByteRange fetchFooter(CachedObject object, Need need) {
    ByteRange footer =
        retrying(
            object,
            () -> {
              byte[] trailer = new byte[ParquetFooter.TRAILER_BYTES];
              try (InputStream in =
                  store.read(need.key(), need.size() - trailer.length, trailer.length)) {
                ByteStreams.readFully(in, trailer);
              }
              return ParquetFooter.locate(trailer, need.size());
            });
    refuseIfTooLarge(need, footer.diskBytes());
    space.reserve(object, footer.diskBytes(), need.size());
    copy(object, List.of(footer));
    parse(object, footer); // A footer that is refused never counts as there.
    object.addFooter(footer);
    return footer;
  }

  /** Parsed again when needed, as the layouts of all cached objects would not fit in memory. */
  private static ParquetFooter parse(CachedObject object, ByteRange footer) {
    try (InputStream in =
        new BufferedInputStream(Files.newInputStream(object.path), BUFFER_BYTES)) {
      in.skipNBytes(footer.start());
      return new ParquetFooter(in, object.key, footer.start());
    } catch (IOException e) {
      throw failure(object, e);
    }
  }

  private void refuseIfTooLarge(Need need, long bytes) {
    if (Math.min(bytes, new ByteRange(0, need.size()).diskBytes()) > space.capacity) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "One partition needs %d bytes of cache, more than storage.cache_bytes (%d) allows; raise the setting"
              .formatted(bytes, space.capacity));
    }
  }

  /** Copies the ranges with one request, and passes over what lies between them. */
  private void copy(CachedObject object, List<ByteRange> ranges) {
    long start = ranges.get(0).start();
    long end = ranges.get(ranges.size() - 1).end();
    retrying(
        object,
        () -> {
          try (FileChannel file = object.openForWriting();
              InputStream in = store.read(object.key, start, end - start)) {
            OutputStream out = Channels.newOutputStream(file);
            byte[] buffer = new byte[BUFFER_BYTES];
            long position = start;
            for (ByteRange range : ranges) {
              ByteStreams.skipFully(in, range.start() - position);
              file.position(range.start());
              for (position = range.start(); position < range.end(); ) {
                int count = (int) Math.min(buffer.length, range.end() - position);
                ByteStreams.readFully(in, buffer, 0, count);
                out.write(buffer, 0, count);
                position += count;
              }
            }
            return position;
          }
        });
  }

  private static <T> T retrying(CachedObject object, CheckedSupplier<T> read) {
    try {
      return Failsafe.with(BROKEN_REPLIES).get(read);
    } catch (FailsafeException e) {
      throw failure(object, requireNonNull(e.getCause()));
    }
  }

  private static FirnException failure(CachedObject object, Throwable cause) {
    return new FirnException(
        ErrorCode.STORAGE_UNAVAILABLE,
        "Cannot fetch " + object.key + " into the cache: " + cause.getMessage(),
        cause);
  }

  /** What is queued still runs, so that nobody waits for it forever. */
  @Override
  public void close() {
    threads.shutdown();
  }
}
