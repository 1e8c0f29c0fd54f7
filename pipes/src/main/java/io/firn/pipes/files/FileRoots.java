package io.firn.pipes.files;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The folders that stages may read. Links are resolved anew at each use. */
public final class FileRoots {
  private final Settings settings;

  public FileRoots(Settings settings) {
    this.settings = settings;
  }

  /** Tells, for now, whether a real path may be read. */
  public Predicate<Path> allowed() {
    Path data = real(settings.data());
    List<Path> roots =
        Stream.concat(Stream.of(settings.inbox()), settings.stages().fileRoots().stream())
            .map(FileRoots::real)
            .toList();
    // A root that holds the data folder does not open it.
    List<Path> rootsInData =
        roots.stream().filter(root -> root.startsWith(data) && !root.equals(data)).toList();
    List<Path> own =
        Stream.of(settings.store(), settings.cache(), settings.scratch())
            .map(FileRoots::real)
            .toList();
    Path catalog = real(settings.catalogFile());
    return path ->
        (path.startsWith(data) ? rootsInData : roots).stream().anyMatch(path::startsWith)
            && own.stream().noneMatch(path::startsWith)
            && !path.toString().startsWith(catalog.toString());
  }

  /** The real path, or FORBIDDEN. */
  Path require(Path path) {
    Path real = real(path);
    if (!allowed().test(real)) {
      throw new FirnException(
          ErrorCode.FORBIDDEN,
          path
              + " is not allowed: a file:// stage reads only the inbox and the folders in stages.file_roots, and never Firn's own files");
    }
    return real;
  }

  /** Resolves the links in as much of the path as exists. */
  static Path real(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    try {
      return absolute.toRealPath();
    } catch (IOException missing) {
      Path parent = absolute.getParent();
      return parent == null ? absolute : real(parent).resolve(absolute.getFileName());
    }
  }
}
