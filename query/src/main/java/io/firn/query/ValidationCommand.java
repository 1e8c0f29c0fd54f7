package io.firn.query;

import static io.firn.query.exec.Answer.integer;
import static io.firn.query.exec.Answer.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Copy;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.FixedColumn;
import io.firn.core.RecordVisitor;
import io.firn.core.Reject;
import io.firn.core.RowShaper;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.load.Inspector;
import io.firn.query.sql.Validation;
import io.firn.query.value.JsonText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** COPY INTO with VALIDATION_MODE, which loads nothing. */
final class ValidationCommand {
  /** The answer is held in memory, as the time limit does not cover reading the files. */
  private static final int MAX_CHARACTERS = 32 << 20;

  private static final int ROW_OVERHEAD = 64;

  private static final List<ResultColumn> ERRORS =
      List.of(
          text("error"),
          text("file"),
          integer("line"),
          integer("character"),
          text("rejected_record"));

  private final Inspector inspector;
  private final Runnable check;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private long characters;

  ValidationCommand(Inspector inspector, Runnable check) {
    this.inspector = inspector;
    this.check = check;
  }

  Answer run(Copy copy, Validation mode, Table table) {
    List<ResultColumn> columns =
        mode instanceof Validation.Rows first
            ? firstRows(copy, first.count(), table)
            : errors(((Validation.Errors) mode).all() ? copy.forced() : copy);
    return new Answer(columns, sink -> rows.forEach(sink::row));
  }

  private List<ResultColumn> errors(Copy copy) {
    inspector.validate(
        copy,
        new RecordVisitor() {
          @Override
          public boolean row(RowShaper.Source source, ByteBuffer json) {
            return true;
          }

          @Override
          public boolean rejected(String fileName, Reject reject) {
            boolean placed = reject.line() > 0;
            keep(
                reject.error().length() + reject.record().length(),
                reject.error(),
                fileName,
                placed ? reject.line() : null,
                placed ? reject.column() : null,
                placed ? reject.record() : null);
            if (characters > MAX_CHARACTERS) {
              keep(
                  0,
                  "There are too many errors to show; reading stopped here",
                  fileName,
                  null,
                  null,
                  null);
            }
            return characters <= MAX_CHARACTERS;
          }
        },
        check);
    return ERRORS;
  }

  /** Each value is JSON, as it would be stored. */
  private List<ResultColumn> firstRows(Copy copy, long count, Table table) {
    Map<String, Integer> places = new LinkedHashMap<>();
    table.declaration().columns().forEach(column -> places.put(column.name(), places.size()));
    List<Map<String, String>> found = new ArrayList<>();
    inspector.validate(
        copy, new FirstRows(count, (source, json) -> found.add(members(json))), check);
    found.forEach(row -> row.keySet().forEach(key -> places.putIfAbsent(key, places.size())));
    if (places.isEmpty()) {
      places.put(FixedColumn.RAW.columnName(), 0);
    }
    for (Map<String, String> row : found) {
      keep((long) Long.BYTES * places.size(), places.keySet().stream().map(row::get).toArray());
      refuseTooMuch();
    }
    return places.keySet().stream()
        .map(name -> new ResultColumn(name, ResultType.VARIANT))
        .toList();
  }

  private Map<String, String> members(ByteBuffer json) {
    characters += json.remaining() + ROW_OVERHEAD;
    refuseTooMuch();
    if (json.get(json.position()) != '{') {
      return Map.of(FixedColumn.RAW.columnName(), UTF_8.decode(json.duplicate()).toString());
    }
    Map<String, String> members = new LinkedHashMap<>();
    JsonText.members(json, (key, value) -> members.put(key, UTF_8.decode(value).toString()));
    characters += (long) ROW_OVERHEAD * members.size();
    return members;
  }

  private void refuseTooMuch() {
    if (characters > MAX_CHARACTERS) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "VALIDATION_MODE returns at most 32 MB of rows; ask for fewer, or SELECT from the stage");
    }
  }

  private void keep(long size, @Nullable Object... row) {
    characters += size + ROW_OVERHEAD;
    rows.add(row);
  }
}
