package io.firn.pipes.files;

import com.google.common.collect.Comparators;
import io.firn.catalog.Definition;
import io.firn.config.Settings;
import io.firn.config.Units;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The options of a pipe over files, checked. */
record PipeOptions(Optional<URI> queue, Duration listInterval) {
  /** With events, listing only has to catch the rare one that is lost. */
  private static final Duration INTERVAL_WITH_QUEUE = Duration.ofHours(1);

  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);
  private static final Duration LONGEST_INTERVAL = Duration.ofDays(365);

  static PipeOptions of(Definition.Pipe pipe, Settings.Pipes defaults) {
    Map<String, String> given = pipe.options();
    Options.allow("a pipe over files", given.keySet(), List.of("QUEUE_URL", "LIST_INTERVAL"));
    if (!pipe.autoIngest() && !given.isEmpty()) {
      throw Options.invalid(Collections.min(given.keySet()) + " needs AUTO_INGEST = TRUE");
    }
    Optional<URI> queue =
        Optional.ofNullable(given.get("QUEUE_URL")).map(url -> Options.httpUrl("QUEUE_URL", url));
    Duration usual =
        queue.isPresent()
            ? Comparators.max(defaults.listInterval(), INTERVAL_WITH_QUEUE)
            : defaults.listInterval();
    return new PipeOptions(
        queue,
        Optional.ofNullable(given.get("LIST_INTERVAL")).map(PipeOptions::interval).orElse(usual));
  }

  /** A bare number is seconds, and units may be written out: {@code '5 minutes'}. */
  private static Duration interval(String written) {
    String text =
        written
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("(?<=[\\d ])(?:(s)econd|(m)inute|(h)our|(d)ay)s?$", "$1$2$3$4")
            .replaceFirst("\\d$", "$0s");
    Duration interval = Duration.ofMillis(Units.MILLISECONDS.parse(text).orElse(0));
    if (interval.compareTo(SHORTEST_INTERVAL) < 0 || interval.compareTo(LONGEST_INTERVAL) > 0) {
      throw Options.invalid(
          "LIST_INTERVAL cannot be '"
              + written
              + "'; use a time from 100ms to 365d, such as '30s' or '5m'");
    }
    return interval;
  }
}
