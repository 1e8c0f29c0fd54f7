package io.firn.pipes;

import io.firn.catalog.Definition;
import io.firn.catalog.History;
import io.firn.catalog.Load;
import io.firn.catalog.Nodes;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.pipes.files.FilePipe;
import io.firn.pipes.files.FileStages;
import io.firn.pipes.kafka.KafkaPipes;
import io.firn.query.load.Loader;
import io.firn.query.load.PipeStatus;
import io.firn.query.load.PipeStatus.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pipe's name, and whatever runs under it. Each has its own lock, so none waits for another.
 */
final class PipeSlot {
  /** What all slots share. {@code loads} is false on a node without the ingest role. */
  record Engines(
      Resolver resolver,
      FileStages files,
      KafkaPipes kafka,
      History history,
      Nodes nodes,
      boolean loads) {}

  private record Wanted(Definition.Pipe pipe, Resolver.Named named) {}

  /** A pipe that does nothing, and can say why. */
  private record Idle(Supplier<PipeStatus> reason) implements RunningPipe {
    static Idle because(State state, String error) {
      return new Idle(() -> PipeStatus.idle(state, Optional.of(error)));
    }

    @Override
    public PipeStatus status() {
      return reason.get();
    }

    @Override
    public void close() {}
  }

  /**
   * What is going on.
   *
   * @param wanted empty if the start failed for a reason that may pass, so it is tried again
   */
  private record Current(
      Optional<Wanted> wanted, Optional<ResolvedPipe> resolved, RunningPipe running) {}

  private static final Logger LOG = LoggerFactory.getLogger(PipeSlot.class);

  private final TableName name;
  private final Engines engines;
  private volatile Optional<Current> current = Optional.empty();
  private boolean closed;

  PipeSlot(TableName name, Engines engines) {
    this.name = name;
    this.engines = engines;
  }

  /** What the pipe's names stood for when it last started. */
  Optional<Resolver.Named> named() {
    return current.flatMap(Current::wanted).map(Wanted::named);
  }

  /** Waits for a start or stop that is under way. */
  synchronized boolean isVacant() {
    return current.isEmpty();
  }

  /** Starts, restarts or stops the pipe as the catalog says. Throws only if that is unavailable. */
  synchronized void align() {
    if (closed) {
      return;
    }
    try {
      Optional<Wanted> wanted =
          engines
              .resolver()
              .find(Definition.Pipe.class, name)
              .map(pipe -> new Wanted(pipe, engines.resolver().lookUp(pipe.copy())));
      if (wanted.isEmpty()) {
        forget();
      } else if (!wanted.equals(current.flatMap(Current::wanted))) {
        stop();
        current = Optional.of(start(wanted.get()));
      }
    } catch (FirnException e) {
      if (e.code() == ErrorCode.CATALOG_UNAVAILABLE) {
        throw e;
      }
      stall(e.getMessage(), null);
    } catch (RuntimeException e) {
      stall("The pipe could not start; the server's log has the cause", e);
    }
  }

  private Current start(Wanted wanted) {
    Optional<Resolver.Missing> missing = wanted.named().missing();
    if (missing.isPresent()) {
      return stopped(wanted, missing.get().state(), missing.get().error());
    }
    ResolvedPipe resolved;
    try {
      resolved = engines.resolver().resolve(wanted.pipe(), wanted.named());
    } catch (FirnException e) {
      if (e.code().httpStatus() >= 500) {
        throw e;
      }
      return stopped(wanted, State.STALLED_COMPILATION_ERROR, e);
    }
    return new Current(
        Optional.of(wanted),
        Optional.of(resolved),
        run(engines.loads() ? resolved : standIn(resolved)));
  }

  /** Neither loads nor lists by itself, but can tell its status and be refreshed. */
  private static ResolvedPipe standIn(ResolvedPipe resolved) {
    Definition.Pipe pipe = resolved.pipe();
    return new ResolvedPipe(
        new Definition.Pipe(pipe.name(), false, true, pipe.options(), pipe.copy(), pipe.text()),
        resolved.stage(),
        resolved.destination());
  }

  /** Says that some node has queued files, or given them up. */
  void wake() {
    if (current.map(Current::running).orElse(null) instanceof FilePipe files) {
      files.wake();
    }
  }

  /** Why the pipe is stalled on this node, if it is. */
  Optional<String> stall() {
    return current
        .filter(now -> !isPaused(now))
        .map(now -> now.running().status())
        .filter(status -> SharedStatus.isStalled(status.state()))
        .flatMap(PipeStatus::error);
  }

