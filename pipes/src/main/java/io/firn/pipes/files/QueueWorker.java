package io.firn.pipes.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.FileQueue;
import io.firn.catalog.FileQueue.Claimed;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.core.Threads;
import io.firn.ingest.LoadResult;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works off one pipe's queue: claims files, has them loaded, and finishes or postpones each. */
final class QueueWorker implements AutoCloseable {
  interface Listener {
    /** A file has left the queue; with no result if it no longer exists. */
    void finished(String path, Optional<LoadResult> result);
  }

  private record Answer(Claimed file, Optional<LoadResult> result, @Nullable Throwable failure) {}

  private static final Logger LOG = LoggerFactory.getLogger(QueueWorker.class);
  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
  private static final Duration STILL_WRITTEN = Duration.ofSeconds(1);

  /** Files can also become due unannounced, when the server that had claimed them dies. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(30);

  /** While loads are under way, a retry that falls due is noticed within this time. */
  private static final Duration BUSY_REST = Duration.ofMillis(500);

  /** Answers come in bursts, one for each commit; a moment's wait saves writes to the queue. */
  private static final Duration GATHER = Duration.ofMillis(10);

  private final TableName pipe;
  private final FileQueue queue;
  private final PipeLoads loads;
  private final Clock clock;
  private final Listener listener;
  private final Trouble trouble;
  private final Semaphore wakeUps = new Semaphore(0);
  private final Queue<Answer> arriving = new ConcurrentLinkedQueue<>();
  private final Deque<Answer> unrecorded = new ArrayDeque<>();
  private final Set<Claimed> claimed = new HashSet<>();
  private final Thread thread;
  private volatile boolean closed;

  QueueWorker(TableName pipe, FileQueue queue, PipeLoads loads, Clock clock, Listener listener) {

    this.pipe = pipe;
    this.queue = queue;
    this.loads = loads;
    this.clock = clock;
    this.listener = listener;
    trouble = new Trouble(pipe);
    thread = Threads.start("firn-pipe", this::run);
  }

  /** Says that files have been queued. */
  void wake() {
    wakeUps.release();
  }

  Optional<String> error() {
    return trouble.message();
  }

  private void run() {
    while (!closed) {
      Duration rest;
      try {
        recordAnswers();
        rest = claimMore();
        trouble.recovered();
      } catch (RuntimeException | OutOfMemoryError e) {
        rest = trouble.failed(e);
      }
      if (Uninterruptibles.tryAcquireUninterruptibly(wakeUps, rest) && !claimed.isEmpty()) {
        Uninterruptibles.sleepUninterruptibly(GATHER);
      }
      wakeUps.drainPermits();
    }
    loads.close();
    giveBack();
  }

  /** Returns how long to rest if nothing happens. */
  @SuppressWarnings("FutureReturnValueIgnored") // the action throws nothing
  private Duration claimMore() {
    int room = FileLoads.WINDOW - claimed.size();
    if (room == 0) {
      return LONGEST_REST;
    }
    List<Claimed> files = queue.claim(pipe, room);
    if (files.isEmpty() && claimed.isEmpty()) {
      Duration untilDue =
          queue
              .backlog(pipe)
              .nextDue()
              .map(due -> Duration.between(clock.instant(), due))
              .orElse(LONGEST_REST);
      return Comparators.min(Comparators.max(untilDue, GATHER), LONGEST_REST);
    }
    for (Claimed file : files) {
      claimed.add(file);
      loads
          .load(file.path())
          .whenComplete(
              (loaded, failure) -> {
                arriving.add(
                    new Answer(file, failure == null ? loaded : Optional.empty(), failure));
                wake();
              });
    }
    return BUSY_REST;
  }

  /** An answer is kept until the queue has taken it. */
  private void recordAnswers() {
    for (Answer answer = arriving.poll(); answer != null; answer = arriving.poll()) {
      unrecorded.add(answer);
    }
    List<Answer> finished = unrecorded.stream().filter(answer -> answer.failure() == null).toList();
    if (!finished.isEmpty()) {
      loads.recordAbsent(
          finished.stream()
              .filter(answer -> answer.result().isEmpty())
              .map(answer -> answer.file().path())
              .toList());
      queue.finish(pipe, finished.stream().map(Answer::file).toList());
      unrecorded.removeIf(answer -> answer.failure() == null);
      for (Answer answer : finished) {
        claimed.remove(answer.file());
        listener.finished(PipeLoads.pathOf(answer.file().path()), answer.result());
      }
    }
    while (!unrecorded.isEmpty() && !closed) {
      Answer answer = unrecorded.element();
      postpone(answer.file(), Trouble.explained(requireNonNull(answer.failure())));
      claimed.remove(unrecorded.remove().file());
    }
  }

  private void postpone(Claimed file, FirnException failure) {
    if (failure.code() == ErrorCode.CONCURRENT_CHANGE) {
      queue.putBack(pipe, file, clock.instant().plus(STILL_WRITTEN), Optional.empty());
      return;
    }
    String path = PipeLoads.pathOf(file.path());
    if (file.attempts() == 0) {
      LOG.warn("Pipe {} will try {} again: {}", pipe, path, failure.getMessage());
    }
    Instant due = clock.instant().plus(Backoff.after(file.attempts(), LONGEST_BACKOFF));
    queue.putBack(pipe, file, due, Optional.of(path + ": " + failure.getMessage()));
  }

  private void giveBack() {
    try {
      recordAnswers();
      // Files that are added again stay when they are finished: two writes, however many files.
      queue.add(pipe, claimed.stream().map(Claimed::path).toList());
      queue.finish(pipe, claimed);
    } catch (FirnException e) {
      Threads.start("firn-pipe", () -> claimed.forEach(this::giveBack));
    }
  }

  private void giveBack(Claimed file) {
    try {
      queue.putBack(pipe, file, clock.instant(), Optional.empty());
    } catch (FirnException e) {
      LOG.debug(
          "The catalog will take {} back once it is available", PipeLoads.pathOf(file.path()));
    }
  }

  /** On return, nothing more is committed. */
  @Override
  public void close() {
    closed = true;
    wake();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
