package io.firn.catalog;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A {@link Table} as the columns of {@code tables}. */
final class TableRows {
  static final String COLUMNS =
      "id, database_name, schema_name, table_name, created_at, file_format";

  private TableRows() {}

  static Table read(ResultSet row) throws SQLException {
    List<String> options = StoredText.decodeList(row.getBytes("file_format"));
    Map<String, String> fileFormat = new HashMap<>();
    for (int at = 0; at < options.size(); at += 2) {
      fileFormat.put(options.get(at), options.get(at + 1));
    }
    return new Table(
        row.getLong("id"),
        new TableName(
            StoredText.read(row, "database_name"),
            StoredText.read(row, "schema_name"),
            StoredText.read(row, "table_name")),
        Micros.toInstant(row.getLong("created_at")),
        fileFormat,
        Table.Declaration.INFERRED);
  }

  static byte[] encodeOptions(Map<String, String> options) {
    return StoredText.encodeList(
        options.entrySet().stream()
            .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
            .toList());
  }

  static byte[] hash(TableName name) {
    TableName folded = name.folded();
    return StoredText.hash(folded.database(), folded.schema(), folded.table());
  }

  static FirnException dropped(Table table) {
    return new FirnException(
        ErrorCode.UNKNOWN_TABLE, "Table " + table.name() + " has been dropped");
  }
}
