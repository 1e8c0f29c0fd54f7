package io.firn.pipes.files;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.re2j.Pattern;
import io.firn.ingest.NotData;
import java.util.List;
import java.util.Optional;

/** Which of a stage's files a statement or pipe means: those at a location that match a pattern. */
final class Selection {
  private final String location;
  private final Optional<Pattern> pattern;

  /** {@code location} is a plain prefix of paths, and need not end at a slash. */
  Selection(String location, Optional<String> pattern) {
    this.location = relative(location);
    this.pattern = pattern.map(PathPattern::compile);
  }

  static String asFolder(String path) {
    return path.isEmpty() || path.endsWith("/") ? path : path + "/";
  }

  private static String relative(String path) {
    return CharMatcher.is('/').trimLeadingFrom(path);
  }

  String location() {
    return location;
  }

  /** The path of a name in FILES. */
  String below(String name) {
    return name.isEmpty() ? location : asFolder(location) + relative(name);
  }

  /** Where REFRESH's prefix leads: straight on from the location, and into it as a folder. */
  List<String> continuedBy(String prefix) {
    boolean isOpenEnded = !asFolder(location).equals(location);
    return isOpenEnded && !prefix.isEmpty() && !prefix.startsWith("/")
        ? List.of(below(prefix), location + prefix)
        : List.of(below(prefix));
  }

  /** For a pipe, whose pattern is over the path after the location. */
  boolean pipeLoads(String path) {
    return path.startsWith(location) && isData(path) && matches(afterLocation(path));
  }

  /** For COPY and LIST, whose pattern may also be over the full path, as in Snowflake. */
  boolean statementMatches(FileSource source, String path) {
    return matches(afterLocation(path)) || matches(source.fullPath(path));
  }

  /** Folders that the location names outright are wanted, whatever they are called. */
  boolean isData(String path) {
    String unnamed = path.substring(location.lastIndexOf('/') + 1);
    return !unnamed.isEmpty()
        && !unnamed.endsWith("/")
        && Splitter.on('/').omitEmptyStrings().splitToStream(unnamed).noneMatch(NotData::matches);
  }

  private String afterLocation(String path) {
    return relative(path.substring(location.length()));
  }

  private boolean matches(String text) {
    return pattern.isEmpty() || pattern.get().matches(text);
  }
}
