package io.firn.bench;

import io.firn.bench.engine.Contender;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point behind {@code bench/run}. */
@Command(
    name = "bench/run",
    description =
        "Times Firn and its peers from a JSON file to a durable table that answers queries.",
    showDefaultValues = true,
    subcommands = {
      GenerateCommand.class,
      ScaleCommand.class,
      CatalogCommand.class,
      IcebergCommand.class,
      CommitsCommand.class,
      FormatCommand.Xml.class,
      FormatCommand.Csv.class,
      FreshnessCommand.class,
      DrainCommand.class,
      ResultsCommand.class,
      AppendsCommand.class,
      ClusterCommand.class,
      HybridCommand.class,
      ColdCommand.class,
      QueriesCommand.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class Bench implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Mixin private SharedOptions options;

  @Mixin private DataChoice choice;

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "The engines to run.")
  private Set<Contender> contenders = EnumSet.range(Contender.FIRN, Contender.CLICKHOUSE);

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      defaultValue = "100MB",
      converter = Size.class,
      description = "Of each generated data set.")
  private long size;

  @Option(
      names = "--repetitions",
      paramLabel = "N",
      description = "Timed loads; fewer once they add up to half the time limit.")
  private int repetitions = 3;

  @Option(names = "--time-limit", paramLabel = "SECONDS", description = "For one load.")
  private int limitSeconds = 20;

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof IOException)) {
                    throw failure;
                  }
                  System.err.println("bench: " + failure);
                  return 1;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (repetitions < 1 || limitSeconds < 1 || size < 1 || choice.isEmpty()) {
      System.err.println(
          "bench: there must be some data, and a positive size, limit and number of repetitions");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = new Workspace(options.work);
    return new Comparison(workspace, options, this::trial)
        .run(choice.prepare(workspace, options.seed, size), contenders);
  }

  private Trial trial(Contender contender) {
    // The peers are native code, and warm as soon as their caches are.
    int warmUp =
        contender == Contender.FIRN ? options.warmUpSeconds : Math.min(1, options.warmUpSeconds);
    return new Trial(Duration.ofSeconds(warmUp), repetitions, Duration.ofSeconds(limitSeconds));
  }
}
