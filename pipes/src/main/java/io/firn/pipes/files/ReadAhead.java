package io.firn.pipes.files;

import io.firn.core.Threads;
import io.firn.ingest.StagedFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;

/** Downloads the small files of a list shortly before a loader that goes through it opens them. */
final class ReadAhead implements AutoCloseable {
  private static final int FILES_AHEAD = 4 * FileLoads.FETCHES_AT_ONCE;

  private final List<FileSource.Version> files;
  private final FetchMemory memory;
  private final FetchMemory.Share share;
  private final ExecutorService fetchers = Threads.pool("firn-fetch", FileLoads.FETCHES_AT_ONCE);
  private final TreeMap<Integer, CompletableFuture<FileSource.Version>> started = new TreeMap<>();
  private int next;

  ReadAhead(List<FileSource.Version> files, FetchMemory memory) {
    this.files = files;
    this.memory = memory;
    share = memory.new Share();
  }

  List<StagedFile> files() {
    return IntStream.range(0, files.size())
        .<StagedFile>mapToObj(
            index ->
                new Wrapped(files.get(index)) {
                  @Override
                  public InputStream open() throws IOException {
                    return take(index).join().open();
                  }
                })
        .toList();
  }

  private synchronized CompletableFuture<FileSource.Version> take(int index) {
    CompletableFuture<FileSource.Version> file = started.get(index);
    // The last few stay, as a changed file is read twice.
    List.copyOf(started.headMap(index - 2).keySet()).forEach(this::forget);
    for (next = Math.max(next, index + 1);
        next < Math.min(files.size(), index + FILES_AHEAD);
        next++) {
      FileSource.Version ahead = files.get(next);
      if (memory.isSmall(ahead.size())) {
        if (!share.tryAcquire(ahead.size())) {
          break;
        }
        started.put(next, CompletableFuture.supplyAsync(() -> download(ahead), fetchers));
      }
    }
    return file != null ? file : CompletableFuture.completedFuture(files.get(index));
  }

  private static FileSource.Version download(FileSource.Version file) {
    try (InputStream content = file.open()) {
      return InMemory.read(file, content);
    } catch (IOException e) {
      return file; // the loader tries once more, and reports what it meets
    }
  }

  private void forget(int index) {
    started.remove(index);
    share.release(files.get(index).size());
  }

  @Override
  public synchronized void close() {
    next = files.size();
    fetchers.shutdownNow();
    List.copyOf(started.keySet()).forEach(this::forget);
  }
}
