package io.firn.query.shape;

import io.firn.core.RowShaper;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.RowSource;
import io.firn.query.plan.StagedRecords;
import io.firn.query.plan.StagedRecords.Part;
import io.firn.query.value.Conversions;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts records into the table that a query over {@link StagedRecords} reads. */
public record StagedRows(StagedRecords.Used used) {
  public List<ResultColumn> columns() {
    List<String> names = used.columnNames();
    List<ResultColumn> columns = new ArrayList<>();
    for (Part part : used.parts()) {
      columns.add(new ResultColumn(part.name(), ResultType.valueOf(part.type().name())));
    }
    names.stream()
        .skip(columns.size())
        .forEach(name -> columns.add(new ResultColumn(name, ResultType.VARCHAR)));
    return columns;
  }

  public void send(RowShaper.Source record, RowSource.Sink sink) {
    @Nullable Object[] values = new Object[used.parts().size() + used.fields().size()];
    int column = 0;
    for (Part part : used.parts()) {
      values[column++] = part == Part.RECORD ? bytes(record.json()) : Filling.value(record, part);
    }
    List<ByteBuffer> fields = used.fields().isEmpty() ? List.of() : RowText.values(record.json());
    for (int position : used.fields()) {
      values[column++] = position <= fields.size() ? text(fields.get(position - 1)) : null;
    }
    sink.row(values);
  }

  private static byte[] bytes(ByteBuffer json) {
    byte[] bytes = new byte[json.remaining()];
    json.get(json.position(), bytes);
    return bytes;
  }

  private static @Nullable Object text(ByteBuffer json) {
    return Conversions.fromVariant(JsonText.string(json), Target.of(SqlType.VARCHAR));
  }
}
