package io.firn.bench;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How many times faster Firn was than a peer.
 *
 * @param lowerBound the peer was stopped at its time limit, and is taken to have finished just then
 */
record Ratio(double value, boolean lowerBound) {

  /** Empty unless Firn finished and the peer either finished or ran out of time. */
  static Optional<Ratio> of(Outcome firn, Outcome peer) {
    if (firn instanceof Outcome.Measured ours) {
      if (peer instanceof Outcome.Measured theirs) {
        return Optional.of(new Ratio(theirs.medianSeconds() / ours.medianSeconds(), false));
      }
      if (peer instanceof Outcome.TimedOut stopped) {
        return Optional.of(
            new Ratio(stopped.limit().toMillis() / 1e3 / ours.medianSeconds(), true));
      }
    }
    return Optional.empty();
  }

  static Optional<Ratio> geometricMean(List<Ratio> ratios) {
    boolean lowerBound = ratios.stream().anyMatch(Ratio::lowerBound);
    return ratios.stream().mapToDouble(ratio -> Math.log(ratio.value())).average().stream()
        .mapToObj(mean -> new Ratio(Math.exp(mean), lowerBound))
        .findAny();
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s%.2fx", lowerBound ? "≥ " : "", value);
  }
}
