package io.firn.query.exec;

import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * A connection, with the statements that it has prepared and may run again. For one thread at a
 * time.
 */
final class PooledConnection implements AutoCloseable {
  private static final int KEPT_STATEMENTS = 32;
  private static final int LONGEST_KEPT_SQL = 64 << 10;

  /** A statement and the readers of its result. */
  record Prepared(DuckDBPreparedStatement statement, List<ColumnReader> readers) {}

  private record Key(String sql, List<Plan.Output> outputs) {}

  private final DuckDBConnection connection;
  private final Map<Key, Prepared> kept = new LinkedHashMap<>();

  PooledConnection(DuckDBConnection connection) {
    this.connection = connection;
  }

  DuckDBConnection connection() {
    return connection;
  }

  /** The statement is the caller's until it is given to {@link #keep}. */
  Optional<Prepared> take(Plan plan) {
    return Optional.ofNullable(kept.remove(new Key(plan.sql(), plan.outputs())));
  }

  /** One that reads files holds none of them open, and looks at them anew for each run. */
  void keep(Plan plan, Prepared prepared) throws SQLException {
    if (plan.sql().length() > LONGEST_KEPT_SQL) {
      prepared.statement().close();
      return;
    }
    kept.put(new Key(plan.sql(), plan.outputs()), prepared);
    if (kept.size() > KEPT_STATEMENTS) {
      Iterator<Prepared> oldest = kept.values().iterator();
      DuckDBPreparedStatement statement = oldest.next().statement();
      oldest.remove();
      statement.close();
    }
  }

  /** Closes the statements too. */
  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
