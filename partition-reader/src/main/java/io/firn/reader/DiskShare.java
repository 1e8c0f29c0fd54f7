package io.firn.reader;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;

/** Bytes that files written side by side may take in all. */
final class DiskShare {
  private final AtomicLong left;

  DiskShare(long bytes) {
    left = new AtomicLong(bytes);
  }

  /** The same content, which fails once it would pass the share, and then gives its part back. */
  FileCache.Content limit(FileCache.Content content) {
    return file -> {
      Counted counted = new Counted(file);
      try {
        content.writeTo(counted);
      } catch (IOException e) {
        left.addAndGet(counted.taken);
        throw e;
      }
    };
  }

  private final class Counted extends FilterOutputStream {
    private long taken;

    Counted(OutputStream file) {
      super(file);
    }

    @Override
    public void write(int value) throws IOException {
      take(1);
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      take(length);
      out.write(bytes, start, length);
    }

    private void take(int bytes) throws IOException {
      taken += bytes;
      if (left.addAndGet(-bytes) < 0) {
        throw new IOException("the file would pass its share of the cache");
      }
    }
  }
}
