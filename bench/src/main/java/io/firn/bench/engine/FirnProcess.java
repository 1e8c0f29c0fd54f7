package io.firn.bench.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running {@code ./firn serve}, with its data in a folder. */
public final class FirnProcess implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("http://[\\d.]+:\\d+");
  private static final Duration BUILD_AND_START_LIMIT = Duration.ofMinutes(15);

  private final String launcher;
  private final Path folder;
  private final Child process;
  private final FirnApi api;
  private final Path inbox;

  public FirnProcess(Path checkout, Path folder, Map<String, String> settings) throws IOException {
    this(checkout, folder, settings, Map.of());
  }

  public FirnProcess(
      Path checkout, Path folder, Map<String, String> settings, Map<String, String> environment)
      throws IOException {
    this.launcher = checkout.resolve("firn").toString();
    this.folder = folder;
    List<String> command =
        new ArrayList<>(List.of(launcher, "serve", "--data", "data", "--port", "0"));
    settings.forEach((name, value) -> command.add("--set=" + name + "=" + value));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    process = new Child(builder, folder);
    inbox = folder.resolve("data/inbox");
    try {
      Matcher address = URL.matcher("");
      while (!address.find()) {
        address.reset(process.readLine(BUILD_AND_START_LIMIT));
      }
      api = new FirnApi(address.group());
    } catch (TimeoutException e) {
      throw new IOException("the server did not start", e);
    }
  }

  public FirnApi api() {
    return api;
  }

  public Child process() {
    return process;
  }

  /** Runs {@code firn load} to its end. */
  public void load(String table, List<Path> files, Duration limit)
      throws IOException, TimeoutException {
    List<String> command = new ArrayList<>(List.of(launcher, "load", "--url", api.url(), table));
    files.forEach(file -> command.add(file.toAbsolutePath().toString()));
    runClient(command, limit);
  }

  /** Runs {@code firn sql} to its end, and gives what it printed. */
  public byte[] sql(String format, String statement, Duration limit)
      throws IOException, TimeoutException {
    return Files.readAllBytes(
        runClient(
            List.of(launcher, "sql", "--url", api.url(), "--format", format, statement), limit));
  }

  /** Gives the file with its standard output. */
  private Path runClient(List<String> command, Duration limit)
      throws IOException, TimeoutException {
    Path own = Files.createDirectories(folder.resolve("client"));
    Path output = own.resolve("stdout");
    Files.deleteIfExists(output);
    try (Child client =
        new Child(new ProcessBuilder(command).redirectOutput(output.toFile()), own)) {
      client.awaitSuccess(limit);
    }
    return output;
  }

  public Path inbox() {
    return inbox;
  }

  @Override
  public void close() {
    process.close();
  }
}
