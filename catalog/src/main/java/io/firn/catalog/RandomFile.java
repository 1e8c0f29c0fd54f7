package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** A random value that is made once, and kept in a file that only its owner can read. */
final class RandomFile {
  private static final int BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private RandomFile() {}

  static Optional<String> read(Path file) {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new FirnException(ErrorCode.CATALOG_UNAVAILABLE, "Cannot read " + file + ": " + e, e);
    }
  }

  static synchronized String readOrCreate(Path file) {
    return read(file).orElseGet(() -> create(file));
  }

  private static String create(Path file) {
    byte[] random = new byte[BYTES];
    RANDOM.nextBytes(random);
    String value = HexFormat.of().formatHex(random);
    Path folder = requireNonNull(file.getParent());
    try {
      // A temporary file has mode 600 from the start.
      Path draft = Files.createTempFile(folder, "." + file.getFileName(), null);
      try {
        Files.writeString(draft, value + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    } catch (IOException e) {
      throw new FirnException(ErrorCode.CATALOG_UNAVAILABLE, "Cannot write " + file + ": " + e, e);
    }
    return value;
  }
}
