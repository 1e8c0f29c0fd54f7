package io.firn.server;

import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.config.Settings;
import io.firn.core.NodeRole;
import io.firn.iceberg.Publisher;
import io.firn.iceberg.RestCatalog;
import io.firn.ingest.Inbox;
import io.firn.ingest.Ingest;
import io.firn.maintenance.Maintenance;
import io.firn.maintenance.PartitionCutter;
import io.firn.pipes.Pipes;
import io.firn.pipes.Streams;
import io.firn.query.QueryService;
import io.firn.query.load.Loader;
import io.firn.query.load.Shapers;
import io.firn.reader.PartitionFiles;
import io.firn.reader.StoredRecords;
import io.firn.server.http.HttpApi;
import io.firn.server.http.HttpLimits;
import io.firn.server.http.IcebergRoutes;
import io.firn.server.http.Loopback;
import io.firn.server.http.MonitorRoutes;
import io.firn.server.http.Route;
import io.firn.server.monitor.Monitor;
import io.firn.storage.TableStore;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A whole Firn in this process: the catalog, loading, queries, maintenance and the HTTP API. */
public final class FirnServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FirnServer.class);

  /** The last one started comes first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private int port;
  private List<Route> routes = List.of();

  private FirnServer() {}

  /** Returns once requests are answered. A failure leaves nothing running. */
  public static FirnServer start(Settings settings) {
    return start(settings, HttpLimits.DEFAULT);
  }

  static FirnServer start(Settings settings, HttpLimits limits) {
    return start(settings, limits, Clock.systemUTC());
  }

  static FirnServer start(Settings settings, HttpLimits limits, Clock clock) {
    Loopback.requireListenAddress(settings);
    FirnServer server = new FirnServer();
    try {
      server.startParts(settings, limits, clock);
      return server;
    } catch (RuntimeException | Error e) {
      server.close();
      throw e;
    }
  }

  private void startParts(Settings settings, HttpLimits limits, Clock clock) {
    // Both spend their first use loading code, which need not wait for the catalog.
    CompletableFuture<Vertx> pendingVertx =
        CompletableFuture.supplyAsync(
            () -> {
              loadDuckDb();
              return newVertx();
            },
            task -> new Thread(task, "firn-start").start());
    own(() -> pendingVertx.join().close().await());

    Folders.create(settings.data());
    TableStore store = own(TableStore.open(settings));
    Catalog catalog = own(Catalogs.open(settings, store, clock));
    catalog.nodes().join(settings.node());
    // Only now is the folder known not to be another server's.
    Folders.empty(settings.scratch());
    if (settings.encryption().exist()) {
      // Both hold rows in clear, which a stopped server must not leave behind.
      Folders.empty(settings.cache());
      own(() -> List.of(settings.cache(), settings.scratch()).forEach(Folders::empty));
    }
    Folders.create(settings.inbox());
    PartitionFiles files = new PartitionFiles(settings, store);
    StoredRecords records = own(new StoredRecords(settings, files));
    catalog.timeTravel().cutWith(new PartitionCutter(settings, store, records));
    catalog.upkeep().onErasure(() -> files.forgetEnded(catalog.upkeep()));
    // SQL commands the pipes, and the pipes and the loader shape rows with SQL.
    CompletableFuture<Loader> loader = new CompletableFuture<>();
    QueryService queries = own(new QueryService(settings, catalog, files, clock, loader::join));
    Shapers shapers = queries.shapers();
    Ingest ingest = own(new Ingest(settings, catalog, store, records, clock, shapers::forTable));
    Pipes pipes = own(new Pipes(settings, catalog, ingest, shapers, clock));
    loader.complete(pipes);

    Monitor monitor = own(new Monitor(settings, catalog, store, queries.log(), pipes));
    Publisher publisher =
        own(new Publisher(settings, catalog, store, records, ingest.editor().hybrids(), clock));
    List<Route> more = new ArrayList<>(new MonitorRoutes(monitor).routes());
    more.addAll(
        own(new IcebergRoutes(new RestCatalog(settings, catalog, store, publisher))).routes());

    // Listening comes first, so that a server that finds its port taken has changed no table.
    Vertx vertx = pendingVertx.join();
    HttpApi.Services services =
        new HttpApi.Services(ingest, queries, pipes, new Streams(catalog), clock, more);
    HttpApi http = own(HttpApi.start(vertx, settings, limits, services));
    http.onReply(monitor::replied);
    port = http.port();
    routes = http.routes();
    // Before anything loads, which could create a table that the set-up is about to declare.
    Setup.run(settings, queries);
    pipes.start();
    queries.startRowExpiry();
    publisher.refreshInBackground(catalog.nodes()::maintains);
    own(Maintenance.start(settings, catalog, store, records, queries.orders(), clock));
    if (settings.node().has(NodeRole.INGEST)) {
      InboxVerticle inbox = new InboxVerticle(() -> Inbox.start(settings, catalog, ingest, clock));
      String inboxId = vertx.deployVerticle(inbox).await();
      own(() -> vertx.undeploy(inboxId).await());
    }
    // The port closes first, so that no request is taken on while upkeep winds down.
    parts.remove(http);
    own(http).open();
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private static void loadDuckDb() {
    try {
      new DuckDBDriver().connect("jdbc:duckdb:", null).close();
    } catch (SQLException e) {
      LOG.debug("DuckDB did not load early; the query service will say why", e);
    }
  }

  private static Vertx newVertx() {
    FileSystemOptions noCacheFolder =
        new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
    return Vertx.vertx(new VertxOptions().setFileSystemOptions(noCacheFolder));
  }

  /** Every call that is served. */
  public List<Route> routes() {
    return routes;
  }

  public int port() {
    return port;
  }

  /** Stops taking work, gives requests in flight a few seconds, and lets go of the data folder. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("A part of the server did not stop cleanly", e);
      }
    }
  }
}
