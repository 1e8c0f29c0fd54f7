package io.firn.bench.stream;

import com.google.common.primitives.Ints;
import java.util.Arrays;

/** For each event of a schedule, how long after its time it was first seen. */
final class Latencies {
  private static final int UNSEEN = -1;

  /** In milliseconds. */
  record Summary(double p50, double p99, double max) {}

  private final long start;
  private final int rate;
  private final int[] micros;
  private int firstUnseen;

  /**
   * Event 0 is due at {@code start}, a {@link System#nanoTime}, and {@code rate} follow a second.
   */
  Latencies(long start, int rate, int events) {
    this.start = start;
    this.rate = rate;
    micros = new int[events];
    Arrays.fill(micros, UNSEEN);
  }

  long dueAt(long event) {
    return start + event * 1_000_000_000 / rate;
  }

  void saw(int event, long now) {
    if (micros[event] == UNSEEN) {
      micros[event] = Ints.saturatedCast((now - dueAt(event)) / 1000);
    }
    while (!isComplete() && micros[firstUnseen] != UNSEEN) {
      firstUnseen++;
    }
  }

  int firstUnseen() {
    return firstUnseen;
  }

  boolean isComplete() {
    return firstUnseen == micros.length;
  }

  /** By nearest rank, over events that have all been seen. */
  Summary summary(int from, int to) {
    int[] sorted = Arrays.copyOfRange(micros, from, to);
    Arrays.sort(sorted);
    return new Summary(rank(sorted, 50), rank(sorted, 99), rank(sorted, 100));
  }

  private static double rank(int[] sorted, long percent) {
    return sorted[(int) ((sorted.length * percent + 99) / 100) - 1] / 1000.0;
  }
}
