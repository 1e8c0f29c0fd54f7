package io.firn.bench.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LatenciesTest {
  private static final long MILLISECOND = 1_000_000;

  @Test
  void aStallCountsAgainstEveryEventThatWasDueDuringIt() {
    Latencies latencies = new Latencies(0, 1000, 100);
    IntStream.range(0, 100).forEach(event -> latencies.saw(event, 100 * MILLISECOND));
    assertThat(latencies.summary(0, 100)).isEqualTo(new Latencies.Summary(50, 99, 100));
  }

  @Test
  void onlyTheFirstSightingCountsAndAHoleIsAwaited() {
    Latencies latencies = new Latencies(0, 1000, 2);
    latencies.saw(1, 3 * MILLISECOND);
    assertThat(latencies.firstUnseen()).isZero();
    latencies.saw(0, 9 * MILLISECOND);
    latencies.saw(1, 9 * MILLISECOND);
    assertThat(latencies.isComplete()).isTrue();
    assertThat(latencies.summary(1, 2).max()).isEqualTo(2);
  }
}
