package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a data folder to one server. The system lets go of it when the process dies. */
final class FolderLock implements AutoCloseable {
  /** Closing any channel to a file drops the process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private FolderLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static synchronized FolderLock acquire(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path file = folder.toRealPath().resolve("firn.lock");
      if (!HELD.contains(file)) {
        FileChannel channel =
            FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() != null) {
          HELD.add(file);
          return new FolderLock(file, channel);
        }
        channel.close();
      }
    } catch (IOException e) {
      throw new FirnException(
          ErrorCode.CATALOG_UNAVAILABLE, "Cannot use the data folder " + folder + ": " + e, e);
    }
    throw new FirnException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "Another Firn server is using the data folder "
            + folder
            + "; stop it, or choose another folder with --data");
  }

  /** The real path. */
  Path folder() {
    return requireNonNull(file.getParent());
  }

  @Override
  public synchronized void close() {
    if (!channel.isOpen()) {
      return;
    }
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(file);
    }
  }
}
