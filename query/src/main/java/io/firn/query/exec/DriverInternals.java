package io.firn.query.exec;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;

/**
 * What streaming needs and the driver does not make public. Without them a chunked result ends
 * silently on an error, and {@code Statement.cancel} does nothing once rows are being fetched. A
 * streaming {@code ResultSet} is no way out: it cannot be cancelled either, and it reports every
 * error before the first row as "Invalid result set".
 */
final class DriverInternals {
  private static final Method CHECK_ERROR;
  private static final Method INTERRUPT;
  private static final Field CONNECTION_HANDLE;
  private static final Field VECTOR_DATA;

  static {
    try {
      CHECK_ERROR = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
      INTERRUPT =
          Class.forName("org.duckdb.DuckDBNative")
              .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
      CONNECTION_HANDLE = DuckDBConnection.class.getDeclaredField("connRef");
      VECTOR_DATA = DuckDBReadableVector.class.getDeclaredField("data");
      AccessibleObject.setAccessible(
          new AccessibleObject[] {CHECK_ERROR, INTERRUPT, CONNECTION_HANDLE, VECTOR_DATA}, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of the DuckDB driver is not supported", e);
    }
  }

  private DriverInternals() {}

  /** Throws the error that ended the result, if one did. */
  static void checkError(DuckDBChunkedResult result) throws SQLException {
    try {
      CHECK_ERROR.invoke(result);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
    }
  }

  /** A vector's entries, which tell a string's length before it is copied. */
  static ByteBuffer data(DuckDBReadableVector vector) {
    try {
      return (ByteBuffer) VECTOR_DATA.get(vector);
    } catch (IllegalAccessException e) {
      throw new LinkageError("DuckDB's text could not be read", e);
    }
  }

  /** Stops what the connection is running. The caller must keep it open during the call. */
  static void interrupt(DuckDBConnection connection) {
    try {
      INTERRUPT.invoke(null, CONNECTION_HANDLE.get(connection));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("DuckDB could not be interrupted", e);
    }
  }
}
