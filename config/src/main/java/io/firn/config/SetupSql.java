package io.firn.config;

import io.firn.core.Secret;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills environment variables into the SQL of {@code setup}. Inside quotes, a value stays text. */
final class SetupSql {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)}");
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)--[^\\n]*|/\\*.*?\\*/|\"[^\"]*\"|'(?:[^'\\\\]++|\\\\.)*+'|\\$\\$.*?\\$\\$|"
              + VARIABLE.pattern());

  private final Given given;
  private final Map<String, String> environment;

  SetupSql(Given given, Map<String, String> environment) {
    this.given = given;
    this.environment = environment;
  }

  List<Secret> scripts() {
    return given.items().orElse(List.of(given.text())).stream()
        .filter(sql -> !sql.isBlank())
        .map(
            sql ->
                PIECE
                    .matcher(sql)
                    .replaceAll(piece -> Matcher.quoteReplacement(fill(piece.group()))))
        .map(Secret::new)
        .toList();
  }

  private String fill(String piece) {
    return switch (piece.charAt(0)) {
      case '-', '/' -> piece;
      case '\'' -> fill(piece, value -> value.replace("\\", "\\\\").replace("'", "''"));
      case '"' -> fill(piece, value -> value.replace("\"", "\"\""));
      default -> fill(piece, value -> value);
    };
  }

  private String fill(String piece, UnaryOperator<String> escape) {
    return VARIABLE
        .matcher(piece)
        .replaceAll(variable -> Matcher.quoteReplacement(escape.apply(value(variable.group(1)))));
  }

  private String value(String variable) {
    String value = environment.get(variable);
    if (value == null) {
      throw Given.invalid(
          "setup (%s) uses the environment variable %s, which is not set"
              .formatted(given.origin(), variable));
    }
    return value;
  }
}