  private static boolean isPaused(Current now) {
    return now.wanted().filter(wanted -> wanted.pipe().paused()).isPresent();
  }

  private RunningPipe run(ResolvedPipe resolved) {
    if (!Resolver.isKafka(resolved.stage())) {
      return engines.files().start(resolved);
    }
    return resolved.pipe().paused()
        ? new Idle(engines.kafka().pausedStatus(resolved))
        : engines.kafka().start(resolved);
  }

  private Current stopped(Wanted wanted, State state, FirnException cause) {
    LOG.warn("Pipe {} is {}: {}", name, state, cause.getMessage());
    return new Current(
        Optional.of(wanted), Optional.empty(), Idle.because(state, cause.getMessage()));
  }

  private void stall(String error, @Nullable Throwable unexpected) {
    boolean known =
        current
            .filter(now -> now.wanted().isEmpty())
            .flatMap(now -> now.running().status().error())
            .equals(Optional.of(error));
    if (!known) {
      LOG.warn("Pipe {} cannot start: {}", name, error, unexpected);
    }
    stop();
    current =
        Optional.of(
            new Current(
                Optional.empty(),
                Optional.empty(),
                Idle.because(State.STALLED_INITIALIZATION_ERROR, error)));
  }

  private void forget() {
    if (current.isPresent()) {
      stop();
      engines.files().clearQueue(name);
    }
  }

  private void stop() {
    Optional<RunningPipe> running = current.map(Current::running);
    current = Optional.empty();
    running.ifPresent(this::stop);
  }

  private void stop(RunningPipe running) {
    try {
      running.close();
    } catch (RuntimeException e) {
      LOG.warn("Pipe {} did not stop cleanly: {}", name, e.toString());
    }
  }

  /** For a pipe that has loaded nothing here since it last started, or also runs elsewhere. */
  private PipeStatus withLatestLoad(PipeStatus status, Table table) {
    Optional<Load> latest = engines.history().latestLoad(table, name);
    return new PipeStatus(
        status.state(),
        status.pendingFiles(),
        latest.flatMap(Load::finishedAt),
        latest.map(load -> load.origin().fileName()),
        status.error(),
        status.partitions(),
        status.gaps());
  }

  private synchronized Current aligned() {
    align();
    return current.orElseThrow(
        () -> new FirnException(ErrorCode.NOT_FOUND, "There is no pipe " + name));
  }

  PipeStatus status() {
    Current now = aligned();
    List<Nodes.Node> others = engines.nodes().others();
    PipeStatus own = now.running().status();
    PipeStatus status = isPaused(now) ? own : SharedStatus.of(name, own, engines.loads(), others);
    Optional<Table> table = now.wanted().flatMap(wanted -> wanted.named().table());
    return (status.lastIngestedAt().isEmpty() || !others.isEmpty()) && table.isPresent()
        ? withLatestLoad(status, table.get())
        : status;
  }

  FilePipe filePipe(String refusal) {
    Current now = aligned();
    if (Resolver.isKafka(resolved(now).stage())) {
      throw new FirnException(
          ErrorCode.NOT_SUPPORTED, "Pipe " + name + " reads Kafka, and " + refusal);
    }
    return (FilePipe) now.running();
  }

  void refresh(String prefix, Optional<Instant> modifiedAfter, Consumer<String> queued) {
    filePipe("REFRESH is for files; use SEEK").refresh(prefix, modifiedAfter, queued);
  }

  void seek(Optional<String> topic, Optional<Integer> partition, Loader.SeekTarget target) {
    ResolvedPipe resolved = resolved(aligned());
    if (!Resolver.isKafka(resolved.stage())) {
      throw new FirnException(
          ErrorCode.NOT_SUPPORTED,
          "Pipe " + name + " reads files, and SEEK is for Kafka; use REFRESH");
    }
    engines.kafka().seek(resolved, topic, partition, target);
  }

  private ResolvedPipe resolved(Current now) {
    if (now.resolved().isEmpty()) {
      PipeStatus status = now.running().status();
      throw new FirnException(
          ErrorCode.BAD_REQUEST,
          "Pipe " + name + " is " + status.state() + ": " + status.error().orElse(""));
    }
    return now.resolved().get();
  }

  synchronized void close() {
    closed = true;
    stop();
  }
}
