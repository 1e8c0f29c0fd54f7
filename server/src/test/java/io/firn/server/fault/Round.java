package io.firn.server.fault;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Faults that happen together.
 *
 * @param secondKill after a kill, how far into its start the server is killed again
 */
record Round(List<Fault> faults, Duration length, Optional<Duration> secondKill) {
  /** At least one of each kind, and {@code count} in all if that is more. */
  static List<Round> plan(List<Fault> kinds, int count, Random random) {
    List<Fault> left = new ArrayList<>(kinds);
    while (left.size() < count) {
      left.add(kinds.get(random.nextInt(kinds.size())));
    }
    Collections.shuffle(left, random);
    List<Round> rounds = new ArrayList<>();
    while (!left.isEmpty()) {
      Map<String, Fault> byTarget = new LinkedHashMap<>();
      int size = random.nextInt(1, 5);
      for (Iterator<Fault> next = left.iterator(); next.hasNext() && byTarget.size() < size; ) {
        Fault fault = next.next();
        if (byTarget.putIfAbsent(fault.target, fault) == null) {
          next.remove();
        }
      }
      rounds.add(
          new Round(
              List.copyOf(byTarget.values()),
              Duration.ofMillis(random.nextInt(200, 1500)),
              Optional.of(Duration.ofMillis(random.nextInt(500, 3000)))
                  .filter(wait -> byTarget.containsValue(Fault.KILL) && random.nextInt(4) == 0)));
    }
    return rounds;
  }
}
