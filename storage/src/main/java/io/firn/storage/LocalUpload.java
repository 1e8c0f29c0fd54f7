package io.firn.storage;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.util.concurrent.Futures;
import io.firn.core.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that gets its name once it is durable. Large writes bypass the page cache: filling it took
 * up to a seventh of a load's time, mostly with raw text that no query reads.
 */
final class LocalUpload implements ObjectStore.Upload {
  private static final Logger LOG = LoggerFactory.getLogger(LocalUpload.class);

  /** The JDK copies a heap buffer to a native one of the same size, which the thread then keeps. */
  private static final int WRITE_BYTES = 1 << 20;

  /** Direct writes need this alignment, which is a multiple of the usual blocks and pages. */
  private static final int BLOCK_BYTES = 64 << 10;

  private static final Queue<ByteBuffer> IDLE_PIECES = new ArrayBlockingQueue<>(8);

  /** So much is made durable while the rest is still being made, which shortens the last sync. */
  private static final int SYNC_AHEAD_BYTES = 2 << 20;

  /** A slow disk is to hold the writer back, and not hide behind a cache until the end. */
  private static final int MOST_UNSYNCED_BYTES = 32 << 20;

  private static final Executor SYNCERS = Executors.newCachedThreadPool(Threads.named("firn-sync"));

  private final Path unfinished;
  private final Path target;
  private final FileChannel channel;

  /** Gathers what follows the first {@link #WRITE_BYTES}, for direct writes of that size. */
  private @Nullable ByteBuffer piece;

  private Future<?> syncAhead = Futures.immediateVoidFuture();
  private long syncedBytes;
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
      if (piece == null) {
        writeAll(take(bytes, WRITE_BYTES - (int) channel.position()), channel);
        if (!bytes.hasRemaining()) {
          return;
        }
        piece = requireNonNullElseGet(IDLE_PIECES.poll(), LocalUpload::newPiece).clear();
      }
      while (bytes.hasRemaining()) {
        if (!piece.put(take(bytes, piece.remaining())).hasRemaining()) {
          writePiece(piece.flip());
          piece.clear();
          syncAhead();
        }
      }
    } catch (IOException e) {
      throw LocalObjectStore.failure("write", target, e);
    }
  }

  private static ByteBuffer newPiece() {
    return ByteBuffer.allocateDirect(WRITE_BYTES + BLOCK_BYTES)
        .alignedSlice(BLOCK_BYTES)
        .slice(0, WRITE_BYTES);
  }

  private void syncAhead() throws IOException {
    long unsynced = channel.position() - syncedBytes;
    if (unsynced >= (syncAhead.isDone() ? SYNC_AHEAD_BYTES : MOST_UNSYNCED_BYTES)) {
      awaitSyncAhead();
      syncedBytes = channel.position();
      syncAhead = Futures.submit(this::syncData, SYNCERS);
    }
  }

  private FileChannel syncData() throws IOException {
    channel.force(false);
    return channel;
  }

  /** The system reports a lost write to one sync only, so no failure of one may be dropped. */
  private void awaitSyncAhead() throws IOException {
    Futures.getChecked(syncAhead, IOException.class);
  }

  /**
   * Writes plainly if a direct write is refused: some file systems have none, and some have larger
   * blocks. A fault of the disk meets the plain write too.
   */
  private void writePiece(ByteBuffer whole) throws IOException {
    long position = channel.position();
    try (FileChannel direct = FileChannel.open(unfinished, StandardOpenOption.WRITE, direct())) {
      writeAll(whole, direct.position(position));
    } catch (IOException | UnsupportedOperationException | ReflectiveOperationException refused) {
      LOG.debug("No direct write to {}: {}", unfinished, refused.toString());
    }
    writeAll(whole, channel.position(position + whole.position()));
  }

  /** By name, since the compiler warns of this class and has no way to be told not to. */
  private static OpenOption direct() throws ReflectiveOperationException {
    return (OpenOption)
        Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
  }

  private static ByteBuffer take(ByteBuffer bytes, int most) {
    int length = Math.min(most, bytes.remaining());
    ByteBuffer taken = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return taken;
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
      if (piece != null) {
        writeAll(piece.flip(), channel);
      }
      channel.force(true);
      awaitSyncAhead();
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
    if (piece != null) {
      var unused = IDLE_PIECES.offer(piece);
      piece = null;
    }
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
}
