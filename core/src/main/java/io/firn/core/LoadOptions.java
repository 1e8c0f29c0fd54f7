package io.firn.core;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
    boolean replaceInvalidCharacters,
    boolean allowDuplicate,
    boolean stripNullValues,
    Optional<OnError> onError,
    OnChangedFile onChangedFile,
    boolean force) {

  public enum Format {
    JSON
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
          "REPLACE_INVALID_CHARACTERS",
          "ALLOW_DUPLICATE",
          "STRIP_NULL_VALUES",
          "COMPRESSION",
          "DATE_FORMAT",
          "TIME_FORMAT",
          "TIMESTAMP_FORMAT",
          "ENABLE_OCTAL",
          "TRIM_SPACE",
          "SKIP_BYTE_ORDER_MARK",
          "MULTI_LINE",
          "ON_ERROR",
          "ON_CHANGED_FILE",
          "FORCE");

  /** Checks options as users write them. Names and keywords ignore case; later maps win. */
  public static LoadOptions parse(List<Map<String, String>> layers) {
    Map<String, String> given = new HashMap<>();
    for (Map<String, String> layer : layers) {
      layer.forEach((name, value) -> given.put(knownName(name), value));
    }
    // These only confirm what happens anyway.
    keyword(given, "COMPRESSION", List.of("AUTO", "GZIP", "ZSTD", "NONE"));
    Stream.of("DATE_FORMAT", "TIME_FORMAT", "TIMESTAMP_FORMAT")
        .forEach(name -> keyword(given, name, List.of("AUTO")));
    Stream.of("ENABLE_OCTAL", "TRIM_SPACE").forEach(name -> keyword(given, name, List.of(false)));
    Stream.of("SKIP_BYTE_ORDER_MARK", "MULTI_LINE")
        .forEach(name -> keyword(given, name, List.of(true)));
    return new LoadOptions(
        keyword(given, "TYPE", List.of(Format.values())),
        flag(given, "STRIP_OUTER_ARRAY"),
        Optional.ofNullable(given.get("RECORD_PATH")),
        Optional.ofNullable(given.get("ENCODING")).map(LoadOptions::charset),
        flag(given, "REPLACE_INVALID_CHARACTERS").orElse(false),
        flag(given, "ALLOW_DUPLICATE").orElse(true),
        flag(given, "STRIP_NULL_VALUES").orElse(false),
        Optional.ofNullable(given.get("ON_ERROR")).map(OnError::parse),
        keyword(given, "ON_CHANGED_FILE", List.of(OnChangedFile.values()))
            .orElse(OnChangedFile.APPEND),
        flag(given, "FORCE").orElse(false));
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

  private static Optional<Boolean> flag(Map<String, String> given, String name) {
    return keyword(given, name, List.of(true, false));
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
