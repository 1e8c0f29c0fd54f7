package io.firn.ingest;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import io.firn.catalog.Catalog;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.core.Threads;
import io.firn.ingest.LocalFile.State;
import io.firn.ingest.LocalFile.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads each file below {@code inbox/<table>/} once it has stopped changing. */
public final class Inbox implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
  private static final int MAX_TRACKED_FILES = 8192;

  /** A file that never rests, such as a busy log, is tried this often. */
  private static final Duration RESTLESS = Duration.ofSeconds(10);

  /** How long an empty file may be waiting for its first bytes. */
  private static final Duration JUST_CREATED = Duration.ofSeconds(1);

  private static final Duration FIRST_RETRY = Duration.ofMillis(500);
  private static final Duration LAST_RETRY = Duration.ofMinutes(1);

  /** A file that is never finished is read for at most one part in this many of the time. */
  private static final int REST_PER_READ = 4;

  /** A file between being noticed and being settled in the ledger. Used on the timer's thread. */
  private static final class Tracked {
    final Path relative;
    @Nullable State state;
    Instant unchangedSince;
    Instant lastTried;
    @Nullable State foundCut;
    Duration retryDelay = FIRST_RETRY;

    /** How long the last attempt took, if it found the file unfinished. */
    Duration wasted = Duration.ZERO;

    /** Set by any thread. */
    volatile boolean noticedAgain;

    Tracked(Path relative, Instant now) {
      this.relative = relative;
      unchangedSince = now;
      lastTried = now;
    }
  }

  private final Path root;
  private final Settings.Ingest settings;
  private final Ingest ingest;
  private final Clock clock;
  private final InboxWatcher watcher;
  private final Writers writers;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("firn-inbox"));
  private final Map<Path, Tracked> tracked = new ConcurrentHashMap<>();
  private final Semaphore room = new Semaphore(MAX_TRACKED_FILES);
  private final Cache<String, Boolean> warned = Caffeine.newBuilder().maximumSize(1000).build();
  private final Map<TableName, Table> lastSeenTables = new ConcurrentHashMap<>();

  private Inbox(Path root, Settings.Ingest settings, Ingest ingest, Clock clock)
      throws IOException {
    this.root = root;
    this.settings = settings;
    this.ingest = ingest;
    this.clock = clock;
    writers = new Writers(settings.inboxCutGrace());
    watcher = new InboxWatcher(root, settings.inboxRescan(), this::notice);
  }

  /** Loads what is there, and goes on watching. */
  public static Inbox start(Settings settings, Catalog catalog, Ingest ingest, Clock clock) {
    try {
      Inbox inbox =
          new Inbox(
              Files.createDirectories(settings.inbox()).toRealPath(),
              settings.ingest(),
              ingest,
              clock);
      catalog.tables().onChange(inbox::tableChanged);
      inbox.watcher.start();
      return inbox;
    } catch (IOException e) {
      throw new FirnException(
          ErrorCode.STORAGE_UNAVAILABLE,
          "Cannot watch the inbox " + settings.inbox() + ": " + e,
          e);
    }
  }

  /** A table that is new, or has new options, may want files that were passed over. */
  private void tableChanged(Table table) {
    if (!table.equals(lastSeenTables.put(table.name().folded(), table))) {
      watcher.listFoldersEndingIn(table.name().folded().table());
    }
  }

  private void notice(Path relative) {
    try {
      room.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    Tracked fresh = new Tracked(relative, clock.instant());
    Tracked current =
        tracked.merge(
            relative,
            fresh,
            (known, ignored) -> {
              known.noticedAgain = true;
              return known;
            });
    if (fresh.equals(current)) {
      lookAgain(fresh, Duration.ZERO);
    } else {
      room.release();
    }
  }

  private void lookAgain(Tracked file, Duration delay) {
    later(timer, delay, () -> look(file));
  }

  private void look(Tracked file) {
    file.noticedAgain = false;
    try {
      State state = State.of(root.resolve(file.relative));
      Instant now = clock.instant();
      if (!state.equals(file.state)) {
        // A file that was moved here is as old as its last write, and need not be waited for.
        file.unchangedSince = Comparators.min(now, state.modified());
        file.state = state;
      }
      Duration unchanged = Duration.between(file.unchangedSince, now);
      Writer writer = writers.judge(file.relative, state, unchanged, now);
      // The more a false start costs, the longer a pause must be to count as the end.
      Duration settle =
          Comparators.max(
              settings.inboxSettle(),
              Comparators.min(
                  state.size() == 0 ? JUST_CREATED : file.wasted, settings.inboxCutGrace()));
      Instant overdue = file.lastTried.plus(RESTLESS).plus(file.wasted.multipliedBy(REST_PER_READ));
      boolean unsettled = unchanged.compareTo(settle) < 0 && now.isBefore(overdue);
      if (file.relative.getNameCount() == 1) {
        giveUp(file, "it is not a table's folder or inside one");
      } else if (unsettled) {
        lookAgain(file, Comparators.min(settle.minus(unchanged), settings.inboxSettle()));
      } else if (writer != Writer.GONE && state.equals(file.foundCut)) {
        lookAgain(file, settings.inboxCutGrace().dividedBy(50));
      } else {
        load(file, state, writer, now);
      }
    } catch (NoSuchFileException e) {
      forget(file, Duration.ZERO);
    } catch (IOException | FirnException e) {
      giveUp(file, String.valueOf(e.getMessage()));
    }
  }

  private void load(Tracked file, State state, Writer writer, Instant now) {
    file.lastTried = now;
    String name = Joiner.on('/').join(file.relative.subpath(1, file.relative.getNameCount()));
    LocalFile local = new LocalFile(root, root.resolve(file.relative), name, state, writer);
    Ingest.onAnswer(
        ingest.load(
            FileInput.ofInbox(
                local, TableName.parse(file.relative.getName(0).toString()), state.changed())),
        (result, failure) ->
            later(
                timer,
                Duration.ZERO,
                () -> answered(file, local, result, (FirnException) failure)));
  }

  private void answered(
      Tracked file, LocalFile local, LoadResult result, @Nullable FirnException failure) {
    Duration took = Duration.between(file.lastTried, clock.instant());
    file.wasted = failure == null ? Duration.ZERO : took;
    if (failure == null) {
      result
          .firstError()
          .ifPresent(error -> LOG.warn("{} {}: {}", result.status(), file.relative, error));
      if (local.isLiveLog()) {
        // Its last record may have been left, and must be reported if it is never finished.
        file.foundCut = file.state;
        lookAgain(file, took);
      } else {
        writers.loaded(file.relative, result);
        forget(file, took);
      }
    } else if (failure.code() == ErrorCode.CONCURRENT_CHANGE) {
      file.foundCut = file.state;
      writers.foundCut(file.relative, requireNonNull(file.state), file.lastTried);
      lookAgain(file, settings.inboxSettle());
    } else if (failure.code() == ErrorCode.UNKNOWN_TABLE) {
      forget(file, Duration.ZERO);
    } else if (failure.code() == ErrorCode.INVALID_NAME) {
      giveUp(file, failure.getMessage());
    } else if (failure.code() != ErrorCode.SHUTTING_DOWN) {
      if (Files.exists(root.resolve(file.relative))) {
        LOG.warn("Will try {} again: {}", file.relative, failure.getMessage());
      }
      lookAgain(file, file.retryDelay);
      file.retryDelay = Comparators.min(file.retryDelay.multipliedBy(2), LAST_RETRY);
    }
  }

  private void giveUp(Tracked file, String reason) {
    if (warned.asMap().putIfAbsent(file.relative + reason, true) == null) {
      LOG.warn("Not loading {}: {}", root.resolve(file.relative), reason);
    }
    forget(file, Duration.ZERO);
  }

  /** Stops tracking the file, unless it has been noticed since the last look. */
  private void forget(Tracked file, Duration restIfNoticed) {
    if (tracked.computeIfPresent(file.relative, (path, known) -> known.noticedAgain ? known : null)
        == null) {
      room.release();
    } else {
      lookAgain(file, restIfNoticed);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // failures are logged
  static void later(ScheduledExecutorService executor, Duration delay, Runnable task) {
    Runnable logged =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.error("An inbox task failed", e);
          }
        };
    try {
      executor.schedule(logged, delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      LOG.debug("The inbox is closed");
    }
  }

  @Override
  public void close() {
    watcher.close();
    timer.shutdownNow();
  }
}
