package io.firn.bench.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.point.PlainClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A {@code ./firn serve}, asked over HTTP. Like the peers, it keeps rows in the order of loading.
 */
final class FirnSubject implements Subject {
  /** The wait for the table to settle, in limits for a load. */
  private static final int PATIENCE = 3;

  private final FirnProcess server;
  private final PlainClient client;
  private final DataSet data;

  FirnSubject(Path checkout, Path folder, DataSet data) throws IOException {
    this.server = new FirnProcess(checkout, folder, Map.of("maintenance.auto_cluster", "false"));
    this.client = new PlainClient(URI.create(server.api().url()).getPort());
    this.data = data;
  }

  FirnProcess server() {
    return server;
  }

  @Override
  public void load(Duration limit) throws IOException {
    server.api().postRows("t", data.file(), limit);
    // Each partition is soon rewritten once, to be smaller.
    String partitions = " FROM system.partitions WHERE table_name = 't'";
    long loaded = number("SELECT max(partition_id)" + partitions);
    long end = System.nanoTime() + limit.multipliedBy(PATIENCE).toNanos();
    while (number(
                "SELECT count(*)"
                    + partitions
                    + " AND NOT in_catalog AND partition_id <= "
                    + loaded)
            > 0
        && System.nanoTime() < end) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
    }
  }

  @Override
  public long storedBytes() throws IOException {
    return number("SELECT sum(stored_bytes) FROM system.partitions WHERE table_name = 't'");
  }

  /** What the records' own text takes of {@link #storedBytes}. */
  long storedRawBytes() throws IOException {
    JsonNode explained = server.api().query("EXPLAIN SELECT _raw FROM t");
    return explained
        .at(
            "/rows/0/"
                + explained.path("columns").findValuesAsText("name").indexOf("bytes_scanned"))
        .asLong();
  }

  private long number(String sql) throws IOException {
    return server.api().rows(sql).at("/0/0").asLong();
  }

  @Override
  public void open() {}

  @Override
  public List<List<String>> rows(String sql, Duration limit) throws IOException {
    return PlainClient.rows(client.send(sql, List.of()))
        .valueStream()
        .map(row -> row.valueStream().map(FirnSubject::text).toList())
        .toList();
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  @Override
  public Duration cpuTime() {
    return server.process().cpuTime();
  }

  @Override
  public void close() {
    try (server) {
      client.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
