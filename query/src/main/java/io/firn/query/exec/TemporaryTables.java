package io.firn.query.exec;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Copies rows from Java into a table that only one connection sees, and that ends with it. */
final class TemporaryTables {
  private TemporaryTables() {}

  static void fill(DuckDBConnection connection, Plan.TemporaryTable table, Runnable check)
      throws SQLException {
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    table.columns().forEach(column -> columns.add(quote(column.name()) + " " + engineType(column)));
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TEMPORARY TABLE " + quote(table.name()) + columns);
    }
    try (DuckDBAppender appender = connection.createAppender("temp", "main", table.name())) {
      table
          .rows()
          .sendTo(
              values -> {
                check.run();
                appendRow(appender, values);
              });
      // Closing flushes too, but hides a failure.
      appender.flush();
    } catch (UncheckedSqlException e) {
      throw e.failure();
    }
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String engineType(ResultColumn column) {
    return switch (column.type()) {
      case BOOLEAN, BIGINT, DOUBLE, VARCHAR, TIMESTAMP -> column.typeName();
      case TIMESTAMP_TZ -> "TIMESTAMPTZ";
      case TIME, VARIANT -> "VARCHAR";
      case DECIMAL, DATE, TIMESTAMP_NANOS, TIMESTAMP_TZ_NANOS ->
          throw new IllegalArgumentException("No temporary table holds a " + column.type());
    };
  }

  private static void appendRow(DuckDBAppender appender, @Nullable Object[] values) {
    try {
      appender.beginRow();
      for (Object value : values) {
        if (value == null) {
          appender.appendNull();
        } else if (value instanceof Long integer) {
          appender.append(integer);
        } else if (value instanceof Double number) {
          appender.append(number);
        } else if (value instanceof Boolean truth) {
          appender.append(truth);
        } else if (value instanceof byte[] utf8) {
          appender.append(utf8);
        } else if (value instanceof Instant instant) {
          appender.appendEpochMicros(ChronoUnit.MICROS.between(Instant.EPOCH, instant));
        } else {
          appender.append((String) value);
        }
      }
      appender.endRow();
    } catch (SQLException e) {
      throw new UncheckedSqlException(e);
    }
  }
}
