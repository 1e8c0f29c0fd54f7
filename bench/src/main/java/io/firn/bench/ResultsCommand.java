package io.firn.bench;

import com.google.common.math.Quantiles;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.generate.Generator;
import io.firn.bench.matrix.Output;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "results",
    showDefaultValues = true,
    description = "Times a small and a large result through every interface and format.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ResultsCommand implements Callable<Integer> {
  private static final int SMALL_ROWS = 100;

  /** A small result is fetched this many times as often, unless by a new process. */
  private static final int SMALL_FACTOR = 15;

  @Mixin private Place place;

  @Option(
      names = "--generate",
      split = ",",
      paramLabel = "NAME",
      description = "The generated data sets to use.")
  private Set<Generator> generators = EnumSet.of(Generator.POSTS, Generator.TRIPS);

  @Option(names = "--via", split = ",", paramLabel = "NAME", description = "The columns.")
  private Set<Output> outputs = EnumSet.allOf(Output.class);

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      defaultValue = "50MB",
      converter = Size.class,
      description = "Of each data set, which is the large result.")
  private long size;

  @Option(names = "--repetitions", paramLabel = "N", description = "Timed queries for each cell.")
  private int repetitions = 3;

  @Override
  public Integer call() throws IOException, TimeoutException {
    if (repetitions < 1 || size < 1) {
      System.err.println("bench: the size and the number of repetitions must be positive");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = new Workspace(place.work);
    List<String> titles = new ArrayList<>(List.of("result, ms"));
    outputs.forEach(output -> titles.add("`" + output + "`"));
    MarkdownTable table = new MarkdownTable(titles);
    try (FirnProcess firn = new FirnProcess(Workspace.CHECKOUT, workspace.newFolder(), Map.of())) {
      for (Generator generator : generators) {
        System.err.println("Reading " + generator);
        DataSet data = workspace.generate(generator, place.seed, size);
        firn.api().postRows(data.name(), data.file(), Duration.ofMinutes(5));
        table.add(row(firn, data.name(), data.records()));
        table.add(row(firn, data.name(), Math.min(SMALL_ROWS, data.records())));
      }
    }
    System.out.print(place.describe() + "\n" + table);
    return 0;
  }

  private List<String> row(FirnProcess firn, String table, long rows)
      throws IOException, TimeoutException {
    String sql = "SELECT * FROM " + table + (rows > SMALL_ROWS ? "" : " LIMIT " + rows);
    List<String> cells =
        new ArrayList<>(List.of(String.format(Locale.ROOT, "%s, %,d rows", table, rows)));
    for (Output output : outputs) {
      long counted = output.fetch(firn, sql).rows();
      if (counted != rows) {
        throw new IOException(output + " gave " + counted + " rows, not " + rows);
      }
      double[] millis =
          new double
              [rows > SMALL_ROWS || output.startsProcess()
                  ? repetitions
                  : repetitions * SMALL_FACTOR];
      for (int i = 0; i < millis.length; i++) {
        long begun = System.nanoTime();
        output.fetch(firn, sql);
        millis[i] = (System.nanoTime() - begun) / 1e6;
      }
      double median = Quantiles.median().computeInPlace(millis);
      cells.add(String.format(Locale.ROOT, median < 10 ? "%.1f" : "%,.0f", median));
    }
    return cells;
  }
}
