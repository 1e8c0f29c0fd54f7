package io.firn.query.show;

import static io.firn.query.exec.Answer.flag;
import static io.firn.query.exec.Answer.integer;
import static io.firn.query.exec.Answer.text;

import com.google.common.collect.Lists;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.core.DeclaredColumn;
import io.firn.core.Field;
import io.firn.core.KeyPath;
import io.firn.core.TableSchema;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.RowSource;
import io.firn.query.pin.PinReport;
import io.firn.query.plan.DeclaredColumns;
import io.firn.query.plan.ShownType;
import io.firn.query.system.SystemTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** The answer to DESCRIBE TABLE. */
public final class TableDescription {
  private static final List<ResultColumn> COLUMNS =
      List.of(
          text("name"),
          text("type"),
          integer("occurrences"),
          new ResultColumn("percent", ResultType.DOUBLE),
          text("stored_as"));

  private final TableSchema schema;
  private final Table.Declaration declaration;
  private final long rows;
  private final PinReport pins;

  private TableDescription(Snapshot snapshot) {
    schema = snapshot.schema();
    declaration = snapshot.table().declaration();
    rows = snapshot.totals().rows();
    pins = new PinReport(snapshot);
  }

  public static Answer of(SystemTable table) {
    return new Answer(
        COLUMNS,
        sink ->
            table
                .columns()
                .forEach(column -> sink.row(column.name(), column.typeName(), null, null, null)));
  }

  public static Answer of(Snapshot snapshot) {
    TableDescription description = new TableDescription(snapshot);
    boolean inferred = description.declaration.columns().isEmpty();
    List<ResultColumn> columns = new ArrayList<>(COLUMNS);
    if (!inferred) {
      columns.add(flag("nullable"));
    }
    if (!description.schema.pins().isEmpty()) {
      columns.addAll(PinReport.COLUMNS);
    }
    return new Answer(
        columns,
        inferred ? sink -> description.pathsBelow(KeyPath.ROOT, sink) : description::declared);
  }

  private void declared(RowSource.Sink sink) {
    for (DeclaredColumn column : DeclaredColumns.shown(declaration, schema)) {
      KeyPath path = KeyPath.of(column.name());
      row(path, column.type(), column.nullable(), sink);
      pathsBelow(path, sink);
    }
  }

  /** Each path comes after its parent, and siblings in order of first appearance. */
  private void pathsBelow(KeyPath top, RowSource.Sink sink) {
    Deque<KeyPath> pending = new ArrayDeque<>(schema.children(top));
    while (!pending.isEmpty()) {
      KeyPath path = pending.removeFirst();
      Lists.reverse(schema.children(path)).forEach(pending::addFirst);
      row(path, ShownType.target(schema, path).label(), true, sink);
    }
  }

  private void row(KeyPath path, String type, boolean nullable, RowSource.Sink sink) {
    List<Field> fields = schema.fieldsAt(path);
    long count = pins.occurrences(path);
    double percent = Math.round(10_000.0 * count / Math.max(1, rows)) / 100.0;
    String storedAs =
        fields.stream().map(field -> field.type().name()).collect(Collectors.joining(", "));
    Object[] row =
        declaration.columns().isEmpty()
            ? new Object[] {path.toString(), type, count, percent, storedAs}
            : new Object[] {path.toString(), type, count, percent, storedAs, nullable};
    sink.row(schema.pins().isEmpty() ? row : pins.extend(path, row));
  }
}
