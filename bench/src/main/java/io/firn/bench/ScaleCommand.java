package io.firn.bench;

import io.firn.bench.data.DataSet;
import io.firn.bench.engine.Contender;
import io.firn.bench.engine.Firn;
import io.firn.bench.engine.Folders;
import io.firn.bench.generate.Generator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scale",
    showDefaultValues = true,
    description = "Loads ever larger files into Firn, each once on a new warm server.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ScaleCommand implements Callable<Integer> {
  private static final long WARM_UP_BYTES = 256 << 20;

  @Mixin private SharedOptions options;

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "SIZE",
      defaultValue = "1GB,10GB",
      converter = Size.class,
      description = "One file of each.")
  private List<Long> sizes;

  @Option(names = "--generate", paramLabel = "NAME", description = "${COMPLETION-CANDIDATES}.")
  private Generator generator = Generator.EVENTS;

  @Override
  public Integer call() throws IOException, TimeoutException {
    Workspace workspace = new Workspace(options.work);
    Trial trial = new Trial(Duration.ofSeconds(options.warmUpSeconds), 1, Duration.ofHours(2));
    DataSet sample =
        workspace.generate(
            generator, options.seed + 1, Math.min(WARM_UP_BYTES, Collections.min(sizes)));
    Report report = new Report();
    for (long size : sizes) {
      System.err.printf("Generating and loading %,d MB of %s%n", size >> 20, generator);
      DataSet data = workspace.generate(generator, options.seed, size);
      Path folder = workspace.newFolder();
      try (Firn firn = new Firn(Workspace.CHECKOUT, options.route, folder, sample)) {
        trial.warmUp(firn);
        firn.switchTo(data);
        report.add(data, Contender.FIRN, trial.measure(firn, data));
      }
      Folders.delete(folder);
      Folders.delete(data.file());
    }
    System.out.print(options.describe() + "\n" + report.markdown());
    return report.passed() ? 0 : 1;
  }
}
