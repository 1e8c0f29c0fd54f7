package io.firn.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds the history of a busy table to {@code history.max_batches} as this process adds to it. By
 * the next round of {@link LoadExpiry}, which takes what this leaves, it could have millions.
 */
final class SurplusLoads {
  /** Few enough to be deleted between two commits. */
  private static final int SPAN_LOADS = 1000;

  private static final int WATCHED_TABLES = 1000;

  /** The ids of loads that were committed one after another. */
  private static final class Span {
    long firstId = Long.MAX_VALUE;
    long lastId = Long.MIN_VALUE;
    int loads;
  }

  private final class Recent {
    private final Deque<Span> spans = new ArrayDeque<>();

    synchronized void add(List<Commit.FinishedLoad> loads) {
      if (spans.isEmpty() || spans.getLast().loads >= SPAN_LOADS) {
        spans.add(new Span());
      }
      Span span = spans.getLast();
      for (Commit.FinishedLoad finished : loads) {
        long id = finished.load().origin().loadId();
        span.firstId = Math.min(span.firstId, id);
        span.lastId = Math.max(span.lastId, id);
        span.loads++;
      }
    }

    /** Takes the oldest span, if enough loads are newer than all of it. */
    synchronized Optional<Span> takeSurplus() {
      Span oldest = spans.peek();
      if (oldest == null) {
        return Optional.empty();
      }
      long newer =
          spans.stream()
              .filter(span -> span.firstId > oldest.lastId)
              .mapToLong(span -> span.loads)
              .sum();
      return newer >= maxBatches ? Optional.of(spans.remove()) : Optional.empty();
    }
  }

  private final Database database;
  private final long maxBatches;
  private final LoadingCache<Long, Recent> byTable =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(WATCHED_TABLES)
          .build(tableId -> new Recent());

  SurplusLoads(Database database, long maxBatches) {
    this.database = database;
    this.maxBatches = maxBatches;
  }

  void committed(Commit commit) {
    if (!commit.loads().isEmpty()) {
      byTable.get(commit.table().id()).add(commit.loads());
    }
  }

  void forget() {
    byTable
        .asMap()
        .forEach(
            (tableId, recent) ->
                Stream.generate(recent::takeSurplus)
                    .takeWhile(Optional::isPresent)
                    .toList()
                    .forEach(span -> forget(tableId, span.orElseThrow())));
  }

  /** A load that is LOADED has no rejects, and so no rows elsewhere. */
  private void forget(long tableId, Span span) {
    // With the numbers in the text, PostgreSQL keeps no plan from when the tables were small.
    String sql =
        """
        DELETE FROM loads WHERE table_id = %1$s AND id BETWEEN %2$s AND %3$s
          AND file_name IS NULL AND status = 'LOADED'
          AND id NOT IN (SELECT load_id FROM answered_requests WHERE table_id = %1$s AND load_id BETWEEN %2$s AND %3$s
            UNION ALL SELECT load_id FROM latest_pipe_loads WHERE table_id = %1$s)"""
            .formatted(tableId, span.firstId, span.lastId);
    database.change(
        handle -> {
          LoadExpiry.keepFirstLoads(handle, tableId);
          Plain.change(handle, sql);
        });
  }
}
