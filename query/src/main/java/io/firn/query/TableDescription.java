package io.firn.query;

import static io.firn.query.Answer.flag;
import static io.firn.query.Answer.integer;
import static io.firn.query.Answer.text;

import com.google.common.collect.Lists;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.core.DeclaredColumn;
import io.firn.core.Field;
import io.firn.core.KeyPath;
import io.firn.core.TableSchema;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.RowSource;
import io.firn.query.plan.DeclaredColumns;
import io.firn.query.plan.ShownType;
import io.firn.query.system.SystemTable;
import io.firn.query.value.Target;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer to DESCRIBE TABLE. */
final class TableDescription {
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

  private TableDescription(Snapshot snapshot) {
    schema = snapshot.schema();
    declaration = snapshot.table().declaration();
    rows = snapshot.totals().rows();
  }

  static Answer of(SystemTable table) {
    return new Answer(
        COLUMNS,
        sink ->
            table
                .columns()
                .forEach(column -> sink.row(column.name(), column.typeName(), null, null, null)));
  }

  static Answer of(Snapshot snapshot) {
    TableDescription description = new TableDescription(snapshot);
    return description.declaration.columns().isEmpty()
        ? new Answer(COLUMNS, sink -> description.pathsBelow(KeyPath.ROOT, sink))
        : new Answer(
            Stream.concat(COLUMNS.stream(), Stream.of(flag("nullable"))).toList(),
            description::declared);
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
      row(path, Target.of(ShownType.of(schema.fieldsAt(path))).label(), true, sink);
    }
  }

  private void row(KeyPath path, String type, boolean nullable, RowSource.Sink sink) {
    List<Field> fields = schema.fieldsAt(path);
    long count = fields.stream().mapToLong(Field::count).sum();
    double percent = Math.round(10_000.0 * count / Math.max(1, rows)) / 100.0;
    String storedAs =
        fields.stream().map(field -> field.type().name()).collect(Collectors.joining(", "));
    if (declaration.columns().isEmpty()) {
      sink.row(path.toString(), type, count, percent, storedAs);
    } else {
      sink.row(path.toString(), type, count, percent, storedAs, nullable);
    }
  }
}
