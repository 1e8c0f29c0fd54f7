package io.firn.typeinfer;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded JSON text that favours what is easy to get wrong. */
record RandomJson(Random random) {
  private static final List<String> KEYS =
      List.of(
          "a",
          "A",
          "\\u0061",
          "b",
          "a.b",
          "",
          "é",
          "}{",
          "\\\"",
          "\\ud800",
          "a long key of many bytes");
  private static final List<String> SCALARS =
      List.of(
          "null",
          "true",
          "false",
          "0",
          "-0",
          "17",
          "9223372036854775808",
          "1" + "0".repeat(40),
          "1.50",
          "1e999",
          "NaN",
          "-Infinity",
          "\"\"",
          "\"NaN\"",
          "\"],[\"",
          "\"\\\\\"",
          "\"\\ud83d\\ude00\\n\"",
          "\"\\udc00\"",
          "\"é😀\"",
          "\"2024-02-29\"",
          "\"2024-01-01 10:00:00\"",
          "\"2024-01-01T10:00:00.123456789+02:00\"");

  String object(int depth) {
    StringJoiner members = new StringJoiner("," + space(), "{" + space(), space() + "}");
    for (int i = random.nextInt(5); i > 0; i--) {
      members.add(
          "\""
              + KEYS.get(random.nextInt(KEYS.size()))
              + "\""
              + space()
              + ":"
              + space()
              + value(depth + 1));
    }
    return members.toString();
  }

  private String value(int depth) {
    int kind = random.nextInt(depth > 3 ? 4 : 6);
    if (kind == 5) {
      return Stream.generate(() -> value(depth + 1))
          .limit(random.nextInt(3))
          .collect(Collectors.joining("," + space(), "[", "]"));
    }
    return kind == 4 ? object(depth) : SCALARS.get(random.nextInt(SCALARS.size()));
  }

  private String space() {
    return random.nextInt(8) > 0 ? "" : random.nextBoolean() ? " " : "\n ";
  }
}
