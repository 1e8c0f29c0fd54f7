package io.firn.bench.engine;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.bench.data.DataSet;
import io.firn.bench.data.Probe;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real {@code ./firn serve} with its default settings. Each load goes to a new table. */
public final class Firn implements Engine {
  /** How the file reaches the server. */
  public enum Route {
    INBOX,
    HTTP,
    LOAD;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final long SHORTEST_PAUSE_NANOS = 2_000_000;
  private static final long SECOND_NANOS = 1_000_000_000;

  private final Route route;
  private final Path folder;
  private final FirnProcess server;
  private final FirnApi api;
  private DataSet data;
  private int loads;
  private long previousLoadNanos;
  private int filesPerLoad;
  private Set<File> earlierFiles = Set.of();

  public Firn(Path checkout, Route route, Path folder, DataSet data) throws IOException {

    this.route = route;
    this.folder = folder;
    this.data = data;
    server = new FirnProcess(checkout, folder, Map.of());
    api = server.api();
  }

  /** Keeps the warm server for other data. */
  public void switchTo(DataSet next) {
    data = next;
    previousLoadNanos = 0;
  }

  @Override
  public void prepare() throws IOException {
    Folders.delete(inbox());
    api.firstRow("DROP TABLE IF EXISTS " + table());
    loads++;
    if (route == Route.INBOX) {
      Files.createDirectories(inbox());
      Folders.linkOrCopy(data.file(), staged());
      // The fewest seen, since maintenance writes files too.
      filesPerLoad =
          previousLoadNanos == 0 ? Integer.MAX_VALUE : Math.min(filesPerLoad, newFiles());
      earlierFiles = partitionFiles();
    }
  }

  @Override
  public long load(Duration limit) throws IOException, TimeoutException {
    switch (route) {
      case INBOX -> {
        Files.move(
            staged(), inbox().resolve(data.format().inputName()), StandardCopyOption.ATOMIC_MOVE);
        return awaitRows(limit);
      }
      case HTTP -> api.postRows(table(), data.file(), limit);
      case LOAD -> server.load(table(), List.of(data.file()), limit);
    }
    return count();
  }

  /**
   * Polls take cores from the load, and no peer is polled. So, after the first load, they start
   * only once it has written as many files as the earlier ones, or has taken twice as long as the
   * last. They pause for a fiftieth of the time since then. Any lateness counts against Firn.
   */
  private long awaitRows(Duration limit) throws IOException, TimeoutException {
    long start = System.nanoTime();
    long nextLookAtHistory = previousLoadNanos + 2 * SECOND_NANOS;
    while (newFiles() < filesPerLoad && System.nanoTime() - start < 2 * previousLoadNanos) {
      pauseAfter(0);
    }
    long firstPoll = System.nanoTime();
    while (true) {
      long rows = count();
      long elapsed = System.nanoTime() - start;
      if (rows > 0) { // a file is visible whole or not at all
        previousLoadNanos = elapsed;
        return rows;
      }
      if (elapsed > limit.toNanos()) {
        throw new TimeoutException();
      }
      if (elapsed > nextLookAtHistory) {
        nextLookAtHistory += 2 * SECOND_NANOS;
        List<String> error =
            api.firstRow("SELECT first_error FROM system.loads WHERE status = 'LOAD_FAILED'");
        if (!error.isEmpty()) {
          throw new IOException(error.get(0));
        }
      }
      pauseAfter(System.nanoTime() - firstPoll);
    }
  }

  private static void pauseAfter(long waitedNanos) {
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofNanos(
            Math.max(SHORTEST_PAUSE_NANOS, Math.min(waitedNanos / 50, SECOND_NANOS / 10))));
  }

  private int newFiles() {
    return Sets.difference(partitionFiles(), earlierFiles).size();
  }

  /** By names alone, since the server renames and deletes files meanwhile. */
  private Set<File> partitionFiles() {
    return entries(folder.resolve("data/store").toFile())
        .flatMap(Firn::entries)
        .filter(file -> file.getName().endsWith(".parquet"))
        .collect(Collectors.toSet());
  }

  private static Stream<File> entries(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
  }

  private long count() throws IOException {
    return api.number("SELECT count(*) FROM " + table());
  }

  @Override
  public List<String> answer(Probe probe) throws IOException {
    String cast = probe.kind() == Probe.Kind.INTEGER ? "bigint" : "string";
    String value = "_raw:" + probe.path(".\"%s\"").substring(1) + "::" + cast;
    return api.firstRow("SELECT " + probe.aggregates(value, "length") + " FROM " + table());
  }

  @Override
  public long storedBytes() throws IOException {
    String sql =
        "SELECT sum(stored_bytes) FROM system.partitions WHERE table_name = '" + table() + "'";
    return Long.parseLong(api.firstRow(sql).get(0));
  }

  @Override
  public Child process() {
    return server.process();
  }

  private String table() {
    return "t" + loads;
  }

  private Path inbox() {
    return folder.resolve("data/inbox").resolve(table());
  }

  private Path staged() {
    return folder.resolve("staged");
  }
}
