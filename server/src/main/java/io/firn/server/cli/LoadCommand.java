package io.firn.server.cli;

import io.firn.core.LoadOptions;
import io.firn.core.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Uploads files into a table. Content that was loaded before is skipped.",
    footer = {
      "%nExamples:",
      "  firn load events 2024-05-*.json.gz",
      "  firn load --option ON_ERROR=CONTINUE --option TYPE=CSV orders orders.txt"
    })
final class LoadCommand implements Callable<Integer> {
  /**
   * Small files sent together share commits. A large one takes every slot, as it does every core.
   */
  private static final int SLOTS = 256;

  private static final long TINY_BYTES = 64 << 10;

  /** Any other file takes so many slots for each step of its size that it has begun. */
  private static final int STEP_SLOTS = 16;

  private static final long STEP_BYTES = 4 << 20;

  private static final String URL = "--url";

  private final Terminal terminal;
  private final AtomicReference<@Nullable RuntimeException> fatal = new AtomicReference<>();

  @Mixin private Client client = new Client();

  @Option(
      names = "--option",
      paramLabel = "K=V",
      description = "A load option, such as ON_ERROR=CONTINUE.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Parameters(index = "0", paramLabel = "TABLE", description = "Created on first use.")
  private String table = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "JSON, XML, CSV, Avro or Parquet; plain or compressed.")
  private List<Path> paths = new ArrayList<>();

  LoadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /**
   * Reads {@code load [--url URL] TABLE FILE...}, for which picocli's start would take a good part
   * of the time of a large upload. Any other form is left to picocli.
   */
  static Optional<LoadCommand> ofPlain(Terminal terminal, List<String> arguments) {
    if (arguments.size() < 3 || !arguments.get(0).equals("load")) {
      return Optional.empty();
    }
    LoadCommand command = new LoadCommand(terminal);
    int first = 1;
    if (arguments.get(1).equals(URL) && !arguments.get(2).startsWith("-")) {
      command.client = new Client(arguments.get(2));
      first = 3;
    } else if (arguments.get(1).startsWith(URL + "=")) {
      command.client = new Client(arguments.get(1).substring(URL.length() + 1));
      first = 2;
    }
    List<String> names = arguments.subList(first, arguments.size());
    if (names.size() < 2 || names.stream().anyMatch(name -> name.startsWith("-"))) {
      return Optional.empty();
    }
    command.table = names.get(0);
    command.paths = names.stream().skip(1).map(Path::of).toList();
    return Optional.of(command);
  }

  @Override
  public Integer call() {
    // A slip of the hand is refused once, before anything is sent.
    TableName.parse(table);
    if (!options.isEmpty()) {
      LoadOptions.parse(List.of(options));
    }
    List<LocalFile> files = paths.stream().map(LocalFile::of).toList();

    LoadReport report =
        new LoadReport(
            terminal, files.size(), files.stream().mapToLong(file -> file.size().orElse(0)).sum());
    uploadAll(files, report);
    report.eraseProgress();
    RuntimeException failure = fatal.get();
    if (failure != null) {
      throw failure;
    }
    return report.summarize() ? 0 : 1;
  }

  private void uploadAll(List<LocalFile> files, LoadReport report) {
    // Or all but five connections would be closed after each shared commit.
    System.setProperty("http.maxConnections", Integer.toString(SLOTS));
    Semaphore free = new Semaphore(SLOTS);
    ExecutorService threads = Executors.newCachedThreadPool();
    for (LocalFile file : files) {
      long size = file.size().orElse(Long.MAX_VALUE);
      int slots =
          size < TINY_BYTES ? 1 : (int) Math.min(SLOTS, (size / STEP_BYTES + 1) * STEP_SLOTS);
      free.acquireUninterruptibly(slots);
      threads.execute(
          () -> {
            try {
              if (fatal.get() == null) {
                report.finished(file.path().toString(), upload(file, report));
              }
            } catch (RuntimeException e) {
              fatal.compareAndSet(null, e);
            } finally {
              free.release(slots);
            }
          });
    }
    free.acquireUninterruptibly(SLOTS);
    threads.shutdown();
  }

  private FileOutcome upload(LocalFile file, LoadReport report) {
    StringBuilder target = new StringBuilder("/v1/tables/" + Client.encode(table) + "/files");
    target.append("?url=").append(Client.encode(file.url()));
    target.append("&name=").append(Client.encode(file.path().toString()));
    options.forEach(
        (name, value) -> target.append('&').append(name).append('=').append(Client.encode(value)));
    Map<String, String> headers =
        Map.of("Content-Type", "application/octet-stream", "Accept", "application/json");
    try {
      return client.send(
          new Client.Request("PUT", target.toString(), headers, file.size()),
          body -> file.copyTo(body, report::sent),
          FileOutcome::read);
    } catch (Client.Unreachable e) {
      throw e;
    } catch (CommandFailure e) {
      return FileOutcome.failure(String.valueOf(e.getMessage()));
    }
  }
}
