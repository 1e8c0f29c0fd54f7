package io.firn.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Objects as files below one folder, which belongs to one process at a time. */
public final class LocalObjectStore implements TableStore, BackingStore {
  /** No key can end like this, so an upload never collides with an object. */
  private static final String UNFINISHED = "~";

  private static final long LEAST_SPARE_BYTES = 10L << 30;

  private final Path root;

  /** Keeps a folder from being removed as empty while a file is being created in it. */
  private final Object folderLock = new Object();

  public LocalObjectStore(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public Path localPath(String key) {
    return root.resolve(ObjectKeys.checked(key));
  }

  @Override
  public String url(String key) {
    return "file://" + localPath(key);
  }

  @Override
  public OptionalLong cacheBytes() {
    return OptionalLong.empty();
  }

  @Override
  public Pin pinWhatFits(List<Need> needs, Runnable check) {
    return new InPlace(needs.size());
  }

  @Override
  public Pin pinAtLeastOne(List<Need> needs, Runnable check) {
    return pinWhatFits(needs, check);
  }

  @Override
  public void close() {}

  @Override
  public boolean hasRoomToSpare() {
    File disk = root.toFile();
    return disk.getUsableSpace() > Math.max(LEAST_SPARE_BYTES, disk.getTotalSpace() / 10);
  }

  @Override
  public Upload create(String key) {
    Path target = localPath(key);
    try {
      synchronized (folderLock) {
        createFolderDurably(folderOf(target));
        return new LocalUpload(unfinished(target), target);
      }
    } catch (IOException e) {
      throw failure("write", target, e);
    }
  }

  @Override
  public InputStream read(String key) {
    Path file = localPath(key);
    try {
      return Files.newInputStream(file);
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  @Override
  public InputStream read(String key, long offset, long length) {
    Path file = localPath(key);
    try {
      return MoreFiles.asByteSource(file).slice(offset, length).openStream();
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  @Override
  public Start start(String key, int length) {
    try (InputStream in = read(key)) {
      return new Start(ByteBuffer.wrap(in.readNBytes(length)), Files.size(localPath(key)));
    } catch (IOException e) {
      throw failure("read", localPath(key), e);
    }
  }

  @Override
  public List<String> list(String prefix) {
    int slash = prefix.lastIndexOf('/');
    Path folder = slash < 0 ? root : localPath(prefix.substring(0, slash));
    KeyFinder finder = new KeyFinder();
    try {
      // The dot makes the walk enter a root that is a symbolic link.
      Files.walkFileTree(folder.resolve("."), finder);
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
    return finder.keys.stream().filter(key -> key.startsWith(prefix)).toList();
  }

  @Override
  public void delete(String key) {
    Path file = localPath(key);
    try {
      Files.deleteIfExists(unfinished(file));
      Files.deleteIfExists(file);
      removeIfEmpty(folderOf(file));
    } catch (IOException e) {
      throw failure("delete", file, e);
    }
  }

  private void removeIfEmpty(Path folder) throws IOException {
    synchronized (folderLock) {
      try {
        if (!folder.equals(root) && !Files.isSymbolicLink(folder)) {
          Files.deleteIfExists(folder);
        }
      } catch (DirectoryNotEmptyException expected) {
        // It goes with its last object.
      }
    }
  }

  private static void createFolderDurably(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createFolderDurably(folderOf(folder));
      Files.createDirectories(folder);
      syncFolder(folderOf(folder));
    }
  }

  static void syncFolder(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  static Path folderOf(Path path) {
    return requireNonNull(path.getParent());
  }

  static FirnException failure(String verb, Path path, Throwable cause) {
    return new FirnException(
        ErrorCode.STORAGE_UNAVAILABLE, "Cannot " + verb + " " + path + ": " + cause, cause);
  }

  private static Path unfinished(Path file) {
    return file.resolveSibling(file.getFileName() + UNFINISHED);
  }

  private record InPlace(int count) implements Pin {
    @Override
    public void close() {}
  }

  /** Passes over files that vanish during the walk, and names that are not keys. */
  private final class KeyFinder extends SimpleFileVisitor<Path> {
    final Set<String> keys = new TreeSet<>();

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      String name = root.relativize(file.normalize()).toString();
      String key = name.endsWith(UNFINISHED) ? name.substring(0, name.length() - 1) : name;
      if (attributes.isRegularFile() && ObjectKeys.isKey(key)) {
        keys.add(key);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }
  }
}
