package io.firn.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.FixedColumn;
import io.firn.core.MessageColumn;
import io.firn.core.MessageMetadata;
import io.firn.core.RowOrigin;
import io.firn.core.ValueType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Reads back the records of partitions as they were loaded. Safe to share between threads. */
public final class StoredRecords implements AutoCloseable {
  public interface Visitor {
    /** Returns false to end the scan. Only a row that came from Kafka has a {@code message}. */
    boolean visit(
        RowOrigin origin,
        long fileRowNumber,
        byte[] originalText,
        @Nullable MessageMetadata message);
  }

  private static final int FILES_PER_STATEMENT = 256;
  private static final long RAW_BYTES_PER_STATEMENT = 64 << 20;
  private static final long BASE_MEMORY_BYTES = 256 << 20;

  /** Room for a record's raw and source text, each compressed, decoded and in the result. */
  private static final int COPIES_OF_A_RECORD = 8;

  private static final String SELECT =
      """
      SELECT _load_id, epoch_us(_load_time), encode(_filename), _file_row_number,
        encode(coalesce(_source, _raw)),
        _offset, _topic, _partition, _create_time, _log_append_time, encode(_key), encode(_headers)
      FROM read_parquet([%s], hive_partitioning = false, schema = MAP {%s})""";

  private static final String SCHEMA =
      Stream.concat(
              Arrays.stream(FixedColumn.values())
                  .map(column -> schemaEntry(column.fieldId(), column.columnName(), column.type())),
              Arrays.stream(MessageColumn.values())
                  .map(column -> schemaEntry(column.fieldId(), column.columnName(), column.type())))
          .collect(Collectors.joining(", "));

  private final Settings settings;
  private final PartitionFiles files;
  private @Nullable DuckDBConnection engine;
  private boolean closed;

  public StoredRecords(Settings settings, PartitionFiles files) {
    this.settings = settings;
    this.files = files;
  }

  /** Visits every row, in order of partition and row. A file that cannot be read in full fails. */
  public void scan(Snapshot snapshot, List<Partition> partitions, Visitor visitor) {
    for (List<Partition> some : batches(partitions)) {
      long expected = some.stream().mapToLong(partition -> partition.zones().rows()).sum();
      try (PartitionFiles.Pinned pinned = files.pin(snapshot, some);
          Connection connection = connect();
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(select(pinned.paths()))) {
        if (!visitAll(rows, expected, visitor)) {
          return;
        }
      } catch (SQLException e) {
        throw new FirnException(
            ErrorCode.STORAGE_UNAVAILABLE,
            "Cannot read the records of table " + snapshot.table().name() + ": " + e.getMessage(),
            e);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (engine != null) {
        engine.close();
      }
    } catch (SQLException e) {
      throw new FirnException(
          ErrorCode.INTERNAL, "Cannot close the record reader: " + e.getMessage(), e);
    }
  }

  /** The engine reads ahead by rows, whatever their size, so one statement gets only so much. */
  private static List<List<Partition>> batches(List<Partition> partitions) {
    List<List<Partition>> batches = new ArrayList<>();
    int start = 0;
    long rawBytes = 0;
    for (int next = 0; next < partitions.size(); next++) {
      rawBytes += partitions.get(next).rawBytes();
      if (next > start
          && (next - start == FILES_PER_STATEMENT || rawBytes > RAW_BYTES_PER_STATEMENT)) {
        batches.add(partitions.subList(start, next));
        start = next;
        rawBytes = partitions.get(next).rawBytes();
      }
    }
    if (start < partitions.size()) {
      batches.add(partitions.subList(start, partitions.size()));
    }
    return batches;
  }

  private static boolean visitAll(ResultSet rows, long expected, Visitor visitor)
      throws SQLException {
    RowOrigin origin = null;
    long visited = 0;
    while (rows.next()) {
      long loadId = rows.getLong(1);
      if (origin == null || origin.loadId() != loadId) {
        origin = new RowOrigin(loadId, rows.getLong(2), text(rows, 3));
      }
      if (!visitor.visit(origin, rows.getLong(4), rows.getBytes(5), message(rows))) {
        return false;
      }
      visited++;
    }
    // A streamed result that fails part of the way can look as if it had ended.
    if (visited != expected) {
      throw new SQLException("found " + visited + " rows where the catalog has " + expected);
    }
    return true;
  }

  private static @Nullable MessageMetadata message(ResultSet rows) throws SQLException {
    long offset = rows.getLong(6);
    if (rows.wasNull()) {
      return null;
    }
    Long created = (Long) rows.getObject(9);
    Long appended = (Long) rows.getObject(10);
    long time = appended != null ? appended : created != null ? created : -1;
    return new MessageMetadata(
        rows.getString(7),
        (int) rows.getLong(8),
        offset,
        time,
        appended != null,
        text(rows, 11),
        text(rows, 12));
  }

  private static @Nullable String text(ResultSet rows, int column) throws SQLException {
    byte[] bytes = rows.getBytes(column);
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private synchronized Connection connect() throws SQLException {
    if (closed) {
      throw new FirnException(ErrorCode.SHUTTING_DOWN, "The server is shutting down");
    }
    if (engine == null) {
      // A ceiling for the worst partition; ordinary ones take a few megabytes.
      long largest = settings.limits().recordBytes() + settings.ingest().partitionBytes();
      long memoryBytes = BASE_MEMORY_BYTES + COPIES_OF_A_RECORD * largest;
      Properties options = new Properties();
      options.setProperty("threads", "1");
      options.setProperty("memory_limit", memoryBytes + "B");
      options.setProperty("temp_directory", "");
      options.setProperty("autoload_known_extensions", "false");
      options.setProperty("autoinstall_known_extensions", "false");
      options.setProperty("enable_external_file_cache", "false");
      options.setProperty("jdbc_stream_results", "true");
      engine = DriverManager.getConnection("jdbc:duckdb:", options).unwrap(DuckDBConnection.class);
    }
    return engine.duplicate();
  }

  private static String select(List<Path> paths) {
    return SELECT.formatted(
        paths.stream().map(FileLiteral::of).collect(Collectors.joining(", ")), SCHEMA);
  }

  private static String schemaEntry(int fieldId, String name, ValueType type) {
    return "%d: {name: '%s', type: '%s', default_value: NULL}"
        .formatted(fieldId, name, type == ValueType.TIMESTAMP_TZ ? "TIMESTAMPTZ" : type.name());
  }
}
