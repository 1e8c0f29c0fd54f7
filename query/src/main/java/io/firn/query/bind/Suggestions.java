package io.firn.query.bind;

import io.firn.core.KeyPath;
import io.firn.query.sql.Identifier;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name may have meant. */
public final class Suggestions {
  /** Longer names are compared by their start, which keeps a suggestion cheap. */
  private static final int COMPARED_LENGTH = 100;

  private Suggestions() {}

  /** A sentence that suggests the nearest name, with a space before it; empty if there is none. */
  public static String nearest(String written, Stream<String> names) {
    String wanted = comparable(written);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return names
        .min(Comparator.comparingInt(name -> distance.apply(wanted, comparable(name))))
        .map(name -> " Did you mean " + name + "?")
        .orElse("");
  }

  static String nearestKey(Identifier written, Stream<String> keys) {
    return nearest(
        written.text(),
        keys.map(key -> key.startsWith("METADATA$") ? key : KeyPath.of(key).toString()));
  }

  private static String comparable(String name) {
    return name.substring(0, Math.min(name.length(), COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
  }
}
