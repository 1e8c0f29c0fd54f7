package io.firn.catalog;

import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A {@link Load} as the columns of {@code loads}. */
final class LoadRows {
  static final String COLUMNS =
      "id, started_at, file_name, status, change_kind, finished_at, input_bytes, rows_loaded,"
          + " rows_rejected, first_error, record_path, staged";

  private LoadRows() {}

  static void insert(Handle handle, Table table, List<Commit.FinishedLoad> loads) {
    List<Load> requests = new ArrayList<>();
    List<Load> others = new ArrayList<>();
    loads.forEach(each -> (isCleanRequest(each.load()) ? requests : others).add(each.load()));
    Plain.inRoundNumbers(requests).forEach(some -> insertRequests(handle, table, some));
    Plain.inRoundNumbers(others).forEach(some -> insertWhole(handle, table, some));
    noteLatestOfPipes(handle, table, loads);
    for (Commit.FinishedLoad finished : loads) {
      finished
          .source()
          .ifPresent(
              source ->
                  handle.execute(
                      "INSERT INTO load_sources (table_id, load_id, body) VALUES (?, ?, ?)",
                      table.id(),
                      finished.load().origin().loadId(),
                      source.encode()));
    }
  }

  private static boolean isCleanRequest(Load load) {
    return load.origin().fileName() == null
        && load.status() == Load.Status.LOADED
        && load.change() == Load.Change.NEW
        && load.finishedAt().isPresent()
        && load.rowsRejected() == 0
        && load.firstError().isEmpty()
        && load.recordPath().isEmpty()
        && load.staged().isEmpty();
  }

  /** A busy table has tens of thousands of these a second, so only what differs is sent. */
  private static void insertRequests(Handle handle, Table table, List<Load> loads) {
    List<Object> values = new ArrayList<>(List.of(table.id()));
    for (Load load : loads) {
      Collections.addAll(
          values,
          load.origin().loadId(),
          load.origin().loadTimeMicros(),
          Micros.of(load.finishedAt().orElseThrow()),
          load.inputBytes(),
          load.rowsLoaded());
    }
    String sql =
        "INSERT INTO loads (table_id, status, change_kind, rows_rejected, id, started_at, finished_at, input_bytes, rows_loaded)"
            + " SELECT ?, 'LOADED', 'NEW', 0, * FROM (VALUES "
            + Plain.repeat("(?,?,?,?,?)", loads.size())
            + ") AS requests";
    Plain.change(handle, sql, values.toArray());
  }

  private static void insertWhole(Handle handle, Table table, List<Load> loads) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Load load : loads) {
      values.add(load.origin().loadId());
      values.add(load.origin().loadTimeMicros());
      values.add(StoredText.encode(Optional.ofNullable(load.origin().fileName())));
      values.add(load.status().name());
      values.add(load.change().name());
      values.add(load.finishedAt().map(Micros::of).orElse(null));
      values.add(load.inputBytes());
      values.add(load.rowsLoaded());
      values.add(load.rowsRejected());
      values.add(StoredText.encode(load.firstError()));
      values.add(StoredText.encode(load.recordPath()));
      values.add(load.staged().map(LoadRows::encode).orElse(null));
      values.add(table.id());
    }
    String rows = Plain.repeat("(?,?,?,?,?,?,?,?,?,?,?,?,?)", loads.size());
    Plain.change(
        handle, "INSERT INTO loads (" + COLUMNS + ", table_id) VALUES " + rows, values.toArray());
  }

  private static void noteLatestOfPipes(
      Handle handle, Table table, List<Commit.FinishedLoad> loads) {
    Map<TableName, Long> latest = new LinkedHashMap<>();
    for (Commit.FinishedLoad finished : loads) {
      Load load = finished.load();
      if (load.status() != Load.Status.LOAD_FAILED) {
        load.staged()
            .flatMap(Load.Staged::pipe)
            .ifPresent(pipe -> latest.put(pipe, load.origin().loadId()));
      }
    }
    latest.forEach(
        (pipe, loadId) ->
            handle.execute(
                """
                INSERT INTO latest_pipe_loads (table_id, pipe_hash, load_id) VALUES (?, ?, ?)
                ON CONFLICT (table_id, pipe_hash) DO UPDATE SET load_id = excluded.load_id""",
                table.id(),
                TableRows.hash(pipe),
                loadId));
  }

  private static byte[] encode(Load.Staged staged) {
    Encoder out = new Encoder();
    out.text(staged.location());
    out.optional(staged.pipe(), out::name);
    out.signed(staged.storedBytes());
    return out.toBytes();
  }

  private static Load.Staged decode(byte[] staged) {
    Decoder in = new Decoder(staged, 0);
    return new Load.Staged(in.text(), in.optional(in::name), in.signed());
  }

  static Load read(ResultSet row) throws SQLException {

    return new Load(
        readOrigin(row),
        Load.Status.valueOf(row.getString("status")),
        Load.Change.valueOf(row.getString("change_kind")),
        Micros.readOptional(row, "finished_at"),
        row.getLong("input_bytes"),
        row.getLong("rows_loaded"),
        row.getLong("rows_rejected"),
        StoredText.readOptional(row, "first_error"),
        StoredText.readOptional(row, "record_path"),
        Optional.ofNullable(row.getBytes("staged")).map(LoadRows::decode));
  }

  static RowOrigin readOrigin(ResultSet row) throws SQLException {
    return new RowOrigin(
        row.getLong("id"),
        row.getLong("started_at"),
        StoredText.readOptional(row, "file_name").orElse(null));
  }
}
