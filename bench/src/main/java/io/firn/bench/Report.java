package io.firn.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.Contender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcomes of a run, as Markdown. */
final class Report {
  private static final double MEGABYTE = 1 << 20;
  private static final int LONGEST_NOTE = 300;
  private static final String NONE = "-";

  private final Map<DataSet, Map<Contender, Outcome>> outcomes = new LinkedHashMap<>();

  void add(DataSet data, Contender contender, Outcome outcome) {
    outcomes
        .computeIfAbsent(data, unused -> new EnumMap<>(Contender.class))
        .put(contender, outcome);
  }

  /** Firn finished everything, and no engine that finished gave a different answer. */
  boolean passed() {
    return outcomes.values().stream()
        .flatMap(row -> row.entrySet().stream())
        .allMatch(
            entry ->
                entry.getValue() instanceof Outcome.Measured measured
                    ? measured.disagreements().isEmpty()
                    : entry.getKey() != Contender.FIRN);
  }

  String markdown() {
    return Stream.of(measurements(), ratios(), notes())
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private String measurements() {
    StringBuilder table = new StringBuilder();
    header(
        table,
        List.of(
            "data",
            "MB",
            "engine",
            "seconds",
            "range (loads)",
            "MB/s",
            "CPU seconds",
            "peak resident MB",
            "stored MB",
            "answers"));
    outcomes.forEach(
        (data, row) ->
            row.forEach(
                (contender, outcome) -> {
                  List<String> cells =
                      new ArrayList<>(
                          List.of(
                              data.name(), megabytes((double) data.bytes(), 1), contender.title()));
                  cells.addAll(cells(data, outcome));
                  line(table, cells);
                }));
    return table.toString();
  }

  private static List<String> cells(DataSet data, Outcome outcome) {
    if (!(outcome instanceof Outcome.Measured measured)) {
      String seconds =
          outcome instanceof Outcome.TimedOut stopped
              ? "over " + stopped.limit().toSeconds()
              : "failed";
      return List.of(seconds, NONE, NONE, NONE, NONE, NONE, NONE);
    }
    List<Double> seconds = measured.seconds();
    OptionalLong peak = measured.peakResidentBytes();
    return List.of(
        number(measured.medianSeconds(), 3),
        number(Collections.min(seconds), 2)
            + "-"
            + number(Collections.max(seconds), 2)
            + " ("
            + seconds.size()
            + ")",
        megabytes(data.bytes() / measured.medianSeconds(), 1),
        number(measured.medianCpuSeconds(), 2),
        peak.isPresent() ? megabytes((double) peak.getAsLong(), 0) : NONE,
        megabytes((double) measured.storedBytes(), 2),
        measured.disagreements().isEmpty() ? (data.probes().size() + 1) + " agree" : "DIFFER");
  }

  private String ratios() {
    List<Contender> peers =
        outcomes.values().stream()
            .flatMap(row -> row.keySet().stream())
            .distinct()
            .sorted()
            .collect(Collectors.toCollection(ArrayList::new));
    if (!peers.remove(Contender.FIRN) || peers.isEmpty()) {
      return "";
    }
    // One column per peer, and a last one for whichever was fastest on each data set.
    List<List<Contender>> columns =
        Stream.concat(peers.stream().map(List::of), Stream.of(peers)).toList();
    StringBuilder table = new StringBuilder();
    List<String> titles = new ArrayList<>(List.of("Firn's speed over"));
    peers.forEach(peer -> titles.add(peer.title()));
    titles.add("best peer");
    header(table, titles);
    outcomes.forEach(
        (data, row) ->
            line(
                table,
                data.name(),
                columns.stream()
                    .map(column -> lowest(row, column).map(Ratio::toString).orElse(NONE))));
    line(table, "**geometric mean**", columns.stream().map(this::mean));
    return table.toString();
  }

  private String mean(List<Contender> peers) {
    List<Ratio> ratios =
        outcomes.values().stream().flatMap(row -> lowest(row, peers).stream()).toList();
    String partial =
        ratios.size() == outcomes.size()
            ? ""
            : " (" + ratios.size() + " of " + outcomes.size() + ")";
    return Ratio.geometricMean(ratios).map(mean -> "**" + mean + "**" + partial).orElse(NONE);
  }

  private static Optional<Ratio> lowest(Map<Contender, Outcome> row, List<Contender> peers) {
    Outcome firn = requireNonNull(row.get(Contender.FIRN));
    return peers.stream()
        .flatMap(peer -> Ratio.of(firn, requireNonNull(row.get(peer))).stream())
        .min(Comparator.comparingDouble(Ratio::value));
  }

  private String notes() {
    StringBuilder notes = new StringBuilder();
    outcomes.forEach(
        (data, row) ->
            row.forEach(
                (contender, outcome) -> {
                  for (String fault : faults(outcome)) {
                    String shortened =
                        Ascii.truncate(fault.replaceAll("\\s+", " "), LONGEST_NOTE, "...");
                    notes.append(
                        "- %s on %s: %s\n".formatted(contender.title(), data.name(), shortened));
                  }
                }));
    return notes.toString();
  }

  private static List<String> faults(Outcome outcome) {
    if (outcome instanceof Outcome.Measured measured) {
      return measured.disagreements();
    }
    return outcome instanceof Outcome.Failed failed ? List.of(failed.cause()) : List.of();
  }

  private static void header(StringBuilder table, List<String> titles) {
    line(table, titles);
    line(table, Collections.nCopies(titles.size(), "---"));
  }

  private static void line(StringBuilder table, String label, Stream<String> cells) {
    line(table, Stream.concat(Stream.of(label), cells).toList());
  }

  private static void line(StringBuilder table, List<String> cells) {
    table.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  private static String megabytes(double bytes, int digits) {
    return number(bytes / MEGABYTE, digits);
  }

  private static String number(double value, int digits) {
    return String.format(Locale.ROOT, "%." + digits + "f", value);
  }
}
