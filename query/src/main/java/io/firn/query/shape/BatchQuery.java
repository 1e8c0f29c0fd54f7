package io.firn.query.shape;

import io.firn.core.RowShaper;
import io.firn.query.exec.BatchEngine;
import io.firn.query.exec.Plan;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.RowSource;
import io.firn.query.exec.ScanStats;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Filter;
import io.firn.query.plan.SqlWriter;
import io.firn.query.plan.StagedRecords;
import io.firn.query.plan.StagedRecords.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out some text values for each record of a batch, in one statement. */
final class BatchQuery {
  private final BatchEngine engine;
  private final String sql;
  private final List<Plan.Output> outputs;
  private final List<Part> parts;
  private final List<ResultColumn> inputs;

  /** The queries over one {@code records} share a writer, and the first uses all that any does. */
  BatchQuery(BatchEngine engine, SqlWriter writer, StagedRecords records, List<Bound> values) {
    this.engine = engine;
    String list = values.stream().map(writer::expression).collect(Collectors.joining(", "));
    sql = "SELECT " + list + " FROM " + records.sql(writer, Filter.always());
    outputs = Collections.nCopies(values.size(), new Plan.Output(""));
    // A table needs a column.
    parts = records.used().isEmpty() ? List.of(Part.LOAD_TIME) : records.used();
    inputs =
        parts.stream()
            .map(part -> new ResultColumn(part.name(), ResultType.valueOf(part.type().name())))
            .toList();
  }

  /** The values of each record, in order. */
  List<@Nullable String[]> run(List<RowShaper.Source> records) {
    RowSource rows =
        sink -> {
          @Nullable Object[] values = new Object[parts.size()];
          for (RowShaper.Source record : records) {
            for (int i = 0; i < values.length; i++) {
              values[i] = Filling.value(record, parts.get(i));
            }
            sink.row(values);
          }
        };
    Plan.TemporaryTable table = new Plan.TemporaryTable(StagedRecords.TABLE, inputs, rows);
    List<@Nullable String[]> results = new ArrayList<>(records.size());
    engine.run(
        new Plan(sql, outputs, ScanStats.NONE, List.of(table)),
        values -> results.add(Arrays.copyOf(values, values.length, String[].class)));
    return results;
  }
}
