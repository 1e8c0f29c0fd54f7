package io.firn.server;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import io.firn.query.QueryService;
import io.firn.query.exec.ResultFormat;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the statements of the {@code setup} setting. */
final class Setup {
  private static final String COMMENT = "(?:--|//)[^\\n]*+|/\\*.*?\\*/";
  private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\"|\\$\\$.*?\\$\\$";
  private static final Pattern STATEMENT =
      Pattern.compile("(?s)(?:" + COMMENT + "|" + QUOTED + "|\\w[\\w$]*+|[^;])++");
  private static final Pattern BLANK = Pattern.compile("(?s)(?:\\s|" + COMMENT + ")*+");
  private static final Pattern MAY_HOLD_SECRET = Pattern.compile("(?i)stage|credentials|aws_");
  private static final Pattern PLACE = Pattern.compile("(?i)line \\d+, column \\d+");

  private Setup() {}

  /** Stops at the first that fails, with INVALID_SETTING. */
  static void run(List<Secret> entries, QueryService queries) {
    for (int entry = 0; entry < entries.size(); entry++) {
      List<String> statements = statements(entries.get(entry).reveal());
      for (int at = 0; at < statements.size(); at++) {
        try {
          queries
              .newRun(statements.get(at), List.of())
              .writeTo(ResultFormat.JSON, OutputStream.nullOutputStream());
        } catch (FirnException e) {
          throw new FirnException(
              ErrorCode.INVALID_SETTING,
              "Entry %d of setup failed%s: %s"
                  .formatted(
                      entry + 1,
                      statements.size() > 1 ? " in its statement " + (at + 1) : "",
                      cause(e, entries.get(entry))));
        }
      }
    }
  }

  static List<String> statements(String script) {
    return STATEMENT
        .matcher(script)
        .results()
        .map(MatchResult::group)
        .filter(text -> !BLANK.matcher(text).matches())
        .map(String::strip)
        .toList();
  }

  /**
   * A syntax error quotes what it found, and a variable with a quote in it can put a secret there.
   */
  private static String cause(FirnException failure, Secret entry) {
    if (failure.code() != ErrorCode.SYNTAX_ERROR
        || !MAY_HOLD_SECRET.matcher(entry.reveal()).find()) {
      return failure.getMessage();
    }
    Matcher place = PLACE.matcher(failure.getMessage());
    return "a syntax error"
        + (place.find() ? " at " + place.group().toLowerCase(Locale.ROOT) : "")
        + ". The text is not shown, as it may hold a secret";
  }
}
