package io.firn.bench.engine;

import com.google.common.io.Resources;
import io.firn.bench.data.DataSet;
import io.firn.bench.data.Probe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** ClickHouse's JSON type in a MergeTree table, through the chdb package for Node.js. */
final class ClickHouse extends Worker {
  private static final String CHDB = "3.4.0";
  private static final String SCRIPT = "clickhouse-worker.js";
  private static final int DEFAULT_DYNAMIC_PATHS = 1024;

  private final String type;

  ClickHouse(Path checkout, Path folder, DataSet data) throws IOException {
    super(new ProcessBuilder("node", install(checkout).toString()), folder, data);
    // Past the default there is a map keyed by data, on which more subcolumns only cost time.
    type = data.paths() > DEFAULT_DYNAMIC_PATHS ? "JSON(max_dynamic_paths = 256)" : "JSON";
  }

  /** Returns the worker's script, placed where it finds the package. */
  private static Path install(Path checkout) throws IOException {
    Path home = Files.createDirectories(checkout.resolve("bench/target/chdb-" + CHDB));
    Path script = home.resolve(SCRIPT);
    if (!Files.exists(script)) {
      System.err.println("Installing chdb " + CHDB + " with npm into " + home);
      ProcessBuilder npm =
          new ProcessBuilder(
              "npm",
              "install",
              "--prefix",
              ".",
              "--ignore-scripts",
              "--no-audit",
              "--no-fund",
              "chdb@" + CHDB);
      try (Child install = new Child(npm, home)) {
        install.awaitSuccess(Duration.ofMinutes(10));
      } catch (TimeoutException e) {
        throw new IOException("npm did not finish installing chdb", e);
      }
    }
    return Files.write(
        script, Resources.toByteArray(Resources.getResource(ClickHouse.class, SCRIPT)));
  }

  @Override
  public void prepare() throws IOException {
    run("DROP TABLE IF EXISTS t SYNC");
    // Compact parts, because a file per subcolumn is slow to sync and exhausts file handles.
    run(
        """
        CREATE TABLE t (v %s CODEC(ZSTD(1))) ENGINE = MergeTree ORDER BY tuple()
        SETTINGS min_bytes_for_wide_part = '100G', fsync_after_insert = 1, fsync_part_directory = 1
        """
            .formatted(type));
    run("SYSTEM STOP MERGES t");
  }

  @Override
  public long load(Duration limit) throws IOException, TimeoutException {
    // With the default block of 256 MB, one thread would write all of a smaller file.
    run(
        """
        INSERT INTO t SELECT v FROM file('%s', 'JSONAsObject', 'v %s')
        SETTINGS max_insert_threads = %d, min_insert_block_size_bytes = '32Mi'
        """
            .formatted(INPUT, type, Runtime.getRuntime().availableProcessors()),
        limit);
    return number("SELECT count() FROM t");
  }

  @Override
  public List<String> answer(Probe probe) throws IOException {
    String cast = probe.kind() == Probe.Kind.INTEGER ? "Int64" : "String";
    String value = "CAST(v" + probe.path(".`%s`") + " AS Nullable(" + cast + "))";
    return run("SELECT " + probe.aggregates(value, "lengthUTF8") + " FROM t");
  }

  @Override
  public long storedBytes() throws IOException {
    return number("SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND table = 't'");
  }
}
