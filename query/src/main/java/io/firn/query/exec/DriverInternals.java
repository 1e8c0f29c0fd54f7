package io.firn.query.exec;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.apache.arrow.memory.util.MemoryUtil;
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

  /** The C API's duckdb_string_t: a length, a prefix, and for long text a pointer. */
  private static final int STRING_BYTES = 16;

  private static final int STRING_POINTER_OFFSET = 8;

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

  /** A value that is not NULL, as a String or a {@link LongText}. */
  static Object text(DuckDBReadableVector vector, long row) {
    ByteBuffer strings;
    try {
      strings = (ByteBuffer) VECTOR_DATA.get(vector);
    } catch (IllegalAccessException e) {
      throw new LinkageError("DuckDB's text could not be read", e);
    }
    int at = Math.toIntExact(row * STRING_BYTES);
    int length = strings.getInt(at);
    if (length < 0) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED, "A value in the result is longer than 2 GB");
    }
    return length < LongText.MIN_BYTES
        ? vector.getString(row)
        : new LongText(
            MemoryUtil.directBuffer(strings.getLong(at + STRING_POINTER_OFFSET), length));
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
