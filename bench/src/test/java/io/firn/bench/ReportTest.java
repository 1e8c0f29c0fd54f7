package io.firn.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.firn.bench.data.DataSet;
import io.firn.bench.engine.Contender;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReportTest {
  private static final DataSet FIRST = data("first");
  private static final DataSet SECOND = data("second");

  private final Report report = new Report();

  @Test
  void showsMediansAndRates() {
    report.add(FIRST, Contender.FIRN, took(9.0, 2.0, 1.0));

    assertThat(report.markdown())
        .endsWith(
            "| first | 100.0 | Firn | 2.000 | 1.00-9.00 (3) | 50.0 | 2.00 | 512 | 8.00 | 1 agree |\n");
    assertThat(report.passed()).isTrue();
  }

  static Stream<Arguments> peers() {
    return Stream.of(
        arguments("the mean is geometric", took(16.0), "8.00x", "**4.00x**"),
        arguments(
            "a stopped peer counts as done at the limit",
            new Outcome.TimedOut(Duration.ofSeconds(36)),
            "≥ 18.00x",
            "**≥ 6.00x**"),
        arguments(
            "a failed peer adds nothing",
            new Outcome.Failed("no memory"),
            "-",
            "**2.00x** (1 of 2)"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("peers")
  void comparesConservatively(String why, Outcome peer, String ratio, String mean) {
    report.add(FIRST, Contender.FIRN, took(1.0));
    report.add(FIRST, Contender.CLICKHOUSE, took(2.0));
    report.add(SECOND, Contender.FIRN, took(2.0));
    report.add(SECOND, Contender.CLICKHOUSE, peer);

    assertThat(report.markdown())
        .as(why)
        .contains("| second | " + ratio + " |", "| **geometric mean** | " + mean + " |");
    assertThat(report.passed()).isTrue();
  }

  @Test
  void theBestPeerIsChosenPerDataSet() {
    for (DataSet data : List.of(FIRST, SECOND)) {
      report.add(data, Contender.FIRN, took(1.0));
      report.add(data, Contender.DUCKDB_STRUCTS, took(data.equals(FIRST) ? 0.5 : 8.0));
      report.add(data, Contender.CLICKHOUSE, took(2.0));
    }

    assertThat(report.markdown())
        .contains("| **geometric mean** | **2.00x** | **2.00x** | **1.00x** |");
  }

  @Test
  void aDifferentAnswerFailsTheRun() {
    List<Double> seconds = List.of(1.0);
    report.add(
        FIRST,
        Contender.CLICKHOUSE,
        new Outcome.Measured(seconds, seconds, OptionalLong.empty(), 1, List.of("counted 9 rows")));

    assertThat(report.markdown()).contains("DIFFER", "- ClickHouse JSON on first: counted 9 rows");
    assertThat(report.passed()).isFalse();
  }

  @Test
  void firnMustFinish() {
    report.add(FIRST, Contender.FIRN, new Outcome.TimedOut(Duration.ofSeconds(20)));

    assertThat(report.passed()).isFalse();
  }

  private static Outcome took(Double... seconds) {
    return new Outcome.Measured(
        List.of(seconds), List.of(seconds), OptionalLong.of(512 << 20), 8 << 20, List.of());
  }

  private static DataSet data(String name) {
    return new DataSet(name, Path.of(name), 100 << 20, 10, 1, List.of());
  }
}
