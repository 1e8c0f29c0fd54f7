package io.firn.pipes.files;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Definition;
import io.firn.catalog.FileQueue;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.ingest.Destination;
import io.firn.ingest.LoadResult;
import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.pipes.files.FileSource.Version;
import io.firn.query.load.PipeStatus;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipe over a bucket or folder. Listings and events fill its queue, paused or not. */
public final class FilePipe implements RunningPipe {
  private record Ingested(Instant time, String path) {}

  private static final Logger LOG = LoggerFactory.getLogger(FilePipe.class);

  /** Listing a very large stage takes at most one part in this many of the time. */
  private static final int REST_PER_LISTING = 2;

  private final FileStages.Parts parts;
  private final Definition.Pipe pipe;
  private final Destination destination;
  private final PipeOptions options;
  private final FileSource source;
  private final Selection selection;
  private final Trouble listing;
  private final PipeLoads loads;
  private final Optional<QueueWorker> worker;
  private final Optional<SqsPoller> poller;
  private final Consumer<FilePipe> onClose;

  /** Stamps of files that wait in the queue. Adding those again would undo their back-off. */
  private final Cache<String, String> waiting =
      Caffeine.newBuilder().maximumSize(50_000).expireAfterWrite(Duration.ofHours(1)).build();

  private final CountDownLatch closed = new CountDownLatch(1);

  /** Held to write by {@link #close}, so that nothing is queued for a pipe that is gone. */
  private final ReadWriteLock queueing = new ReentrantReadWriteLock();

  private volatile Optional<Ingested> last = Optional.empty();

  FilePipe(
      FileStages.Parts parts,
      ResolvedPipe resolved,
      PipeOptions options,
      FileSource source,
      Optional<SqsPoller> poller,
      Consumer<FilePipe> onClose) {
    this.parts = parts;
    this.options = options;
    this.source = source;
    this.poller = poller;
    this.onClose = onClose;
    pipe = resolved.pipe();
    destination = resolved.destination();
    selection = new Selection(pipe.copy().path(), pipe.copy().pattern());
    listing = new Trouble(pipe.name());
    loads = new PipeLoads(parts, source, destination, selection);
    worker =
        pipe.paused()
            ? Optional.empty()
            : Optional.of(
                new QueueWorker(pipe.name(), parts.queue(), loads, parts.clock(), this::finished));
  }

  /** For once events reach the pipe: its first listing then finds whatever came before them. */
  void startWatching() {
    Threads.start("firn-list", this::keepListing);
    poller.ifPresent(SqsPoller::start);
  }

  /** Has it look at its queue now. */
  public void wake() {
    worker.ifPresent(QueueWorker::wake);
  }

  Optional<URI> queueUrl() {
    return options.queue();
  }

  private void keepListing() {
    Duration rest = Duration.ZERO;
    while (!Uninterruptibles.awaitUninterruptibly(closed, rest)) {
      long start = System.nanoTime();
      try {
        // This node is not told of the files that others have finished.
        if (parts.catalog().nodes().mayBeSeveral()
            && waiting.estimatedSize() > 0
            && parts.queue().backlog(pipe.name()).files() == 0) {
          waiting.invalidateAll();
        }
        queueChanged(
            selection.location(),
            false,
            file -> !file.stamp().equals(waiting.getIfPresent(file.name())),
            path -> {});
        listing.recovered();
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        rest = Comparators.max(options.listInterval(), took.multipliedBy(REST_PER_LISTING));
      } catch (RuntimeException | OutOfMemoryError e) {
        if (closed.getCount() > 0) {
          rest = listing.failed(e);
        }
      }
    }
  }

  /** ALTER PIPE ... REFRESH. */
  public void refresh(String prefix, Optional<Instant> modifiedAfter, Consumer<String> queued) {
    for (String start : selection.continuedBy(prefix)) {
      queueChanged(
          start, true, file -> modifiedAfter.map(file.modified()::isAfter).orElse(true), queued);
    }
  }

