package io.firn.bench;

import io.firn.bench.engine.Firn;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options of both the comparison and the scale run. */
final class SharedOptions {
  @Option(
      names = "--via",
      paramLabel = "ROUTE",
      description = "How files reach Firn: ${COMPLETION-CANDIDATES}.")
  Firn.Route route = Firn.Route.INBOX;

  @Option(names = "--seed", paramLabel = "N", description = "For generated data.")
  long seed = 1;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Where inputs and tables are kept during the run.")
  Path work = Workspace.CHECKOUT.resolve("bench/target");

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed loading for Firn's compiler, at least one load.")
  int warmUpSeconds = 5;

  /** What a reader of the figures needs to know. */
  String describe() {
    return "%d cores, %s %s, Java %s. Firn via %s; seed %d. 1 MB is 1,048,576 bytes.\n"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            route,
            seed);
  }
}
