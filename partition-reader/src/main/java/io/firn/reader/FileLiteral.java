package io.firn.reader;

import java.nio.file.Path;

/** Names files in DuckDB's SQL, where a path is a pattern. */
public final class FileLiteral {
  private FileLiteral() {}

  /** A string literal that matches this file alone. */
  public static String of(Path file) {
    String path = file.toString();
    // No pattern matches a backslash in a name, and DuckDB then tries the text as a plain path.
    String pattern = path.contains("\\") ? path : path.replaceAll("[*?\\[]", "[$0]");
    return "'" + pattern.replace("'", "''") + "'";
  }
}
