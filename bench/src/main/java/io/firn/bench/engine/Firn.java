package io.firn.bench.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.bench.data.DataSet;
import io.firn.bench.data.Probe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;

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

  private static final long SHORTEST_PAUSE_NANOS = 4_000_000;
  private static final long SECOND_NANOS = 1_000_000_000;

  private final Route route;
  private final Path folder;
  private final FirnProcess server;
  private final FirnApi api;
  private DataSet data;
  private int loads;
  private long previousLoadNanos;
  private long firstPollNanos;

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
    firstPollNanos = 0;
  }

  @Override
  public void prepare() throws IOException {
    Folders.delete(inbox());
    api.firstRow("DROP TABLE IF EXISTS " + table());
    loads++;
    if (route == Route.INBOX) {
      Files.createDirectories(inbox());
      Folders.linkOrCopy(data.file(), staged());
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
   * Polls take cores from the load, so they start at four fifths of the previous load's time, or at
   * half if that load was done by its first poll. They pause for a fiftieth of the time so far. Any
   * lateness counts against Firn.
   */
  private long awaitRows(Duration limit) throws IOException, TimeoutException {
    long start = System.nanoTime();
    long nextLookAtHistory = previousLoadNanos + 2 * SECOND_NANOS;
    long pause = firstPollNanos;
    for (int polls = 1; ; polls++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(pause));
      long rows = count();
      long elapsed = System.nanoTime() - start;
      if (rows > 0) { // a file is visible whole or not at all
        previousLoadNanos = elapsed;
        firstPollNanos = polls == 1 ? elapsed / 2 : elapsed * 4 / 5;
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
      pause = Math.max(SHORTEST_PAUSE_NANOS, Math.min(elapsed / 50, SECOND_NANOS / 10));
    }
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
