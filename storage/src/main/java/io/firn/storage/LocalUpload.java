package io.firn.storage;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that gets its name once it is durable. A large one is flushed while it is written. */
final class LocalUpload implements ObjectStore.Upload {
  private static final Logger LOG = LoggerFactory.getLogger(LocalUpload.class);
  private static final long FLUSH_BYTES = 4 << 20;

  /** The JDK copies a heap buffer to a native one of the same size, which the thread then keeps. */
  private static final int WRITE_BYTES = 1 << 20;

  private static final ExecutorService FLUSHERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("firn-flush-%d").build());

  private final Path unfinished;
  private final Path target;
  private final FileChannel channel;
  private Future<?> flush = CompletableFuture.completedFuture(null);
  private long unflushedBytes;
  private boolean named;
  private boolean finished;

  LocalUpload(Path unfinished, Path target) throws IOException {
    this.unfinished = unfinished;
    this.target = target;
    this.channel =
        FileChannel.open(unfinished, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  @Override
  public void write(ByteBuffer bytes) {
    try {
      unflushedBytes += bytes.remaining();
      writeAll(bytes, channel);
      if (unflushedBytes >= FLUSH_BYTES && flush.isDone()) {
        awaitFlush();
        unflushedBytes = 0;
        flush =
            FLUSHERS.submit(
                () -> {
                  channel.force(false);
                  return null;
                });
      }
    } catch (IOException e) {
      throw LocalObjectStore.failure("write", target, e);
    }
  }

  static void writeAll(ByteBuffer bytes, FileChannel file) throws IOException {
    while (bytes.hasRemaining()) {
      int written =
          file.write(bytes.slice(bytes.position(), Math.min(bytes.remaining(), WRITE_BYTES)));
      bytes.position(bytes.position() + written);
    }
  }

  @Override
  public void finish() {
    try {
      awaitFlush();
      channel.force(true);
      channel.close();
      Files.move(unfinished, target);
      named = true;
      LocalObjectStore.syncFolder(LocalObjectStore.folderOf(target));
      finished = true;
    } catch (IOException e) {
      throw LocalObjectStore.failure("write", target, e);
    }
  }

  @Override
  public void close() {
    if (finished) {
      return;
    }
    try {
      channel.close();
      Files.deleteIfExists(named ? target : unfinished);
    } catch (IOException e) {
      LOG.warn("Cannot remove the abandoned upload {}", unfinished, e);
    }
  }

  /** The system reports a lost write to one fsync only, so no flush's result may be skipped. */
  private void awaitFlush() throws IOException {
    try {
      flush.get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
