package io.firn.maintenance;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.catalog.Catalog;
import io.firn.catalog.Clustering;
import io.firn.catalog.Nodes;
import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.NodeRole;
import io.firn.core.SortMark;
import io.firn.core.Threads;
import io.firn.reader.StoredRecords;
import io.firn.storage.ObjectStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * Merges small partitions, rewrites those that lack a pinned column and collects garbage, on one
 * thread, which changes to tables wake. Reclustering takes long steps, and has a second, and
 * compressing harder has a third that yields to all others. It runs on every node, and leaves to
 * the others what is theirs.
 */
public final class Maintenance implements AutoCloseable {
  private static final Duration FLUSH_DELAY = Duration.ofMillis(100);
  private static final Duration COMPACT_DELAY = Duration.ofMillis(500);
  private static final Duration PIN_DELAY = Duration.ofMillis(500);
  private static final Duration COLLECT_DELAY = Duration.ofSeconds(1);
  private static final Duration RECLUSTER_DELAY = Duration.ofSeconds(1);
  private static final Duration CHOICE_INTERVAL = Duration.ofSeconds(5);
  private static final Duration GROUP_DELAY = Duration.ofSeconds(5);
  private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(5);

  /** A table's jobs are separate, so that one that keeps failing holds up no other. */
  private record TableJobs(Job flush, Job compact, Job pin, Job recluster, Job pack, Job group) {}

  private final Settings settings;
  private final Catalog catalog;
  private final ObjectStore store;
  private final Clock clock;
  private final MergePolicy policy;
  private final Bursts bursts;
  private final SpareCore spareCore = new SpareCore();
  private final Rewriter rewriter;
  private final ScheduledThreadPoolExecutor thread =
      newThread("firn-maintenance", Thread.NORM_PRIORITY);
  private final ScheduledThreadPoolExecutor sortingThread =
      newThread("firn-recluster", Thread.NORM_PRIORITY);
  private final ScheduledThreadPoolExecutor spareThread =
      newThread("firn-pack", Thread.MIN_PRIORITY);
  private final Clustering.Orders orders;
  private final Job collect;
  private final Map<Long, TableJobs> jobsByTable = new ConcurrentHashMap<>();

  private Maintenance(
      Settings settings,
      Catalog catalog,
      ObjectStore store,
      StoredRecords records,
      Clustering.Orders orders,
      Clock clock) {
    this.settings = settings;
    this.catalog = catalog;
    this.store = store;
    this.clock = clock;
    this.policy = new MergePolicy(settings);
    this.bursts = new Bursts(settings);
    this.orders = orders;
    this.rewriter = new Rewriter(settings, store, records, thread::isShutdown);
    this.collect =
        new Job(
            "collect replaced and dropped data",
            thread,
            () -> {
              catalog.upkeep().forgetSurplusLoads();
              return catalog.nodes().leads() && catalog.upkeep().collectRetired()
                  ? Optional.of(COLLECT_DELAY)
                  : Optional.empty();
            });
  }

  public static Maintenance start(
      Settings settings,
      Catalog catalog,
      ObjectStore store,
      StoredRecords records,
      Clustering.Orders orders,
      Clock clock) {
    Maintenance maintenance = new Maintenance(settings, catalog, store, records, orders, clock);
    catalog.tables().onChange(maintenance::changed);
    catalog.tables().list().forEach(maintenance::changed);
    Job sweep = new Job("collect abandoned data", maintenance.thread, maintenance::sweep);
    catalog.nodes().on(Nodes.Event.NODES_CHANGED, () -> sweep.runWithin(COLLECT_DELAY));
    sweep.runWithin(Duration.ZERO);
    if (settings.node().has(NodeRole.MAINTENANCE)) {
      Rekeying.start(
          settings, catalog.encryption(), maintenance.sortingThread, maintenance.collect);
    }
    KeyChooser chooser = new KeyChooser(settings, catalog, clock);
    new Job(
            "choose clustering keys",
            maintenance.thread,
            () -> {
              chooser.run();
              return Optional.of(CHOICE_INTERVAL);
            })
        .runWithin(CHOICE_INTERVAL);
    return maintenance;
  }

