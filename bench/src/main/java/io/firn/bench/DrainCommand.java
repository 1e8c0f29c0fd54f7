package io.firn.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.io.MoreFiles;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.engine.Folders;
import io.firn.bench.engine.Sources;
import io.firn.bench.generate.AsAvro;
import io.firn.bench.generate.Generator;
import io.firn.bench.matrix.Encoding;
import io.firn.bench.matrix.Feature;
import io.firn.bench.matrix.Input;
import io.firn.bench.matrix.Registry;
import io.firn.bench.matrix.Via;
import io.firn.bench.stream.Drain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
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
import picocli.CommandLine.Parameters;

@Command(
    name = "drain",
    showDefaultValues = true,
    description = "Times every kind of load through every interface, small and large.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DrainCommand implements Callable<Integer> {
  /** The row of many files has this part of the large sizes, as it takes far longer. */
  private static final int PART_IN_FILES = 5;

  @Mixin private Place place;

  @Parameters(
      paramLabel = "FILE",
      description = "NDJSON, plain or .zst, for a row of its own.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<Path> files = List.of();

  @Option(
      names = "--features",
      split = ",",
      paramLabel = "NAME",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "The rows: ${COMPLETION-CANDIDATES}. By default all, or none if there are files.")
  private Set<Feature> features = EnumSet.noneOf(Feature.class);

  @Option(
      names = "--via",
      split = ",",
      paramLabel = "NAME",
      description = "What to compare with the inbox.")
  private Set<Via> vias = EnumSet.complementOf(EnumSet.of(Via.INBOX));

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "SIZE",
      defaultValue = "1MB,50MB",
      converter = Size.class,
      description =
          "Of each row's records as NDJSON. A file is cut to them, or taken whole if it is smaller.")
  private List<Long> sizes;

  @Option(names = "--repetitions", paramLabel = "N", description = "Timed loads for each cell.")
  private int repetitions = 3;

  @Option(
      names = "--warm-up",
      paramLabel = "TIME",
      defaultValue = "10s",
      converter = Time.class,
      description = "Untimed loading on a new server. Each later row gets a tenth of it.")
  private Duration warmUp;

  private record Row(String name, Feature feature, List<Input> inputs) {}

  private record Generated(Generator generator, Encoding encoding) {}

  private Workspace workspace;
  private Path sourcesFolder;
  private Sources sources;
  private Registry registry;

  @Override
  public Integer call() throws IOException, TimeoutException {
    if (repetitions < 1 || Collections.min(sizes) < 1) {
      System.err.println("bench: the sizes and the number of repetitions must be positive");
      return CommandLine.ExitCode.USAGE;
    }
    sizes = sizes.stream().sorted().toList();
    vias = EnumSet.copyOf(vias);
    vias.remove(Via.INBOX);
    workspace = new Workspace(place.work);
    sourcesFolder = workspace.newFolder();
    List<String> titles = new ArrayList<>(List.of("load", "seconds"));
    vias.forEach(via -> titles.add("`" + via + "`"));
    MarkdownTable table = new MarkdownTable(titles);
    try (Sources started = new Sources(sourcesFolder);
        Registry listening = new Registry(AsAvro.SCHEMA)) {
      sources = started;
      registry = listening;
      List<Row> rows = rows();
      for (boolean encrypted : List.of(false, true)) {
        run(
            rows.stream().filter(row -> (row.feature() == Feature.ENCRYPTED) == encrypted).toList(),
            encrypted,
            table);
      }
    }
    System.out.print(place.describe() + "\n" + table);
    return 0;
  }

  private List<Row> rows() throws IOException {
    List<Row> rows = new ArrayList<>();
    for (DataSet data : workspace.dataSets(files, Set.of(), place.seed, 0)) {
      rows.add(new Row(data.name(), Feature.EVENTS, inputs(data, Encoding.NDJSON)));
    }
    Map<Generator, DataSet> dataSets = new EnumMap<>(Generator.class);
    Map<Generated, List<Input>> inputs = new HashMap<>();
    for (Feature feature :
        features.isEmpty() && files.isEmpty() ? EnumSet.allOf(Feature.class) : features) {
      System.err.println("Preparing " + feature);
      Generator generator = feature.generator();
      if (!dataSets.containsKey(generator)) {
        dataSets.put(generator, workspace.generate(generator, place.seed, Collections.max(sizes)));
      }
      Generated generated = new Generated(generator, feature.encoding());
      if (!inputs.containsKey(generated)) {
        inputs.put(generated, inputs(requireNonNull(dataSets.get(generator)), feature.encoding()));
      }
      rows.add(new Row(feature.toString(), feature, requireNonNull(inputs.get(generated))));
    }
    return rows;
  }

  private List<Input> inputs(DataSet whole, Encoding encoding) throws IOException {
    List<Input> inputs = new ArrayList<>();
    for (long given : sizes) {
      long size =
          encoding == Encoding.SMALL_FILES ? Math.max(sizes.get(0), given / PART_IN_FILES) : given;
      DataSet data = whole;
      if (size < whole.bytes() * 0.99) {
        Path folder = workspace.newFolder();
        long records = Drain.split(whole.file(), folder, 1, size).records();
        Path file = MoreFiles.listFiles(folder).get(0);
        data = new DataSet(whole.name(), file, Files.size(file), records, 0, List.of());
      }
      inputs.add(new Input(data, encoding, workspace.newFolder(), sources, registry));
    }
    return inputs;
  }

  private void run(List<Row> rows, boolean encrypted, MarkdownTable table)
      throws IOException, TimeoutException {
    if (rows.isEmpty()) {
      return;
    }
    Path folder = workspace.newFolder();
    try (FirnProcess firn =
        new FirnProcess(
            Workspace.CHECKOUT,
            folder,
            Map.of("stages.file_roots", workspace.folder().toString()),
            encrypted ? Map.of("FIRN_ENCRYPTION_KEY", newKey()) : Map.of())) {
      Drain drain = new Drain(sources, firn, folder);
      double warmUpSeconds = warmUp.toMillis() / 1e3;
      for (Row row : rows) {
        warmUp(row, drain, warmUpSeconds);
        warmUpSeconds = warmUp.toMillis() / 1e4;
        for (Input input : row.inputs()) {
          table.add(compare(row, input, drain));
        }
      }
    }
  }

  private static String newKey() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return Base64.getEncoder().encodeToString(key);
  }

  /** The smallest input by every interface, and then the largest by each in turn. */
  private void warmUp(Row row, Drain drain, double seconds) throws IOException, TimeoutException {
    Input smallest = row.inputs().get(0);
    for (Input.Way way : ways(row, smallest, drain).values()) {
      drain.time(way.route(), row.feature().target(), smallest.records());
    }
    Input largest = row.inputs().get(sizes.size() - 1);
    Iterator<Input.Way> ways = Iterables.cycle(ways(row, largest, drain).values()).iterator();
    for (double spent = 0; spent < seconds; ) {
      spent += drain.time(ways.next().route(), row.feature().target(), largest.records()).elapsed();
    }
  }

  private Map<Via, Input.Way> ways(Row row, Input input, Drain drain) throws IOException {
    Map<Via, Input.Way> ways = new EnumMap<>(Via.class);
    for (Via via : Via.values()) {
      if (via == row.feature().reference() || (vias.contains(via) && row.feature().comesBy(via))) {
        ways.put(via, input.way(via, drain));
      }
    }
    Folders.sync(sourcesFolder); // or the first load to sync would wait for it
    return ways;
  }

  /** Takes the interfaces in turn, and gives the cells for each one's run of median time. */
  private List<String> compare(Row row, Input input, Drain drain)
      throws IOException, TimeoutException {
    String name = String.format(Locale.ROOT, "%s, %.0f MB", row.name(), input.bytes() / 1048576.0);
    Map<Via, Input.Way> ways = ways(row, input, drain);
    ListMultimap<Via, Drain.Timing> timings = ArrayListMultimap.create();
    for (int i = 0; i < repetitions; i++) {
      for (Map.Entry<Via, Input.Way> way : ways.entrySet()) {
        timings.put(
            way.getKey(),
            drain.time(way.getValue().route(), row.feature().target(), input.records()));
      }
    }
    double reference = median(timings.get(row.feature().reference())).elapsed();
    Map<Via, String> shares = new EnumMap<>(Via.class);
    ways.forEach(
        (via, way) -> {
          Drain.Timing timing = median(timings.get(via));
          double allowed = way.allowance().applyAsDouble(timing);
          System.err.printf(
              Locale.ROOT,
              "%s, %s: %.3f s, Firn's CPU %.2f s, allowed CPU %.2f s%n",
              name,
              via,
              timing.elapsed(),
              timing.firnCpu(),
              allowed);
          double held = timing.elapsed() - allowed / Runtime.getRuntime().availableProcessors();
          shares.put(
              via,
              Math.round(100 * reference / held)
                  + (allowed == 0
                      ? "%"
                      : "% (" + Math.round(100 * reference / timing.elapsed()) + "%)"));
        });
    List<String> cells =
        new ArrayList<>(List.of(name, String.format(Locale.ROOT, "%.3f", reference)));
    vias.forEach(via -> cells.add(shares.getOrDefault(via, "-")));
    return cells;
  }

  /** Of two in the middle, the quicker: the slower may have been the first. */
  private static Drain.Timing median(List<Drain.Timing> timings) {
    timings.sort(Comparator.comparingDouble(Drain.Timing::elapsed));
    return timings.get((timings.size() - 1) / 2);
  }
}
