package io.firn.catalog;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Creating, finding and reading tables. Names ignore case. */
public interface Tables {
  /** The views, which take their names from the same stock. */
  Views views();

  Containers containers();

  HybridRows hybridRows();

  Optional<Table> find(TableName name);

  List<Table> list();

  /**
   * Fails with TABLE_EXISTS, ALREADY_EXISTS for a view's name, or INVALID_NAME in a read-only
   * schema.
   */
  Table create(TableName name, Table.Declaration declaration);

  default Table create(TableName name) {
    return create(name, Table.Declaration.INFERRED);
  }

  /** Drops any table of this name and creates an empty one, atomically. */
  Table replace(TableName name, Table.Declaration declaration);

  Table findOrCreate(TableName name);

  /** Returns whether there was such a table. Snapshots already open stay readable. */
  boolean drop(TableName name);

  /** When a table of this name was last dropped. */
  Optional<Instant> droppedAt(TableName name);

  /** Replaces the table's options. */
  void setFileFormat(Table table, Map<String, String> fileFormat);

  /** Switches ENABLE_SCHEMA_EVOLUTION. */
  void setEvolves(Table table, boolean evolves);

  Comments comments(Table table);

  void setComments(Table table, Comments comments);

  /** The table as of its latest commit. Fails with UNKNOWN_TABLE once it is dropped. */
  Snapshot snapshot(Table table);

  /** Calls the listener after this process creates, changes, commits to or drops a table. */
  void onChange(Consumer<Table> listener);
}
