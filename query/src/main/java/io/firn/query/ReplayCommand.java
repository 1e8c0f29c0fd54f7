package io.firn.query;

import static io.firn.query.exec.Answer.integer;
import static io.firn.query.exec.Answer.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Replayable;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.load.Recoverer;
import io.firn.query.sql.Checkup;
import io.firn.query.sql.Statement;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** REPLAY REJECTS: runs the query that picks and mends them, and hands them over load by load. */
final class ReplayCommand {
  /** Runs a query, and writes its rows as NDJSON. */
  interface Queries {
    void run(Statement.Select select, OutputStream rows);
  }

  private static final int REJECTS_PER_COMMIT = 10_000;
  private static final int CHARACTERS_PER_COMMIT = 8 << 20;
  private static final List<ResultColumn> COLUMNS =
      List.of(integer("rows_loaded"), integer("still_rejected"), text("first_error"));

  private final Recoverer recoverer;
  private final Table table;
  private final Checkup.Replay statement;
  private final Runnable check;
  private final List<Replayable> waiting = new ArrayList<>();
  private long characters;
  private long loaded;
  private long failed;
  private Optional<String> firstError = Optional.empty();

  ReplayCommand(Recoverer recoverer, Table table, Checkup.Replay statement, Runnable check) {
    this.recoverer = recoverer;
    this.table = table;
    this.statement = statement;
    this.check = check;
  }

  /** The rejects go through a file, so that the query has ended before the first commit. */
  Answer run(Queries queries, Path scratch) {
    try {
      Path spool = Files.createTempFile(Files.createDirectories(scratch), "replay", null);
      try {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(spool))) {
          queries.run(statement.rejects().apply(table.name().toString()), out);
        }
        replayAll(spool);
      } finally {
        Files.delete(spool);
      }
    } catch (IOException e) {
      throw new FirnException(
          ErrorCode.STORAGE_UNAVAILABLE, "Cannot use the scratch folder: " + e.getMessage(), e);
    }
    return new Answer(COLUMNS, sink -> sink.row(loaded, failed, firstError.orElse(null)));
  }

  private void replayAll(Path spool) throws IOException {
    JsonFactory json =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
            .build();
    try (JsonParser rows = json.createParser(spool.toFile())) {
      while (rows.nextToken() != null) {
        Replayable reject =
            new Replayable(number(rows), number(rows), number(rows), string(rows), string(rows));
        rows.nextToken();
        if (!waiting.isEmpty()
            && (waiting.get(0).loadId() != reject.loadId()
                || waiting.size() == REJECTS_PER_COMMIT
                || characters > CHARACTERS_PER_COMMIT)) {
          commit();
        }
        waiting.add(reject);
        characters += reject.record().length();
      }
    }
    if (!waiting.isEmpty()) {
      commit();
    }
  }

  private static long number(JsonParser rows) throws IOException {
    rows.nextValue();
    return rows.getLongValue();
  }

  private static String string(JsonParser rows) throws IOException {
    return rows.nextValue() == JsonToken.VALUE_NULL ? "" : rows.getText();
  }

  private void commit() {
    check.run();
    long loadId = waiting.get(0).loadId();
    Recoverer.Replayed result = recoverer.replay(table, loadId, waiting, statement.overrides());
    loaded += result.loaded();
    failed += result.failed();
    firstError =
        firstError.or(() -> result.firstError().map(error -> "Load " + loadId + ", " + error));
    waiting.clear();
    characters = 0;
  }
}
