package io.firn.query.system;

import com.google.common.collect.EvictingQueue;
import io.firn.core.FirnException;
import io.firn.query.exec.RowSource;
import io.firn.query.exec.ScanStats;
import io.firn.query.sql.Redaction;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The latest statements of this process, in bounded memory: the rows of {@code system.queries}. */
public final class QueryLog {
  static final int CAPACITY = 1000;
  private static final int MAX_TEXT_LENGTH = 10_000;

  private record Outcome(
      String status,
      long elapsedMillis,
      @Nullable Long rows,
      ScanStats stats,
      @Nullable String errorCode,
      @Nullable String errorMessage) {}

  /** One statement, shown as RUNNING until it is told otherwise. */
  public static final class Entry {
    private final long id;
    private final String text;
    private final Instant startedAt;
    private final long startNanos = System.nanoTime();
    private volatile @Nullable Outcome outcome;

    private Entry(long id, String text, Instant startedAt) {
      this.id = id;
      this.text = text;
      this.startedAt = startedAt;
    }

    public void succeeded(long rows, ScanStats stats) {
      outcome = new Outcome("SUCCEEDED", elapsedMillis(), rows, stats, null, null);
    }

    public void failed(FirnException failure) {
      String message = StringUtils.abbreviate(failure.getMessage(), MAX_TEXT_LENGTH);
      outcome =
          new Outcome(
              "FAILED", elapsedMillis(), null, ScanStats.NONE, failure.code().name(), message);
    }

    private long elapsedMillis() {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    private void sendTo(RowSource.Sink sink) {
      Outcome shown = outcome;
      if (shown == null) {
        shown = new Outcome("RUNNING", elapsedMillis(), null, ScanStats.NONE, null, null);
      }
      sink.row(
          id,
          text,
          shown.status(),
          startedAt,
          shown.elapsedMillis(),
          shown.rows(),
          shown.stats().partitionsTotal(),
          shown.stats().partitionsScanned(),
          shown.stats().bytesScanned(),
          shown.errorCode(),
          shown.errorMessage());
    }
  }

  private final Clock clock;
  private final Queue<Entry> entries = EvictingQueue.create(CAPACITY);
  private long lastId;

  public QueryLog(Clock clock) {
    this.clock = clock;
  }

  /** Keeps the start of the statement, without its secrets. */
  public Entry begin(String sql) {
    return add(Redaction.of(StringUtils.abbreviate(sql, MAX_TEXT_LENGTH)));
  }

  private synchronized Entry add(String text) {
    Entry entry =
        new Entry(++lastId, StringUtils.abbreviate(text, MAX_TEXT_LENGTH), clock.instant());
    entries.add(entry);
    return entry;
  }

  void sendTo(RowSource.Sink sink) {
    List<Entry> copy;
    synchronized (this) {
      copy = List.copyOf(entries);
    }
    copy.forEach(entry -> entry.sendTo(sink));
  }
}
