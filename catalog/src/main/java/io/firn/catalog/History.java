package io.firn.catalog;

import io.firn.core.FieldKey;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import java.util.function.Consumer;

/** The past of a table, streamed oldest first, for the system tables. */
public interface History {
  record RejectedRecord(RowOrigin origin, Reject reject) {}

  /** A path or type that first occurred in the given load. */
  record SchemaChange(FieldKey key, long tableVersion, RowOrigin origin) {}

  void loads(Table table, Consumer<Load> consumer);

  /** Includes the rejects that are kept in the object store. */
  void rejects(Table table, Consumer<RejectedRecord> consumer);

  void schemaChanges(Table table, Consumer<SchemaChange> consumer);
}
