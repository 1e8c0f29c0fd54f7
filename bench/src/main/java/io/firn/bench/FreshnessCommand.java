package io.firn.bench;

import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.engine.Sources;
import io.firn.bench.generate.Generator;
import io.firn.bench.stream.Freshness;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "freshness",
    showDefaultValues = true,
    description =
        "Times events from their sending to Kafka until a query shows them, with tables in S3.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class FreshnessCommand implements Callable<Integer> {
  /**
   * More than a merged partition holds, so that repeating the records does not flatter compression.
   */
  private static final long POOL_BYTES = 512 << 20;

  @Mixin private Place place;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      defaultValue = "10m",
      converter = Time.class,
      description = "After the warm-up.")
  private Duration duration;

  @Option(
      names = "--warm-up",
      paramLabel = "TIME",
      defaultValue = "1m",
      converter = Time.class,
      description = "Reported apart.")
  private Duration warmUp;

  @Option(
      names = "--poll",
      paramLabel = "TIME",
      defaultValue = "50ms",
      converter = Time.class,
      description = "Between the starts of polling queries.")
  private Duration poll;

  @Option(names = "--rate", paramLabel = "N", description = "Events a second.")
  private int rate = 10_000;

  @Option(names = "--data", paramLabel = "NAME", description = "${COMPLETION-CANDIDATES}.")
  private Generator generator = Generator.POSTS;

  @Override
  public Integer call() throws IOException {
    if (rate < 1 || duration.toSeconds() < 1 || warmUp.toSeconds() < 1) {
      System.err.println(
          "bench: the rate must be positive, and the duration and warm-up a second or more");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = new Workspace(place.work);
    DataSet data = workspace.generate(generator, place.seed, POOL_BYTES);
    try (Sources sources = new Sources(workspace.newFolder());
        FirnProcess firn =
            new FirnProcess(Workspace.CHECKOUT, workspace.newFolder(), sources.tableStore())) {
      String report =
          new Freshness(
                  new Freshness.Plan(data.file(), rate, warmUp, duration, poll), sources, firn)
              .run();
      System.out.printf(
          "%s%,d %s a second, of %d bytes on average; polled every %d ms.%n%n%s",
          place.describe(),
          rate,
          generator,
          data.bytes() / data.records(),
          poll.toMillis(),
          report);
    }
    return 0;
  }
}
