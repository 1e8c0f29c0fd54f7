package io.firn.query.system;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.EvictingQueue;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.exec.RowSource;
import io.firn.query.exec.ScanStats;
import io.firn.query.sql.Redaction;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The latest statements of this process, in bounded memory: the rows of {@code system.queries}. */
public final class QueryLog {
  static final int CAPACITY = 1000;
  private static final int MAX_TEXT_LENGTH = 10_000;

  private static final int REPEATED_TEXTS = 200;

  /**
   * A statement that starts so takes the place of its last run, and pushes no others out. No change
   * can, so each of those stays on record.
   */
  private static final Pattern POLL = Pattern.compile("/\\* poll \\*/ (SELECT|SHOW|DESCRIBE) ");

  private record Outcome(
      String status,
      long elapsedMillis,
      @Nullable Long rows,
      ScanStats stats,
      @Nullable String errorCode,
      @Nullable String errorMessage) {}

  /** A statement that has not ended. */
  public record Running(long id, String user, String text, Instant startedAt) {}

  /** A statement that has ended. */
  public record Ended(Optional<ErrorCode> failure, long nanos, ScanStats stats) {}

  /** {@code handle} is another name by which a statement can be cancelled. */
  private record Live(Entry entry, Optional<String> handle, Runnable cancel) {}

  /** One statement, shown as RUNNING until it is told otherwise. */
  public final class Entry {
    private final long id;
    private final Caller.User user;
    private final String text;
    private final Instant startedAt;
    private final long startNanos = System.nanoTime();
    private volatile @Nullable Outcome outcome;

    private Entry(long id, Caller.User user, String text, Instant startedAt) {
      this.user = user;
      this.id = id;
      this.text = text;
      this.startedAt = startedAt;
    }

    public void succeeded(long rows, ScanStats stats) {
      outcome = new Outcome("SUCCEEDED", elapsedMillis(), rows, stats, null, null);
      end(Optional.empty(), stats);
    }

    public void failed(FirnException failure) {
      String message = StringUtils.abbreviate(failure.getMessage(), MAX_TEXT_LENGTH);
      outcome =
          new Outcome(
              "FAILED", elapsedMillis(), null, ScanStats.NONE, failure.code().name(), message);
      end(Optional.of(failure.code()), ScanStats.NONE);
    }

    private void end(Optional<ErrorCode> failure, ScanStats stats) {
      if (live.remove(id) != null) {
        listener.accept(new Ended(failure, System.nanoTime() - startNanos, stats));
      }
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
          shown.errorMessage(),
          user.name());
    }
  }

  private final Clock clock;
  private final Queue<Entry> entries = EvictingQueue.create(CAPACITY);
  private final Map<Long, Live> live = new ConcurrentSkipListMap<>();
  private final Cache<String, String> repeated =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REPEATED_TEXTS).build();
  private long lastId;
  private volatile Consumer<Ended> listener = ended -> {};

  public QueryLog(Clock clock) {
    this.clock = clock;
  }

  /** Keeps the start of the statement, without its secrets. */
  public Entry begin(String sql, Caller.User user, Optional<String> handle, Runnable cancel) {
    Entry entry = add(user, redacted(StringUtils.abbreviate(sql, MAX_TEXT_LENGTH)));
    live.put(entry.id, new Live(entry, handle, cancel));
    return entry;
  }

  /** Statements with placeholders come again and again, and some take less time than redaction. */
  private String redacted(String sql) {
    return sql.indexOf('?') < 0 ? Redaction.of(sql) : repeated.get(sql, Redaction::of);
  }

  private synchronized Entry add(Caller.User user, String text) {
    Entry entry =
        new Entry(++lastId, user, StringUtils.abbreviate(text, MAX_TEXT_LENGTH), clock.instant());
    if (POLL.matcher(text).lookingAt()) {
      entries.removeIf(earlier -> earlier.text.equals(entry.text) && earlier.user.equals(user));
    }
    entries.add(entry);
    return entry;
  }

  /** Sets the one listener, which must be quick and must not fail. */
  public void onEnd(Consumer<Ended> listener) {
    this.listener = listener;
  }

  public List<Running> running() {
    return running(Caller.ADMIN);
  }

  /** Those that the caller may see, oldest first. */
  public List<Running> running(Caller caller) {
    return live.values().stream()
        .map(Live::entry)
        .filter(entry -> caller.actsFor(entry.user))
        .map(entry -> new Running(entry.id, entry.user.name(), entry.text, entry.startedAt))
        .toList();
  }

  /** Cancels the statement of this id or handle, and returns whether one was running. */
  public boolean cancel(String name, Caller caller) {
    Optional<Live> found =
        live.values().stream()
            .filter(each -> caller.actsFor(each.entry().user))
            .filter(
                each ->
                    name.equals(Long.toString(each.entry().id))
                        || each.handle().equals(Optional.of(name)))
            .findAny();
    found.ifPresent(each -> each.cancel().run());
    return found.isPresent();
  }

  /** A statement stays for as long as it runs, however many have come after it. */
  void sendTo(RowSource.Sink sink, Caller caller) {
    Map<Long, Entry> shown = new TreeMap<>();
    live.forEach((id, each) -> shown.put(id, each.entry()));
    synchronized (this) {
      entries.forEach(entry -> shown.put(entry.id, entry));
    }
    shown.values().stream()
        .filter(entry -> caller.actsFor(entry.user))
        .forEach(entry -> entry.sendTo(sink));
  }
}
