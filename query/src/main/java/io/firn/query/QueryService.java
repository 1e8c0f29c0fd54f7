package io.firn.query;

import io.firn.catalog.Access;
import io.firn.catalog.Catalog;
import io.firn.catalog.Clustering;
import io.firn.config.Settings;
import io.firn.core.Caller;
import io.firn.core.Namespace;
import io.firn.core.Right;
import io.firn.core.TableName;
import io.firn.query.cluster.ClusteringKeys;
import io.firn.query.exec.Executor;
import io.firn.query.load.Loader;
import io.firn.query.load.Shapers;
import io.firn.query.shape.SqlShapers;
import io.firn.query.system.Inventory;
import io.firn.query.system.QueryLog;
import io.firn.query.system.SystemRows;
import io.firn.query.value.JavaFunctions;
import io.firn.reader.PartitionFiles;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;

/** Runs SQL statements. Safe to share between threads. */
public final class QueryService implements AutoCloseable {
  /** What every run uses, and for whom. */
  record Services(
      Settings settings,
      Catalog catalog,
      PartitionFiles files,
      Clock clock,
      QueryLog log,
      Supplier<Loader> loader,
      ClusteringKeys clusteringKeys,
      RunningCopies copies,
      PointStatements points,
      Caller caller) {
    Services as(Caller other) {
      return new Services(
          settings, catalog, files, clock, log, loader, clusteringKeys, copies, points, other);
    }

    Inventory inventory() {
      return new Inventory(catalog, caller);
    }

    SystemRows systemRows() {
      return new SystemRows(catalog, log, loader, caller);
    }
  }

  private final Services services;
  private final Executor executor;
  private final SqlShapers shapers;
  private final RowExpirer expirer;

  /**
   * Starts the executor.
   *
   * @param loader first asked when a statement runs, so the loader may be built after this
   */
  public QueryService(
      Settings settings,
      Catalog catalog,
      PartitionFiles files,
      Clock clock,
      Supplier<Loader> loader) {
    this.services =
        new Services(
            settings,
            catalog,
            files,
            clock,
            new QueryLog(clock),
            loader,
            new ClusteringKeys(settings, files),
            new RunningCopies(),
            new PointStatements(
                settings, catalog.tables(), () -> loader.get().editor().hybrids(), clock),
            Caller.ADMIN);
    this.executor = new Executor(settings, JavaFunctions::register);
    this.expirer = new RowExpirer(services, executor);
    this.shapers = new SqlShapers(settings, catalog.tables());
  }

  public Clustering.Orders orders() {
    return services.clusteringKeys();
  }

  /** Deletes expired rows from now on. */
  public void startRowExpiry() {
    expirer.start();
  }

  public Shapers shapers() {
    return shapers;
  }

  /** Cheap: nothing happens until {@link QueryRun#writeTo}, but the time limit counts from now. */
  public QueryRun newRun(String sql, List<Parameter> parameters, Namespace namespace) {
    return newRun(sql, parameters, namespace, Caller.ADMIN);
  }

  /** The same with a user's rights; the other form has the server's own. */
  public QueryRun newRun(
      String sql, List<Parameter> parameters, Namespace namespace, Caller caller) {
    return new QueryRun(services.as(caller), executor, sql, List.copyOf(parameters), namespace);
  }

  /** Whether another node may have changed the catalog. */
  public boolean hasOtherNodes() {
    return !services.catalog().nodes().others().isEmpty();
  }

  public Access access() {
    return services.catalog().access();
  }

  /** Fails with FORBIDDEN unless the caller has the right on the table that the pipe loads. */
  public void requireOnPipe(Caller caller, Right right, TableName pipe) {
    services.as(caller).inventory().requireOnPipe(right, pipe);
  }

  /** The statements that are running, and a way to cancel them. */
  public QueryLog log() {
    return services.log();
  }

  /** Cancels the running statements and waits for them. */
  @Override
  public void close() {
    expirer.close();
    services.copies().close();
    executor.close();
    shapers.close();
    services.clusteringKeys().close();
  }
}
