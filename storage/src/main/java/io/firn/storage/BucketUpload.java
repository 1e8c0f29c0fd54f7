package io.firn.storage;

import io.firn.core.Awaiting;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One PUT, or parts if the object outgrows one. A part is sent while the next is being filled. */
final class BucketUpload implements ObjectStore.Upload {
  private static final Logger LOG = LoggerFactory.getLogger(BucketUpload.class);
  private static final int PART_BYTES = 16 << 20;
  private static final ExecutorService SENDERS =
      Executors.newCachedThreadPool(Threads.named("firn-upload"));

  private final Bucket bucket;
  private final String key;
  private final Function<BucketFailure, FirnException> explained;
  private final List<CompletableFuture<String>> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int filled;
  private Bucket.@Nullable Unfinished unfinished;
  private boolean mayExist;
  private boolean settled;

  BucketUpload(Bucket bucket, String key, Function<BucketFailure, FirnException> explained) {
    this.bucket = bucket;
    this.key = key;
    this.explained = explained;
  }

  @Override
  public void write(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (filled == PART_BYTES) {
        try {
          sendPart();
        } catch (BucketFailure e) {
          throw explained.apply(e);
        }
      }
      int count = Math.min(bytes.remaining(), PART_BYTES - filled);
      if (filled + count > buffer.length) {
        int wanted = parts.isEmpty() ? Math.max(filled + count, 2 * buffer.length) : PART_BYTES;
        buffer = Arrays.copyOf(buffer, Math.min(wanted, PART_BYTES));
      }
      bytes.get(buffer, filled, count);
      filled += count;
    }
  }

  @Override
  public void finish() {
    try {
      if (unfinished == null) {
        mayExist = true;
        bucket.write(key, takeBuffer(), filled);
      } else {
        sendPart();
        List<String> receipts = parts.stream().map(Awaiting::resultOf).toList();
        mayExist = true;
        bucket.complete(unfinished, receipts);
      }
    } catch (BucketFailure e) {
      throw explained.apply(e);
    }
    settled = true;
  }

  @Override
  public void close() {
    if (settled) {
      return;
    }
    settled = true;
    try {
      if (unfinished != null) {
        // A part that arrived after the abort would be kept.
        parts.forEach(part -> part.handle((sent, failure) -> true).join());
        bucket.abandon(unfinished);
      }
      if (mayExist) {
        bucket.delete(key, Optional.empty());
      }
    } catch (BucketFailure e) {
      LOG.warn("The abandoned upload {} stays until after the next start: {}", key, e.getMessage());
    }
  }

  private void sendPart() {
    if (unfinished == null) {
      unfinished = bucket.begin(key);
    } else {
      Awaiting.resultOf(parts.get(parts.size() - 1));
    }
    Bucket.Unfinished upload = unfinished;
    int number = parts.size() + 1;
    byte[] bytes = takeBuffer();
    int length = filled;
    filled = 0;
    parts.add(
        CompletableFuture.supplyAsync(
            () -> bucket.writePart(upload, number, bytes, length), SENDERS));
  }

  private byte[] takeBuffer() {
    byte[] bytes = buffer;
    buffer = new byte[0];
    return bytes;
  }
}
