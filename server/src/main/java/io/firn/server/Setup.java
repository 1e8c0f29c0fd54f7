package io.firn.server;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import io.firn.query.QueryService;
import io.firn.query.exec.ResultFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Runs the statements of the {@code setup} setting. */
final class Setup {
  private Setup() {}

  /** Stops at the first that fails, with INVALID_SETTING. The error never quotes the statement. */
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
                      e.getMessage()));
        }
      }
    }
  }

  static List<String> statements(String script) {
    Script reader = new Script(new StringReader(script), insideStatement -> {});
    List<String> statements = new ArrayList<>();
    try {
      for (var next = reader.next(); next.isPresent(); next = reader.next()) {
        statements.add(next.get().sql());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return statements;
  }
}
