package io.firn.server.cli;

import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;

/** Wording and escaping for what commands print. */
final class Text {
  private Text() {}

  /** Spells out the characters with which data could move the cursor or reorder a line. */
  static String harmless(String text) {
    int plain = 0;
    while (plain < text.length() && !isHarmful(text.charAt(plain))) {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length()).append(text, 0, plain);
    for (int i = plain; i < text.length(); i++) {
      appendHarmless(safe, text.charAt(i));
    }
    return safe.toString();
  }

  static void appendHarmless(StringBuilder safe, char character) {
    int named = "\n\r\t".indexOf(character);
    if (named >= 0) {
      safe.append('\\').append("nrt".charAt(named));
    } else if (isHarmful(character)) {
      safe.append("\\u").append(HexFormat.of().toHexDigits(character));
    } else {
      safe.append(character);
    }
  }

  static String harmlessLines(String text) {
    return text.lines().map(Text::harmless).collect(Collectors.joining("\n"));
  }

  /** Such as "1 row" and "1,200 rows". */
  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** Controls, line separators, and the overrides and isolates of text direction. */
  private static boolean isHarmful(char character) {
    return Character.isISOControl(character)
        || (character >= 0x2028 && character <= 0x202E)
        || (character >= 0x2066 && character <= 0x2069);
  }
}
