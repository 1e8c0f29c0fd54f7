package io.firn.query;

import io.firn.catalog.Catalog;
import io.firn.config.Settings;
import io.firn.query.exec.Executor;
import io.firn.query.system.QueryLog;
import io.firn.query.value.JavaFunctions;
import io.firn.reader.PartitionFiles;
import java.time.Clock;
import java.util.List;

/** Runs SQL statements. Safe to share between threads. */
public final class QueryService implements AutoCloseable {
  /** What every run uses. */
  record Services(
      Settings settings, Catalog catalog, PartitionFiles files, Clock clock, QueryLog log) {}

  private final Services services;
  private final Executor executor;

  public QueryService(Settings settings, Catalog catalog, PartitionFiles files, Clock clock) {
    this.services = new Services(settings, catalog, files, clock, new QueryLog(clock));
    this.executor = new Executor(settings, JavaFunctions::register);
  }

  /** Cheap: nothing happens until {@link QueryRun#writeTo}, but the time limit counts from now. */
  public QueryRun newRun(String sql, List<Parameter> parameters) {
    return new QueryRun(services, executor.newExecution(), sql, List.copyOf(parameters));
  }

  /** Cancels the running statements and waits for them. */
  @Override
  public void close() {
    executor.close();
  }
}
