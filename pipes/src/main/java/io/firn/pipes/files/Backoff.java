package io.firn.pipes.files;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** How long to wait before trying again. */
final class Backoff {
  private static final Duration FIRST = Duration.ofMillis(500);

  private Backoff() {}

  /** Doubles with each earlier failure. */
  static Duration after(int earlierFailures, Duration longest) {
    return Comparators.min(FIRST.multipliedBy(1L << Math.min(earlierFailures, 20)), longest);
  }
}
