package io.firn.query.sql;

import io.firn.core.TableName;
import java.util.Map;
import java.util.Optional;

/** A statement as it was written. */
public sealed interface Statement {
  record Select(Query query, int parameterCount) implements Statement {}

  record Explain(Select select) implements Statement {}

  record DescribeTable(TableName table) implements Statement {}

  record ShowTables(Optional<String> like) implements Statement {}

  enum IfExists {
    FAIL,
    KEEP,
    REPLACE
  }

  record CreateTable(TableName table, IfExists ifExists) implements Statement {}

  record DropTable(TableName table, boolean ifExists) implements Statement {}

  record SetFileFormat(TableName table, Map<String, String> options) implements Statement {}
}
