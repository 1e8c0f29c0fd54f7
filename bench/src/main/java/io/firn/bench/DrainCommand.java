package io.firn.bench;

import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.engine.Folders;
import io.firn.bench.engine.Sources;
import io.firn.bench.generate.Generator;
import io.firn.bench.stream.Drain;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "drain",
    showDefaultValues = true,
    description = "Times a Kafka backlog beside the same records in a file, and many small files.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DrainCommand implements Callable<Integer> {
  private static final long SMALL_FILE_BYTES = 10 << 10;

  @Mixin private Place place;

  @Mixin private DataChoice choice;

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      defaultValue = "500MB",
      converter = Size.class,
      description = "Of each generated data set.")
  private long size;

  @Option(
      names = "--small-files",
      paramLabel = "N",
      description = "How many files of 10 KB; 0 for none.")
  private int smallFiles = 10_000;

  @Option(names = "--repetitions", paramLabel = "N", description = "Timed loads by each route.")
  private int repetitions = 3;

  @Option(
      names = "--warm-up",
      paramLabel = "TIME",
      defaultValue = "15s",
      converter = Time.class,
      description = "Untimed loading, at least once by each route.")
  private Duration warmUp;

  /** The runs of median time by the inbox and by a pipe. */
  private record Comparison(Drain.Timing inbox, Drain.Timing pipe) {}

  private interface PipeRoute {
    Drain.Route of(Drain drain) throws IOException;
  }

  @Override
  public Integer call() throws IOException {
    if (repetitions < 1 || size < 1 || smallFiles < 0) {
      System.err.println(
          "bench: the size and the numbers of repetitions and files must be positive");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = new Workspace(place.work);
    List<DataSet> backlogs = choice.prepare(workspace, place.seed, size);
    System.out.print(place.describe());
    if (!backlogs.isEmpty()) {
      System.out.print(
          "\n| data | MB | file MB/s | Kafka MB/s | Kafka over file | file CPU s | Kafka CPU s | broker CPU s |\n|---|"
              + "--:|".repeat(7)
              + "\n");
    }
    for (DataSet data : backlogs) {
      Comparison times =
          compare(workspace, data.file(), drain -> drain.kafka(data), data.records());
      double megabytes = data.bytes() / 1048576.0;
      System.out.printf(
          Locale.ROOT,
          "| %s | %.0f | %.0f | %.0f | %.0f%% | %.2f | %.2f | %.2f |%n",
          data.name(),
          megabytes,
          megabytes / times.inbox().elapsed(),
          megabytes / times.pipe().elapsed(),
          100 * times.inbox().elapsed() / times.pipe().elapsed(),
          times.inbox().firnCpu(),
          times.pipe().firnCpu(),
          times.pipe().sourcesCpu());
    }
    if (smallFiles > 0) {
      Path records =
          workspace
              .generate(Generator.EVENTS, place.seed, 2L * smallFiles * SMALL_FILE_BYTES)
              .file();
      Drain.SmallFiles small =
          Drain.split(records, workspace.newFolder(), smallFiles, SMALL_FILE_BYTES);
      Comparison times =
          compare(
              workspace, small.folder(), drain -> drain.bucket(small.folder()), small.records());
      System.out.printf(
          "%n| %,d files of 10 KB | seconds | files/s | Firn CPU s | S3 server CPU s |%n|---|--:|--:|--:|--:|%n",
          smallFiles);
      printSmallFiles("inbox", times.inbox());
      printSmallFiles("S3 pipe", times.pipe());
    }
    return 0;
  }

  private void printSmallFiles(String route, Drain.Timing time) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.0f | %.2f | %.2f |%n",
        route,
        time.elapsed(),
        smallFiles / time.elapsed(),
        time.firnCpu(),
        time.sourcesCpu());
  }

  private Comparison compare(Workspace workspace, Path source, PipeRoute pipeRoute, long records)
      throws IOException {
    Path sourcesFolder = workspace.newFolder();
    Path firnFolder = workspace.newFolder();
    List<Drain.Timing> byInbox = new ArrayList<>();
    List<Drain.Timing> byPipe = new ArrayList<>();
    try (Sources sources = new Sources(sourcesFolder);
        FirnProcess firn = new FirnProcess(Workspace.CHECKOUT, firnFolder, Map.of())) {
      Drain drain = new Drain(sources, firn, firnFolder);
      Drain.Route inbox = drain.inbox(source);
      Drain.Route pipe = pipeRoute.of(drain);
      Folders.sync(sourcesFolder); // or the first load to sync would wait for it
      double warm = 0;
      do {
        warm += drain.time(inbox, records).elapsed() + drain.time(pipe, records).elapsed();
      } while (warm < warmUp.toSeconds());
      for (int i = 0; i < repetitions; i++) {
        byInbox.add(drain.time(inbox, records));
        byPipe.add(drain.time(pipe, records));
      }
    }
    Folders.delete(sourcesFolder);
    Folders.delete(firnFolder);
    return new Comparison(median(byInbox), median(byPipe));
  }

  private static Drain.Timing median(List<Drain.Timing> timings) {
    timings.sort(Comparator.comparingDouble(Drain.Timing::elapsed));
    return timings.get(timings.size() / 2);
  }
}
