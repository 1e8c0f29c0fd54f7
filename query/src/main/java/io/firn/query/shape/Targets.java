package io.firn.query.shape;

import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.query.bind.Suggestions;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.SqlError;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The columns of a table that a load fills. */
final class Targets {
  private final Table table;
  private final List<StoredColumn> declared;

  Targets(Table table) {
    this.table = table;
    this.declared = table.declaration().columns().stream().map(StoredColumn::new).toList();
  }

  List<StoredColumn> declared() {
    return declared;
  }

  /** Whether a key that is not declared becomes a column. */
  boolean takesAnyKey() {
    return declared.isEmpty() || table.declaration().evolves();
  }

  Optional<StoredColumn> find(String name) {
    return new Identifier(name, false, 0).select(declared, StoredColumn::name).stream().findFirst();
  }

  /** The columns of these names, none of them twice. */
  List<StoredColumn> named(List<String> names) {
    List<StoredColumn> columns = names.stream().map(this::column).toList();
    Set<String> seen = new HashSet<>();
    for (StoredColumn column : columns) {
      if (!seen.add(column.name())) {
        throw SqlError.invalid("The column " + column.name() + " is named twice");
      }
    }
    return columns;
  }

  /** Those of a COPY's column list, or else all that are declared. */
  List<StoredColumn> listed(List<String> names) {
    List<StoredColumn> columns = names.isEmpty() ? declared : named(names);
    for (StoredColumn column : declared) {
      if (!column.nullable() && !columns.contains(column)) {
        throw SqlError.invalid(
            "The column " + column.name() + " is NOT NULL, so the column list must have it");
      }
    }
    return columns;
  }

  private StoredColumn column(String name) {
    Optional<StoredColumn> found = find(name);
    if (found.isEmpty() && !takesAnyKey()) {
      throw new SqlError(
          ErrorCode.UNKNOWN_COLUMN,
          "The table %s has no column %s.%s"
              .formatted(
                  table.name(),
                  name,
                  Suggestions.nearest(name, declared.stream().map(StoredColumn::name))));
    }
    return found.orElseGet(() -> StoredColumn.inferred(name));
  }
}
