package io.firn.query.exec;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;

/** Carries an engine failure through a {@link RowSource}. */
final class UncheckedSqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UncheckedSqlException(SQLException cause) {
    super(cause);
  }

  SQLException failure() {
    return (SQLException) requireNonNull(getCause());
  }
}
