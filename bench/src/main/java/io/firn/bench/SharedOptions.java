package io.firn.bench;

import io.firn.bench.engine.Firn;
import picocli.CommandLine.Option;

/** The options of both the comparison and the scale run. */
final class SharedOptions extends Place {
  @Option(
      names = "--via",
      paramLabel = "ROUTE",
      description = "How files reach Firn: ${COMPLETION-CANDIDATES}.")
  Firn.Route route = Firn.Route.INBOX;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Untimed loading for Firn's compiler, at least one load.")
  int warmUpSeconds = 5;

  @Override
  String describe() {
    return super.describe() + "Firn via " + route + ".\n";
  }
}
