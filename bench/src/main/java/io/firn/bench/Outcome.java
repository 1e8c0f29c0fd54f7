package io.firn.bench;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** How one engine fared on one data set. */
sealed interface Outcome {
  /**
   * It finished.
   *
   * @param seconds of each timed load
   * @param disagreements the answers that differed from the census
   */
  record Measured(
      List<Double> seconds,
      List<Double> cpuSeconds,
      OptionalLong peakResidentBytes,
      long storedBytes,
      List<String> disagreements)
      implements Outcome {

    double medianSeconds() {
      return Quantiles.median().compute(seconds);
    }

    double medianCpuSeconds() {
      return Quantiles.median().compute(cpuSeconds);
    }
  }

  record TimedOut(Duration limit) implements Outcome {}

  record Failed(String cause) implements Outcome {}
}
