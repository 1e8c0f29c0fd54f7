package io.firn.pipes.files;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.ingest.Destination;
import io.firn.ingest.Ingest;
import io.firn.ingest.LoadResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Takes files from one source to one table, each on its own. Small ones are fetched many at a time,
 * and large ones wait in a line of their own.
 */
final class FileLoads implements AutoCloseable {
  /**
   * A file that has been dealt with.
   *
   * @param stamp of the version that was read
   */
  record Loaded(String stamp, LoadResult result) {}

  /** At 100 ms a request, this still fetches over 500 files a second. */
  static final int FETCHES_AT_ONCE = 64;

  /** How many unanswered loads a caller should keep to. */
  static final int WINDOW = 2048;

  /** Each uses every core. More would only fill the loader's queue ahead of other pipes. */
  private static final int LARGE_AT_ONCE = 2;

  private final FileSource source;
  private final Destination destination;
  private final Ingest ingest;
  private final FetchMemory memory;
  private final FetchMemory.Share share;
  private final ExecutorService fetchers;
  private final ExecutorService largeFiles = Threads.pool("firn-large", LARGE_AT_ONCE);

  /** Loads that are past the point at which they can be stopped. */
  private final Set<Stoppable> committing = new HashSet<>();

  private volatile boolean closed;
  private final AtomicReference<CompletableFuture<?>> last =
      new AtomicReference<>(CompletableFuture.completedFuture(null));

  FileLoads(FileSource source, Destination destination, Ingest ingest, FetchMemory memory) {
    this.source = source;
    this.destination = destination;
    this.ingest = ingest;
    this.memory = memory;
    share = memory.new Share();
    fetchers = Threads.pool("firn-fetch", source.isRemote() ? FETCHES_AT_ONCE : 2);
  }

  /** Never blocks. The answer is empty if there is no such file. */
  CompletableFuture<Optional<Loaded>> load(String path) {
    return load(path, () -> {});
  }

  /** {@code beforeCommit} runs once the file has been read, before its load is given a time. */
  CompletableFuture<Optional<Loaded>> load(String path, Runnable beforeCommit) {
    if (!destination.table().isHybrid()) {
      return start(path, beforeCommit);
    }
    // The last row of a key wins, so files must commit in the order in which they came.
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    return last.getAndSet(ended)
        .thenComposeAsync(earlier -> start(path, beforeCommit))
        .whenComplete((loaded, failure) -> ended.complete(true));
  }

  private CompletableFuture<Optional<Loaded>> start(String path, Runnable beforeCommit) {
    AtomicLong held = new AtomicLong();
    CompletableFuture<Optional<Loaded>> answer =
        CompletableFuture.supplyAsync(() -> fetch(path, held), fetchers)
            .thenCompose(
                found ->
                    found
                        .map(
                            file -> load(new Stoppable(file, beforeCommit)).thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
    return answer.whenComplete((loaded, failure) -> share.release(held.get()));
  }

  private Optional<FileSource.Version> fetch(String path, AtomicLong held) {
    checkOpen();
    return source.fetch(
        path,
        size -> {
          if (!memory.isSmall(size)) {
            return false;
          }
          share.acquire(size);
          held.set(size);
          return true;
        });
  }

  private CompletableFuture<Loaded> load(Stoppable file) {
    return memory.isSmall(file.size())
        ? submit(file)
        : CompletableFuture.supplyAsync(() -> submit(file).join(), largeFiles);
  }

  private CompletableFuture<Loaded> submit(Stoppable stoppable) {
    checkOpen();
    String stamp = stoppable.stamp();
    return ingest
        .load(destination, stoppable)
        .whenComplete((result, failure) -> stoppable.answered())
        .thenApply(result -> new Loaded(stamp, result));
  }

  private void checkOpen() {
    if (closed) {
      throw new FirnException(ErrorCode.SHUTTING_DOWN, "The load was stopped");
    }
  }

  /**
   * On return, nothing more is committed. Loads that had not got that far fail in their own time.
   */
  @Override
  public void close() {
    List<Stoppable> awaited;
    synchronized (committing) {
      closed = true;
      awaited = List.copyOf(committing);
    }
    awaited.forEach(file -> Uninterruptibles.awaitUninterruptibly(file.answer));
    fetchers.shutdown();
    largeFiles.shutdown();
  }

  private final class Stoppable extends Wrapped {
    private final CountDownLatch answer = new CountDownLatch(1);

    private final Runnable beforeCommit;

    Stoppable(FileSource.Version file, Runnable beforeCommit) {
      super(file);
      this.beforeCommit = beforeCommit;
    }

    @Override
    public InputStream open() throws IOException {
      checkOpen();
      return new ProxyInputStream(super.open()) {
        @Override
        protected void beforeRead(int length) throws IOException {
          if (closed) {
            throw new IOException("the load was stopped");
          }
        }
      };
    }

    @Override
    public void confirm(boolean cut) {
      super.confirm(cut);
      synchronized (committing) {
        checkOpen();
        committing.add(this);
      }
      beforeCommit.run();
    }

    void answered() {
      answer.countDown();
      synchronized (committing) {
        committing.remove(this);
      }
    }
  }
}
