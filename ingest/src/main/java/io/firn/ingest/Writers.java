package io.firn.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.firn.ingest.LocalFile.State;
import io.firn.ingest.LocalFile.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Tells a copy that has paused from a log that is written in blocks, and both from a cut file. */
final class Writers {
  /** A log may rest this many times longer than a copy before its cut end is an error. */
  private static final int LOG_PATIENCE = 60;

  private record Cut(State state, Instant foundAt) {}

  private final Duration grace;
  private final Cache<Path, Cut> firstCuts = Caffeine.newBuilder().maximumSize(10_000).build();

  Writers(Duration grace) {
    this.grace = grace;
  }

  void foundCut(Path file, State state, Instant now) {
    firstCuts
        .asMap()
        .merge(
            file, new Cut(state, now), (first, latest) -> hasGrown(first, state) ? first : latest);
  }

  void loaded(Path file, LoadResult result) {
    if (result.status() == LoadResult.Status.LOADED) {
      firstCuts.invalidate(file);
    }
  }

  Writer judge(Path file, State state, Duration unchanged, Instant now) {
    Cut first = firstCuts.getIfPresent(file);
    // A copy would have ended by now, or stopped growing.
    boolean logging =
        first != null
            && hasGrown(first, state)
            && !now.minus(unchanged).isBefore(first.foundAt().plus(grace.dividedBy(2)));
    if (unchanged.compareTo(grace.multipliedBy(logging ? LOG_PATIENCE : 1)) >= 0) {
      return Writer.GONE;
    }
    return logging ? Writer.LOGGING : Writer.MAY_RETURN;
  }

  private static boolean hasGrown(Cut cut, State state) {
    return state.size() > cut.state().size() && state.inode().equals(cut.state().inode());
  }
}
