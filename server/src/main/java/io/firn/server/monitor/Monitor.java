package io.firn.server.monitor;

import com.google.common.base.Suppliers;
import io.firn.catalog.Catalog;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.core.Threads;
import io.firn.query.load.Loader;
import io.firn.query.system.QueryLog;
import io.firn.server.log.Logs;
import io.firn.storage.TableStore;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's health and metrics. It does no work of its own until it is asked. */
public final class Monitor implements AutoCloseable {
  public static final String MEDIA_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final TableName ANY_TABLE = TableName.parse("health");

  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("firn-monitor"));

  /** The library loads in the background, so that the first request does not wait for it. */
  private final Supplier<CompletableFuture<Activity>> activity =
      Suppliers.memoize(() -> CompletableFuture.supplyAsync(Activity::new));

  private final Supplier<PrometheusRegistry> process = Suppliers.memoize(Monitor::processMetrics);
  private final SharedCall<byte[]> scrape = new SharedCall<>(this::collect, Duration.ZERO, threads);
  private final Path data;
  private final TableStore store;
  private final QueryLog queries;
  private final TableMetrics tables;
  private final PipeMetrics pipes;
  private final Probe catalogProbe;
  private final Probe storeProbe;

  public Monitor(
      Settings settings, Catalog catalog, TableStore store, QueryLog queries, Loader loader) {
    this.data = settings.data();
    this.store = store;
    this.queries = queries;
    tables = new TableMetrics(catalog);
    pipes = new PipeMetrics(catalog, loader);
    catalogProbe =
        new Probe(
            "catalog", () -> catalog.tables().droppedAt(ANY_TABLE), Duration.ofSeconds(1), threads);
    // A bucket charges for each listing.
    storeProbe =
        new Probe("object store", () -> store.list("health/"), Duration.ofSeconds(30), threads);
    catalog.writes().onCommit(tables::committed);
    queries.onEnd(statement -> count(counters -> counters.ended(statement)));
  }

  /** Never fails, and never takes long. */
  public CompletableFuture<Boolean> isCatalogUp() {
    return catalogProbe.isUp();
  }

  /** Counts a request. The method and route must come from a fixed set. */
  public void replied(String method, String route, int status, long nanos) {
    count(counters -> counters.replied(method, route, status, nanos));
  }

  private void count(Consumer<Activity> event) {
    var unused = activity.get().thenAccept(event);
  }

  /** All metrics, in Prometheus's text format. */
  public CompletableFuture<byte[]> scrape() {
    return scrape.get();
  }

  private byte[] collect() {
    Samples samples = new Samples();
    CompletableFuture<Boolean> storeIsUp = storeProbe.isUp();
    boolean catalogIsUp = isCatalogUp().join() && addFromCatalog(samples);
    samples.gauge("firn_catalog_up", "1 if the catalog answers.", catalogIsUp ? 1 : 0);
    samples.gauge("firn_storage_up", "1 if the object store answers.", storeIsUp.join() ? 1 : 0);
    samples.gauge(
        "firn_data_free_bytes",
        "Free space on the data folder's disk.",
        (double) data.toFile().getUsableSpace());
    samples.gauge("firn_queries_active", "Statements that run or wait.", queries.running().size());
    addCache(samples);
    for (Logs.Count count : Logs.counts()) {
      samples.counter(
          "firn_log_messages",
          "Warnings and errors, logged or held back.",
          (double) count.messages(),
          "level",
          count.level(),
          "source",
          count.source());
    }
    MetricSnapshots all =
        new MetricSnapshots(
            Stream.of(
                    samples.snapshots(),
                    activity.get().join().registry.scrape().stream(),
                    process.get().scrape().stream())
                .flatMap(Function.identity())
                .toList());
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  private boolean addFromCatalog(Samples samples) {
    try {
      tables.addTo(samples);
      pipes.addTo(samples);
      return true;
    } catch (FirnException e) {
      LOG.warn("Cannot read the metrics of tables and pipes", e);
      return e.code() != ErrorCode.CATALOG_UNAVAILABLE;
    }
  }

  private void addCache(Samples samples) {
    TableStore.CacheUse use = store.cacheUse();
    samples.counter(
        "firn_cache_hits", "Partitions whose columns were in the cache.", (double) use.hits());
    samples.counter(
        "firn_cache_misses", "Partitions that had to be fetched.", (double) use.misses());
    samples.gauge("firn_cache_used_bytes", "Space that the cache takes.", (double) use.usedBytes());
    samples.gauge(
        "firn_cache_capacity_bytes",
        "Space that the cache may take.",
        (double) store.cacheBytes().orElse(0));
  }

  private static PrometheusRegistry processMetrics() {
    PrometheusRegistry registry = new PrometheusRegistry();
    ProcessMetrics.builder().register(registry);
    JvmMemoryMetrics.builder().register(registry);
    JvmBufferPoolMetrics.builder().register(registry);
    JvmGarbageCollectorMetrics.builder().register(registry);
    JvmThreadsMetrics.builder().register(registry);
    return registry;
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
