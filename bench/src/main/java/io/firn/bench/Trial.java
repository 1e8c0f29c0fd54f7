package io.firn.bench;

import io.firn.bench.data.DataSet;
import io.firn.bench.data.Probe;
import io.firn.bench.engine.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/**
 * The way every engine is measured.
 *
 * @param warmUp loads are untimed until this has passed, and the first always is
 * @param limit for one load. Repetitions also stop once they add up to half of it.
 */
record Trial(Duration warmUp, int repetitions, Duration limit) {

  Outcome run(Engine engine, DataSet data) {
    try {
      warmUp(engine);
      return measure(engine, data);
    } catch (TimeoutException e) {
      return new Outcome.TimedOut(limit);
    } catch (IOException e) {
      return new Outcome.Failed(String.valueOf(e.getMessage()));
    }
  }

  void warmUp(Engine engine) throws IOException, TimeoutException {
    long start = System.nanoTime();
    do {
      engine.prepare();
      engine.load(limit);
    } while (System.nanoTime() - start < warmUp.toNanos());
  }

  Outcome.Measured measure(Engine engine, DataSet data) throws IOException, TimeoutException {
    List<Double> seconds = new ArrayList<>();
    List<Double> cpuSeconds = new ArrayList<>();
    Set<String> disagreements = new LinkedHashSet<>();
    for (long spent = 0; seconds.size() < repetitions && spent < limit.toNanos() / 2; ) {
      engine.prepare();
      Duration cpuBefore = engine.process().cpuTime();
      long start = System.nanoTime();
      long rows = engine.load(limit);
      long nanos = System.nanoTime() - start;
      cpuSeconds.add(engine.process().cpuTime().minus(cpuBefore).toNanos() / 1e9);
      seconds.add(nanos / 1e9);
      spent += nanos;
      if (rows != data.records()) {
        disagreements.add("counted " + rows + " rows, not " + data.records());
      }
    }
    OptionalLong peak = engine.process().peakResidentBytes(); // before queries can raise it
    long storedBytes = engine.storedBytes();
    data.probes().forEach(probe -> check(engine, probe).ifPresent(disagreements::add));
    return new Outcome.Measured(seconds, cpuSeconds, peak, storedBytes, List.copyOf(disagreements));
  }

  private static Optional<String> check(Engine engine, Probe probe) {
    String path = String.join(".", probe.keys());
    List<String> expected = List.of("" + probe.count(), "" + probe.total());
    try {
      List<String> answer = engine.answer(probe);
      return answer.equals(expected)
          ? Optional.empty()
          : Optional.of("count and total of " + path + " were " + answer + ", not " + expected);
    } catch (IOException e) {
      return Optional.of("could not read " + path + ": " + e.getMessage());
    }
  }
}
