package io.firn.server.fault;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Counts what happened during a run, by name. */
final class Tally {
  private final Map<String, Long> counts = new ConcurrentSkipListMap<>();

  void add(String name) {
    add(name, 1);
  }

  void add(String name, long count) {
    counts.merge(name, count, Long::sum);
  }

  long get(String name) {
    return counts.getOrDefault(name, 0L);
  }

  @Override
  public String toString() {
    return counts.entrySet().stream()
        .map(count -> "  %-44s %8d%n".formatted(count.getKey(), count.getValue()))
        .collect(Collectors.joining());
  }
}
