package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.core.DB;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.jdbc4.JDBC4PreparedStatement;

/**
 * A connection to SQLite that keeps its compiled statements, as PostgreSQL's driver does by itself.
 * Compiling takes longer than running most of them. For one thread at a time.
 */
final class ReusingConnection extends JDBC4Connection {
  private static final int MOST_KEPT = 128;

  /** A longer one has a list of values, and so seldom comes again. */
  private static final int LONGEST_KEPT = 2000;

  /** A PRAGMA may act as it is compiled. */
  private static final Pattern REUSABLE = Pattern.compile("SELECT|INSERT|UPDATE|DELETE");

  /** The one that has been idle longest comes first. */
  private final Map<String, KeptStatement> idle = new LinkedHashMap<>();

  private ReusingConnection(String address, Properties properties) throws SQLException {
    super("jdbc:sqlite:" + address, address, properties);
  }

  static DataSource source(Path file, SQLiteConfig config) {
    return new SQLiteDataSource(config) {
      @Override
      public SQLiteConnection getConnection(String user, String password) throws SQLException {
        return new ReusingConnection(
            file.toAbsolutePath().toUri().toString(), config.toProperties());
      }
    };
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkOpen();
    checkCursor(type, concurrency, holdability);
    KeptStatement kept = idle.remove(sql);
    if (kept != null) {
      return kept;
    }
    return sql.length() <= LONGEST_KEPT && REUSABLE.matcher(sql).lookingAt()
        ? new KeptStatement(sql)
        : super.prepareStatement(sql, type, concurrency, holdability);
  }

  private final class KeptStatement extends JDBC4PreparedStatement {
    KeptStatement(String sql) throws SQLException {
      super(ReusingConnection.this, sql);
    }

    /** Lets go of its locks and values, and waits for the next use. */
    @Override
    public void close() throws SQLException {
      // The driver destroys a statement at some failures, and all of them with the connection.
      if (pointer.isClosed()) {
        return;
      }
      rs.close();
      pointer.safeRunInt(DB::reset);
      clearBatch();
      clearParameters();
      setMaxRows(0);
      batch = null;
      resultsWaiting = false;
      KeptStatement twin = idle.put(sql, this);
      if (twin != null && !twin.equals(this)) {
        twin.internalClose();
      }
      if (idle.size() > MOST_KEPT) {
        requireNonNull(idle.remove(idle.keySet().iterator().next())).internalClose();
      }
    }
  }
}
