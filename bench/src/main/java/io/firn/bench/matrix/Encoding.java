package io.firn.bench.matrix;

import io.firn.bench.engine.Folders;
import io.firn.bench.generate.AsAvro;
import io.firn.bench.generate.AsCsv;
import io.firn.bench.generate.AsXml;
import io.firn.bench.stream.Drain;
import io.firn.bench.stream.Lines;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A way to write records. */
public enum Encoding {
  NDJSON("ndjson", "application/x-ndjson"),
  SMALL_FILES("ndjson", "application/x-ndjson"),
  ARRAY("json", "application/json"),
  XML("xml", "application/xml"),
  CSV("csv", "text/csv"),
  AVRO("avro", "application/octet-stream"),
  PARQUET("parquet", "application/octet-stream");

  private static final long SMALL_FILE_BYTES = 10 << 10;

  private final String extension;
  private final String mediaType;

  Encoding(String extension, String mediaType) {
    this.extension = extension;
    this.mediaType = mediaType;
  }

  String mediaType() {
    return mediaType;
  }

  boolean isText() {
    return this != AVRO && this != PARQUET;
  }

  boolean hasMessages() {
    return this == NDJSON || this == XML || this == CSV || this == AVRO;
  }

  /** Fills an empty folder from NDJSON with so many records, and gives the number that it holds. */
  long write(Path ndjson, long records, Path folder) throws IOException {
    Path file = folder.resolve("input." + extension);
    switch (this) {
      case NDJSON -> Folders.linkOrCopy(ndjson, file);
      case SMALL_FILES -> {
        int files = (int) Math.max(1, Files.size(ndjson) / SMALL_FILE_BYTES);
        return Drain.split(ndjson, folder, files, SMALL_FILE_BYTES).records();
      }
      case ARRAY -> writeArray(ndjson, records, file);
      case XML -> AsXml.write(ndjson, false, Long.MAX_VALUE, file);
      case CSV -> AsCsv.write(ndjson, Long.MAX_VALUE, file);
      case AVRO -> AsAvro.write(ndjson, records, file);
      case PARQUET -> writeParquet(ndjson, file);
    }
    Folders.sync(folder);
    return records;
  }

  private static void writeArray(Path ndjson, long records, Path file) throws IOException {
    try (Lines lines = new Lines(ndjson);
        OutputStream output = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (long record = 0; record < records; record++) {
        output.write(record == 0 ? '[' : ',');
        output.write(lines.next());
      }
      output.write(']');
    }
  }

  private static void writeParquet(Path ndjson, Path file) throws IOException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (FROM read_ndjson(%s)) TO %s (FORMAT parquet)"
              .formatted(Drain.quoted(ndjson), Drain.quoted(file)));
    } catch (SQLException e) {
      throw new IOException("DuckDB could not write " + file, e);
    }
  }
}
