package io.firn.server.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What became of one uploaded file.
 *
 * @param errors the first few causes, each with its place
 */
record FileOutcome(String status, long loaded, long rejected, List<String> errors) {
  private static final String FAILED = "LOAD_FAILED";
  private static final String SKIPPED = "LOAD_SKIPPED";
  private static final int ERRORS_SHOWN = 3;

  static FileOutcome failure(String cause) {
    return new FileOutcome(FAILED, 0, 0, List.of(cause));
  }

  static FileOutcome read(InputStream reply) throws IOException {
    JsonParser parser = Json.parser(reply);
    Map<String, String> fields = new HashMap<>();
    List<String> errors = new ArrayList<>();
    Json.readFields(
        parser,
        name -> {
          if (name.equals("errors")) {
            while (Json.nextElement(parser)) {
              Map<String, String> error = Json.textFields(parser);
              errors.add(
                  "line %s, column %s: %s"
                      .formatted(error.get("line"), error.get("column"), error.get("error")));
            }
          } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            fields.put(name, parser.getText());
          }
        });
    // The first error is the first reject again, unless the file as a whole could not be read.
    String firstError = fields.get("firstError");
    if (firstError != null && !errors.contains(firstError)) {
      errors.add(0, firstError);
    }
    return new FileOutcome(
        fields.getOrDefault("status", FAILED),
        Long.parseLong(fields.getOrDefault("loaded", "0")),
        Long.parseLong(fields.getOrDefault("rejected", "0")),
        errors.stream().limit(ERRORS_SHOWN).toList());
  }

  boolean failed() {
    return status.equals(FAILED);
  }

  boolean skipped() {
    return status.equals(SKIPPED);
  }

  String describe(String file) {
    String detail = skipped() ? "loaded before" : counts(loaded, rejected);
    return Stream.concat(
            Stream.of(file + ": " + status + ", " + detail), errors.stream().map("  "::concat))
        .map(Text::harmless)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  static String counts(long loaded, long rejected) {
    return Text.count(loaded, "row") + " loaded, " + Text.count(rejected, "reject");
  }
}
