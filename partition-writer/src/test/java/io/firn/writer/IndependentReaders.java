package io.firn.writer;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Reads a file with two other implementations: field id to each row's value as text, or null. */
final class IndependentReaders {
  private IndependentReaders() {}

  static Map<Integer, List<String>> parquetJava(Path file) throws IOException {
    Map<Integer, List<String>> columns = new TreeMap<>();
    ParquetReadOptions options =
        ParquetReadOptions.builder().usePageChecksumVerification(true).build();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages = reader.readNextRowGroup();
          pages != null;
          pages = reader.readNextRowGroup()) {
        RecordReader<Group> rows =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long i = 0; i < pages.getRowCount(); i++) {
          Group row = rows.read();
          for (int field = 0; field < schema.getFieldCount(); field++) {
            PrimitiveType type = schema.getType(field).asPrimitiveType();
            columns
                .computeIfAbsent(type.getId().intValue(), id -> new ArrayList<>())
                .add(text(row, field, type));
          }
        }
      }
    }
    return columns;
  }

  private static String text(Group row, int field, PrimitiveType type) {
    if (row.getFieldRepetitionCount(field) == 0) {
      return null;
    }
    return type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
        ? new BigInteger(row.getBinary(field, 0).getBytes()).toString()
        : row.getValueToString(field, 0);
  }

  static Map<Integer, List<String>> duckDb(Path file) throws SQLException {
    Map<Integer, List<String>> columns = new TreeMap<>();
    for (List<String> column :
        query(
            "SELECT field_id, name, duckdb_type FROM parquet_schema('%s') WHERE field_id IS NOT NULL",
            file)) {
      String type = column.get(2);
      String value =
          type.equals("DATE")
              ? "%s - DATE '1970-01-01'"
              : type.startsWith("TIMESTAMP") ? "epoch_us(%s)" : "%s";
      String select = "SELECT " + value.replace("%s", '"' + column.get(1) + '"') + " FROM '%s'";
      columns.put(
          Integer.valueOf(column.get(0)),
          query(select, file).stream().map(row -> row.get(0)).toList());
    }
    return columns;
  }

  static List<List<String>> query(String sqlWithFile, Path file) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sqlWithFile.replace("%s", file.toString()))) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