  private void queueChanged(
      String prefix, boolean asked, Predicate<Version> wanted, Consumer<String> queued) {
    source.list(
        prefix,
        page -> {
          checkOpen();
          List<Version> candidates =
              page.stream()
                  .filter(file -> selection.pipeLoads(file.name()))
                  .filter(wanted)
                  .toList();
          List<Version> changed = parts.ingest().changed(destination, candidates, asked);
          List<String> paths = changed.stream().map(Version::name).toList();
          changed.forEach(file -> waiting.put(file.name(), file.stamp()));
          try {
            enqueue(paths);
          } catch (RuntimeException e) {
            waiting.invalidateAll(paths);
            throw e;
          }
          paths.forEach(queued);
        });
  }

  /** Durably queues those of the objects that are this pipe's. */
  void announce(List<S3Events.Created> objects) {
    enqueue(
        objects.stream()
            .flatMap(object -> source.pathOf(object).stream())
            .filter(selection::pipeLoads)
            .distinct()
            .toList());
  }

  /**
   * Durably queues the files of these names below the pipe's location, whether or not they exist.
   * Returns the names that the pipe's PATTERN leaves out.
   */
  public List<String> request(List<String> names) {
    Map<Boolean, List<String>> byMatch =
        names.stream()
            .distinct()
            .collect(
                Collectors.partitioningBy(name -> selection.pipeCovers(selection.requested(name))));
    enqueue(
        requireNonNull(byMatch.get(true)).stream()
            .map(selection::requested)
            .map(PipeLoads::requested)
            .distinct()
            .toList());
    return requireNonNull(byMatch.get(false));
  }

  /** Ends early enough that a next range, from the history's own end on, misses no file. */
  public PipeHistory history(Instant from, Instant until) {
    Instant end = Comparators.max(from, Comparators.min(until, loads.settledBefore()));
    return PipeHistory.read(parts.catalog().history(), destination, selection, from, end);
  }

  private void enqueue(List<String> paths) {
    if (paths.isEmpty()) {
      return;
    }
    Lock lock = queueing.readLock();
    lock.lock();
    try {
      checkOpen();
      parts.queue().add(pipe.name(), paths);
    } finally {
      lock.unlock();
      // Also after a failure, which may have been only the loss of the reply.
      worker.ifPresent(QueueWorker::wake);
    }
  }

  private void checkOpen() {
    if (closed.getCount() == 0) {
      throw new FirnException(
          ErrorCode.SHUTTING_DOWN,
          "Pipe " + pipe.name() + " is being changed or stopped; try again");
    }
  }

  private void finished(String path, Optional<LoadResult> outcome) {
    waiting.invalidate(path);
    outcome.ifPresent(
        result -> {
          result
              .firstError()
              .ifPresent(
                  error ->
                      LOG.warn("Pipe {}: {} {}: {}", pipe.name(), result.status(), path, error));
          if (result.status() == LoadResult.Status.LOADED
              || result.status() == LoadResult.Status.PARTIALLY_LOADED) {
            last = Optional.of(new Ingested(parts.clock().instant(), path));
          }
        });
  }

  @Override
  public PipeStatus status() {
    FileQueue.Backlog backlog = parts.queue().backlog(pipe.name());
    Optional<String> stalled = listing.message().or(() -> worker.flatMap(QueueWorker::error));
    PipeStatus.State state =
        stalled.isPresent() ? PipeStatus.State.STALLED_EXECUTION_ERROR : PipeStatus.State.RUNNING;
    Optional<Ingested> ingested = last;
    return new PipeStatus(
        pipe.paused() ? PipeStatus.State.PAUSED : state,
        backlog.files(),
        ingested.map(Ingested::time),
        ingested.map(Ingested::path),
        stalled.or(() -> poller.flatMap(SqsPoller::error)).or(backlog::lastError),
        List.of(),
        List.of());
  }

  @Override
  public void close() {
    onClose.accept(this);
    Lock lock = queueing.writeLock();
    lock.lock();
    try {
      closed.countDown();
    } finally {
      lock.unlock();
    }
    poller.ifPresent(SqsPoller::close);
    worker.ifPresent(QueueWorker::close);
    source.close();
  }
}
