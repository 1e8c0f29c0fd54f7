package io.firn.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An engine's process. Its standard error goes to a log in its folder. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;
  private final BufferedReader output;

  Child(ProcessBuilder builder, Path folder) throws IOException {
    log = folder.resolve("stderr.log");
    process = builder.directory(folder.toFile()).redirectError(log.toFile()).start();
    output = process.inputReader(UTF_8);
  }

  void writeLine(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  String readLine(Duration limit) throws IOException, TimeoutException {
    CompletableFuture<Void> watchdog =
        new CompletableFuture<Void>().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
    // Killing the process is the only way to end both its work and the read below.
    CompletableFuture<Boolean> killed =
        watchdog.handle(
            (unused, timeout) -> timeout != null && process.toHandle().destroyForcibly());
    String line = output.readLine();
    watchdog.complete(null);
    if (killed.join()) {
      throw new TimeoutException();
    }
    if (line == null) {
      throw ended();
    }
    return line;
  }

  /** Waits for a process that is meant to end. */
  void awaitSuccess(Duration limit) throws IOException, TimeoutException {
    if (!endsWithin(limit)) {
      throw new TimeoutException();
    }
    if (process.exitValue() != 0) {
      throw ended();
    }
  }

  /** User and system time so far, over all threads. */
  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /** The most memory that has been resident at once. Only Linux tells. */
  public OptionalLong peakResidentBytes() throws IOException {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    return !Files.exists(status)
        ? OptionalLong.empty()
        : Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
            .findAny();
  }

  private IOException ended() throws IOException {
    String exit = endsWithin(Duration.ofSeconds(5)) ? " with " + process.exitValue() : "";
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    return new IOException(
        "the process ended"
            + exit
            + ": "
            + String.join(" ", lines.subList(Math.max(0, lines.size() - 3), lines.size())));
  }

  private boolean endsWithin(Duration limit) {
    try {
      Uninterruptibles.getUninterruptibly(process.onExit(), limit);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** Its data is about to be deleted, so there is nothing to stop gently for. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
