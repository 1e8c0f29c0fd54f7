package io.firn.core;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Format and copy options under their Snowflake names, checked. An empty component was not given.
 *
 * @param recordPath the top-level key whose array holds the records
 */
public record LoadOptions(
    Optional<Format> format,
    Optional<Boolean> stripOuterArray,
    Optional<String> recordPath,
    Optional<Charset> encoding,
    Optional<OnError> onError,
    OnChangedFile onChangedFile,
    boolean force) {

  public enum Format {
    JSON
  }

  public enum OnError {
    CONTINUE,
    SKIP_FILE
  }

  public enum OnChangedFile {
    APPEND,
    SKIP
  }

  private static final List<String> NAMES =
      List.of(
          "TYPE",
          "STRIP_OUTER_ARRAY",
          "RECORD_PATH",
          "ENCODING",
          "ON_ERROR",
          "ON_CHANGED_FILE",
          "FORCE");

  /** Checks options as users write them. Names and keywords ignore case; later maps win. */
  public static LoadOptions parse(List<Map<String, String>> layers) {
    Map<String, String> given = new HashMap<>();
    for (Map<String, String> layer : layers) {
      layer.forEach((name, value) -> given.put(knownName(name), value));
    }
    return new LoadOptions(
        keyword(given, "TYPE", List.of(Format.values())),
        keyword(given, "STRIP_OUTER_ARRAY", List.of(true, false)),
        Optional.ofNullable(given.get("RECORD_PATH")),
        Optional.ofNullable(given.get("ENCODING")).map(LoadOptions::charset),
        keyword(given, "ON_ERROR", List.of(OnError.values())),
        keyword(given, "ON_CHANGED_FILE", List.of(OnChangedFile.values()))
            .orElse(OnChangedFile.APPEND),
        keyword(given, "FORCE", List.of(true, false)).orElse(false));
  }

  private static String knownName(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    if (!NAMES.contains(upper)) {
      throw new FirnException(
          ErrorCode.INVALID_OPTION,
          "Unknown option '" + name + "'; the options are " + String.join(", ", NAMES));
    }
    return upper;
  }

  private static <T> Optional<T> keyword(Map<String, String> given, String name, List<T> allowed) {
    String value = given.get(name);
    if (value == null) {
      return Optional.empty();
    }
    for (T candidate : allowed) {
      if (String.valueOf(candidate).equalsIgnoreCase(value)) {
        return Optional.of(candidate);
      }
    }
    throw new FirnException(
        ErrorCode.INVALID_OPTION, name + " cannot be '" + value + "'; use one of " + allowed);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new FirnException(
          ErrorCode.INVALID_OPTION,
          "ENCODING cannot be '" + name + "'; use a name such as UTF-8, UTF-16LE or WINDOWS-1252",
          e);
    }
  }
}
