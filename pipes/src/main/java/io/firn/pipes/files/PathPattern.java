package io.firn.pipes.files;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Compiles PATTERN for an engine that never backtracks, so matching takes linear time. */
public final class PathPattern {
  private static final int MAX_CHARACTERS = 1000;
  private static final long MAX_EXPANDED = 50_000;
  private static final Pattern REPEAT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}");

  private PathPattern() {}

  public static Pattern compile(String pattern) {
    if (pattern.length() > MAX_CHARACTERS || expandedSize(pattern) > MAX_EXPANDED) {
      throw Options.invalid(
          "PATTERN is too large: it may have %d characters, and about %d with its {n} repeats written out"
              .formatted(MAX_CHARACTERS, MAX_EXPANDED));
    }
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw Options.invalid(
          "PATTERN must be a regular expression in RE2 syntax, such as '.*[.]json': %s at '%s'"
              .formatted(e.getDescription(), e.getPattern()));
    }
  }

  /** An upper bound. The engine writes repeats out, so nested ones would exhaust the memory. */
  private static double expandedSize(String pattern) {
    double size = pattern.length();
    double copies = 1;
    for (Matcher repeat = REPEAT.matcher(pattern); repeat.find(); ) {
      String most = repeat.group(2);
      int count = Integer.parseInt(most == null || most.isEmpty() ? repeat.group(1) : most);
      if (pattern.startsWith(")", repeat.start() - 1)
          || pattern.startsWith("\\E", repeat.start() - 2)) {
        copies *= Math.max(1, count);
      } else {
        size += count;
      }
    }
    return size * copies;
  }
}
