package io.firn.ingest;

import com.google.common.io.Files;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What an input's name or media type says about its content.
 *
 * @param unsupported the format it names, if that is not JSON
 */
record FormatHint(boolean lineDelimited, boolean compressed, Optional<String> unsupported) {
  private static final Set<String> COMPRESSED = Set.of("gz", "gzip", "zst", "zstd");
  private static final Set<String> LINE_DELIMITED =
      Set.of("ndjson", "jsonl", "ldjson", "jsonlines");
  private static final Set<String> OTHER_FORMATS =
      Set.of(
          "csv", "tsv", "xml", "avro", "parquet", "orc", "xlsx", "zip", "tar", "tgz", "bz2", "xz",
          "7z", "lz4", "snappy");

  static FormatHint ofFileName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    boolean compressed = COMPRESSED.contains(Files.getFileExtension(lower));
    return of(
        Files.getFileExtension(compressed ? Files.getNameWithoutExtension(lower) : lower),
        compressed);
  }

  /** From a subtype such as {@code x-ndjson} or {@code atom+xml}. */
  static FormatHint ofMediaSubtype(String subtype) {
    String last =
        subtype.substring(
            Math.max(
                    subtype.lastIndexOf('-'),
                    Math.max(subtype.lastIndexOf('+'), subtype.lastIndexOf('.')))
                + 1);
    return of(last, COMPRESSED.contains(last));
  }

  FormatHint asCompressed() {
    return new FormatHint(lineDelimited, true, unsupported);
  }

  private static FormatHint of(String format, boolean compressed) {
    return new FormatHint(
        LINE_DELIMITED.contains(format),
        compressed,
        Optional.of(format).filter(OTHER_FORMATS::contains));
  }
}
