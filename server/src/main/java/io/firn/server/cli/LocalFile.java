package io.firn.server.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.IntConsumer;

/**
 * A file named on the command line.
 *
 * @param url its key in the load ledger, the same from any working directory
 * @param size empty for a pipe
 */
record LocalFile(Path path, String url, OptionalLong size) {
  private static final int BUFFER_BYTES = 256 << 10;

  static LocalFile of(Path path) {
    if (!Files.isReadable(path)) {
      throw new CommandFailure(path + (Files.exists(path) ? " cannot be read" : " does not exist"));
    }
    if (Files.isDirectory(path)) {
      throw new CommandFailure(path + " is a folder; name the files in it, as in " + path + "/*");
    }
    try {
      return Files.isRegularFile(path)
          ? new LocalFile(path, url(path.toRealPath()), OptionalLong.of(Files.size(path)))
          : new LocalFile(path, url(path.toAbsolutePath()), OptionalLong.empty());
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** Not percent-encoded, so that it is the key that the server gives the same file. */
  private static String url(Path absolute) {
    return "file://" + absolute;
  }

  /** Sends the bytes that the file had when it was named, even if it has grown since. */
  void copyTo(OutputStream body, IntConsumer progress) throws IOException {
    long left = size.orElse(Long.MAX_VALUE);
    byte[] buffer = new byte[(int) Math.min(left, BUFFER_BYTES)];
    try (InputStream input = open()) {
      while (left > 0) {
        int count = read(input, buffer, (int) Math.min(left, buffer.length));
        if (count < 0 && size.isPresent()) {
          throw new CommandFailure(path + " became shorter while it was being sent");
        } else if (count < 0) {
          return;
        }
        body.write(buffer, 0, count);
        progress.accept(count);
        left -= count;
      }
    }
  }

  // These two keep a fault of the disk from being reported as one of the connection.

  private InputStream open() {
    try {
      return Files.newInputStream(path);
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  private int read(InputStream input, byte[] buffer, int length) {
    try {
      return input.read(buffer, 0, length);
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  private static CommandFailure unreadable(Path path, IOException cause) {
    return new CommandFailure("Cannot read " + path + ": " + cause, cause);
  }
}
