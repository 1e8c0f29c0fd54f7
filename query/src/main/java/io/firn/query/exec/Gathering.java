package io.firn.query.exec;

import java.sql.SQLException;

/** Fills a temporary table by SQL before the query that reads it starts. */
public interface Gathering {
  /** The query's own connection, under its limits. */
  interface Statements {
    /** Returns the number of rows added. */
    long run(String sql) throws SQLException;
  }

  void gather(Statements statements) throws SQLException;
}
