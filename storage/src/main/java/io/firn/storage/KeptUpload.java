package io.firn.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An upload that leaves a copy in the cache, unless that is large or fails. It never waits. */
final class KeptUpload implements ObjectStore.Upload {
  private static final Logger LOG = LoggerFactory.getLogger(KeptUpload.class);

  /** One copy may take one part in this many of the cache. */
  private static final int CACHE_SHARE = 8;

  private final ObjectStore.Upload upload;
  private final CacheSpace space;
  private final String key;
  private @Nullable CachedObject copy;
  private long size;

  KeptUpload(ObjectStore.Upload upload, CacheSpace space, String key) {
    this.upload = upload;
    this.space = space;
    this.key = key;
    this.copy = space.pin(key);
  }

  @Override
  public void write(ByteBuffer bytes) {
    long start = size;
    size += bytes.remaining();
    if (size > space.capacity / CACHE_SHARE) {
      dropCopy();
    }
    if (copy != null) {
      try {
        space.reserve(copy, new ByteRange(start, size).diskBytes(), size);
        try (FileChannel file = copy.openForWriting()) {
          if (file.size() != start) {
            throw new IOException("the copy was changed");
          }
          LocalUpload.writeAll(bytes.duplicate(), file.position(start));
        }
      } catch (IOException | CacheSpace.NoRoom e) {
        LOG.debug("Keeping no copy of {}", key, e);
        dropCopy();
      }
    }
    upload.write(bytes);
  }

  @Override
  public void finish() {
    upload.finish();
    if (copy != null) {
      copy.addAll();
      space.release(copy);
      copy = null;
    }
  }

  @Override
  public void close() {
    dropCopy();
    upload.close();
  }

  private void dropCopy() {
    if (copy != null) {
      space.release(copy);
      space.forget(key);
      copy = null;
    }
  }
}
