package io.firn.pipes;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Catalog;
import io.firn.catalog.Definition;
import io.firn.catalog.Nodes;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.core.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a running pipe for each pipe in the catalog. */
final class PipeSupervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipeSupervisor.class);

  /** For pipes that could not start. */
  private static final Duration RECHECK = Duration.ofSeconds(10);

  /** How often other nodes are told which pipes are stalled here. */
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(2);

  /** Every commit announces its table, so announcements are gathered. */
  private static final Duration TABLE_CHECK_REST = Duration.ofMillis(250);

  private final Catalog catalog;
  private final PipeSlot.Engines engines;

  /** By folded name. A slot outlives its pipe, so that there are never two for one name. */
  private final Map<TableName, PipeSlot> slots = new ConcurrentHashMap<>();

  private final Set<TableName> announcedTables = ConcurrentHashMap.newKeySet();
  private final Semaphore announcements = new Semaphore(0);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("firn-pipes"));
  private final AtomicBoolean redefined = new AtomicBoolean();
  private volatile boolean started;
  private volatile boolean closed;

  PipeSupervisor(Catalog catalog, PipeSlot.Engines engines) {
    this.catalog = catalog;
    this.engines = engines;
  }

  /** Starts the catalog's pipes, without waiting for any. */
  void start() {
    started = true;
    catalog
        .tables()
        .onChange(
            table -> {
              if (announcedTables.add(table.name().folded())) {
                announcements.release();
              }
            });
    catalog
        .nodes()
        .on(
            Nodes.Event.DEFINITIONS_CHANGED,
            () -> {
              redefined.set(true);
              announcements.release();
            });
    catalog.nodes().on(Nodes.Event.FILES_QUEUED, () -> slots.values().forEach(PipeSlot::wake));
    threads.execute(this::supervise);
  }

  private void supervise() {
    Nodes nodes = catalog.nodes();
    long nextRecheck = System.nanoTime();
    long nextReport = nextRecheck;
    long followed = 0;
    while (!closed) {
      try {
        if (redefined.getAndSet(false) || System.nanoTime() - nextRecheck >= 0) {
          // Should this fail, it is soon tried again.
          nextRecheck = System.nanoTime() + REPORT_INTERVAL.toNanos();
          long revision = nodes.definitionsRevision();
          alignAll();
          followed = revision;
          nextReport = System.nanoTime();
          nextRecheck = nextReport + RECHECK.toNanos();
        }
        if (anyTableChanged()) {
          alignAll();
        }
        if (engines.loads() && !nodes.others().isEmpty() && System.nanoTime() - nextReport >= 0) {
          nodes.reportPipes(followed, errors());
          nextReport = System.nanoTime() + REPORT_INTERVAL.toNanos();
        }
      } catch (RuntimeException e) {
        LOG.debug("The pipes will be checked again: {}", e.toString());
      }
      Uninterruptibles.sleepUninterruptibly(TABLE_CHECK_REST);
      if (Uninterruptibles.tryAcquireUninterruptibly(announcements, REPORT_INTERVAL)) {
        announcements.drainPermits();
      }
    }
  }

  private Map<TableName, String> errors() {
    Map<TableName, String> errors = new HashMap<>();
    slots.forEach((name, slot) -> slot.stall().ifPresent(error -> errors.put(name, error)));
    return errors;
  }

  private boolean anyTableChanged() {
    Set<TableName> tables = Set.copyOf(announcedTables);
    announcedTables.removeAll(tables);
    return slots.values().stream()
        .flatMap(slot -> slot.named().stream())
        .filter(named -> tables.contains(named.copy().table().folded()))
        .anyMatch(named -> !catalog.tables().find(named.copy().table()).equals(named.table()));
  }

  private void alignAll() {
    Set<PipeSlot> concerned = new HashSet<>();
    catalog
        .definitions()
        .list(Definition.Pipe.class)
        .forEach(stored -> concerned.add(slot(stored.definition().name())));
    // The slots of pipes that were dropped earlier would each cost a thread and a read.
    slots.values().stream()
        .filter(slot -> !concerned.contains(slot) && !slot.isVacant())
        .forEach(concerned::add);
    inEach(concerned, PipeSlot::align);
  }

  /** Side by side, since stopping or starting a pipe can take a moment. */
  private void inEach(Collection<PipeSlot> chosen, Consumer<PipeSlot> action) {
    try {
      CompletableFuture.allOf(
              chosen.stream()
                  .map(slot -> CompletableFuture.runAsync(() -> action.accept(slot), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof FirnException known ? known : e;
    } catch (RejectedExecutionException e) {
      throw stopping();
    }
  }

  PipeSlot slot(TableName pipe) {
    synchronized (slots) {
      if (closed) {
        throw stopping();
      }
      return slots.computeIfAbsent(pipe.folded(), folded -> new PipeSlot(pipe, engines));
    }
  }

  private static FirnException stopping() {
    return new FirnException(ErrorCode.SHUTTING_DOWN, "The server is stopping");
  }

  /**
   * Returns once every node follows. Does nothing before {@link #start}, so that no pipe runs under
   * half of the set-up.
   */
  void definitionsChanged() {
    if (started) {
      long revision = catalog.nodes().definitionsRevision();
      alignAll();
      catalog.nodes().awaitPipes(revision);
    }
  }

  /** On return, no pipe commits anything more. */
  @Override
  public void close() {
    synchronized (slots) {
      if (closed) {
        return;
      }
      closed = true;
    }
    announcements.release();
    inEach(slots.values(), PipeSlot::close);
    threads.shutdown();
  }
}