  private static ScheduledThreadPoolExecutor newThread(String name, int priority) {
    ScheduledThreadPoolExecutor thread =
        new ScheduledThreadPoolExecutor(1, Threads.named(name, priority));
    thread.setRemoveOnCancelPolicy(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    return thread;
  }

  /** Abandons a merge that is under way, and returns once nothing is running. */
  @Override
  public void close() {
    spareThread.shutdown();
    sortingThread.shutdown();
    thread.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(spareThread);
    Uninterruptibles.awaitTerminationUninterruptibly(sortingThread);
    Uninterruptibles.awaitTerminationUninterruptibly(thread);
  }

  private void changed(Table table) {
    if (thread.isShutdown()) {
      return;
    }
    collect.runWithin(COLLECT_DELAY);
    if (!catalog.nodes().maintains(table)) {
      jobsByTable.remove(table.id());
      return;
    }
    TableJobs jobs = jobsByTable.computeIfAbsent(table.id(), id -> newJobs(table));
    if (settings.maintenance().merge()) {
      jobs.flush().runWithin(FLUSH_DELAY);
      jobs.compact().runWithin(COMPACT_DELAY);
      jobs.pin().runWithin(PIN_DELAY);
      jobs.recluster().runWithin(RECLUSTER_DELAY);
      jobs.pack().runWithin(settings.maintenance().packAfter());
    }
    jobs.group().runWithin(GROUP_DELAY);
  }

  private Optional<Duration> sweep() {
    collect.runWithin(Duration.ZERO);
    if (catalog.nodes().leads()) {
      catalog.upkeep().collectAbandoned();
    } else {
      catalog.upkeep().collectOwn();
    }
    return Optional.of(SWEEP_INTERVAL);
  }

  private TableJobs newJobs(Table table) {
    return new TableJobs(
        job(
            "flush",
            table,
            new Merger(
                table,
                Merger.byPartitions(
                    partitions ->
                        policy.flush(rewriter.claims().free(partitions), clock.instant())),
                catalog,
                store,
                rewriter)),
        job("merge", table, new Merger(table, this::compaction, catalog, store, rewriter)),
        job(
            "store the pinned columns of",
            table,
            new PinRewrite(table, catalog, store, rewriter, clock)),
        job("recluster", table, sortingThread, reclustering(table)),
        job("compress", table, spareThread, packing(table)),
        job(
            "group the zone maps of",
            table,
            () -> {
              catalog.upkeep().groupZones(table);
              return Optional.empty();
            }));
  }

  private Plan compaction(Snapshot snapshot) {
    boolean clustered = catalog.clustering().of(snapshot.table()).key().isPresent();
    List<Partition> partitions =
        snapshot.partitions(clustered ? Set.of(SortMark.FIELD_ID) : Set.of(), zones -> true);
    List<Partition> free = rewriter.claims().free(partitions);
    Plan plan =
        clustered
            ? new MergePolicy(settings, ClusterSizes.of(settings, snapshot).partitionBytes())
                .compactClustered(free)
            : policy.unlessFilling(policy.compact(free), clock.instant());
    return bursts.pace(snapshot.table().id(), partitions, plan, clock.instant());
  }

  private Job.Work reclustering(Table table) {
    Reclusterer reclusterer =
        new Reclusterer(settings, table, catalog, store, rewriter, orders, clock);
    return () -> bursts.remaining(clock.instant()).or(reclusterer::resting).or(reclusterer::run);
  }

  private Job.Work packing(Table table) {
    PackPolicy packs = new PackPolicy(settings);
    Merger packer =
        new Merger(
            table,
            snapshot ->
                packs.next(rewriter.claims().free(PackPolicy.loose(snapshot)), clock.instant()),
            catalog,
            store,
            rewriter.dense());
    return () -> bursts.remaining(clock.instant()).or(spareCore::lacking).or(packer::run);
  }

  private Job job(String verb, Table table, Job.Work work) {
    return job(verb, table, thread, work);
  }

  private Job job(String verb, Table table, ScheduledExecutorService runner, Job.Work work) {
    return new Job(
        verb + " table " + table.name(),
        runner,
        () -> {
          try {
            return catalog.nodes().maintains(table) ? work.run() : Optional.empty();
          } catch (FirnException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
              throw e;
            }
            jobsByTable.remove(table.id());
            bursts.forget(table.id());
            return Optional.empty();
          }
        });
  }
}
