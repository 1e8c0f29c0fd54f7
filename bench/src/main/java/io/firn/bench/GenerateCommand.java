package io.firn.bench;

import io.firn.bench.generate.Generator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "generate", description = "Writes a generated data set as NDJSON.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class GenerateCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "NAME", description = "${COMPLETION-CANDIDATES}")
  private Generator generator;

  @Parameters(
      index = "1",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "Such as 10GB.")
  private long bytes;

  @Parameters(index = "2", paramLabel = "FILE", description = "Replaced if it exists.")
  private Path file;

  @Option(names = "--seed", defaultValue = "1", description = "Default: ${DEFAULT-VALUE}.")
  private long seed;

  @Override
  public Integer call() throws IOException {
    try (OutputStream output = Files.newOutputStream(file)) {
      System.out.printf("%s: %d records%n", file, generator.write(seed, bytes, output));
    }
    return 0;
  }
}
