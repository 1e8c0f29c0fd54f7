package io.firn.catalog;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Statements in plain JDBC, for those that every commit runs: Jdbi takes longer to set one up than
 * SQLite does to run it. They fail as Jdbi's do.
 */
final class Plain {
  private static final int MOST_ROWS = 64;

  private Plain() {}

  /**
   * Divides rows among statements that take many at once. There are few sizes, so that each
   * statement is compiled only once.
   */
  static <T> List<List<T>> inRoundNumbers(List<T> rows) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0; from < rows.size(); ) {
      int count = Math.min(MOST_ROWS, Integer.highestOneBit(rows.size() - from));
      parts.add(rows.subList(from, from + count));
      from += count;
    }
    return parts;
  }

  static String repeat(String item, int count) {
    return item + ("," + item).repeat(count - 1);
  }

  /** Returns the number of rows changed. */
  @CanIgnoreReturnValue
  static int change(Handle handle, String sql, @Nullable Object... values) {
    try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
      bind(statement, values);
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  /** Runs a statement with each set of values, and returns the numbers of rows changed. */
  static int[] batch(Handle handle, String sql, List<Object[]> sets) {
    try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
      for (Object[] values : sets) {
        bind(statement, values);
        statement.addBatch();
      }
      return statement.executeBatch();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  static <T> List<T> rows(
      Handle handle, String sql, Database.RowReader<T> reader, @Nullable Object... values) {
    try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
      bind(statement, values);
      List<T> found = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          found.add(reader.read(rows));
        }
      }
      return found;
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  static <T> Optional<T> row(
      Handle handle, String sql, Database.RowReader<T> reader, @Nullable Object... values) {
    return rows(handle, sql, reader, values).stream().findFirst();
  }

  private static void bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
