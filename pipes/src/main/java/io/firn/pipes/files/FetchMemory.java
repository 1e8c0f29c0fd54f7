package io.firn.pipes.files;

import com.google.common.primitives.Ints;
import io.firn.config.Settings;
import java.util.concurrent.Semaphore;

/** Bounds the bytes of downloaded files that wait for the loader, over all pipes and statements. */
final class FetchMemory {
  private final int largestFile;
  private final int shareBytes;
  private final Semaphore free;

  FetchMemory(Settings.Ingest settings) {
    shareBytes = Math.min(Ints.saturatedCast(settings.memoryBytes() / 4), 1 << 29);
    largestFile = (int) Math.min(settings.rowGroupBytes() / 4, shareBytes);
    free = new Semaphore(2 * shareBytes, true);
  }

  /** Whether a file is held in memory, rather than streamed. */
  boolean isSmall(long size) {
    return size <= largestFile;
  }

  /** What one pipe or statement may hold: half, so that one with a stuck source stops no other. */
  final class Share {
    private final Semaphore own = new Semaphore(shareBytes, true);

    void acquire(long bytes) {
      own.acquireUninterruptibly((int) bytes);
      free.acquireUninterruptibly((int) bytes);
    }

    boolean tryAcquire(long bytes) {
      if (!own.tryAcquire((int) bytes)) {
        return false;
      }
      if (free.tryAcquire((int) bytes)) {
        return true;
      }
      own.release((int) bytes);
      return false;
    }

    void release(long bytes) {
      free.release((int) bytes);
      own.release((int) bytes);
    }
  }
}
