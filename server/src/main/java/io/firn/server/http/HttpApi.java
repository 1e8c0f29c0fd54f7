package io.firn.server.http;

import com.google.common.base.Throwables;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.ingest.Ingest;
import io.firn.pipes.Pipes;
import io.firn.query.QueryService;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** The listening HTTP API. */
public final class HttpApi implements AutoCloseable {
  private static final int CORES_PER_EVENT_LOOP = 4;

  private final Vertx vertx;
  private final QueryRoute queryRoute;
  private final String deploymentId;
  private final AtomicInteger port = new AtomicInteger();
  private final AtomicBoolean ready = new AtomicBoolean();

  private HttpApi(
      Vertx vertx,
      Settings settings,
      HttpLimits limits,
      Ingest ingest,
      QueryService queries,
      Pipes pipes) {
    this.vertx = vertx;
    queryRoute = new QueryRoute(settings, limits, queries);
    Routes routes =
        new Routes(
            queryRoute,
            new LoadRoutes(settings, limits, ingest),
            new EventRoute(settings, limits, pipes),
            ready::get);
    int eventLoops = Math.max(1, Runtime.getRuntime().availableProcessors() / CORES_PER_EVENT_LOOP);
    deploymentId =
        vertx
            .deployVerticle(
                () -> new HttpVerticle(settings.http(), limits.stopGrace(), routes, port::set),
                new DeploymentOptions().setInstances(eventLoops))
            .recover(failure -> Future.failedFuture(cannotListen(settings.http(), failure)))
            .await();
  }

  /** Takes the port. Every call gets 503 until {@link #open}. */
  public static HttpApi start(
      Vertx vertx,
      Settings settings,
      HttpLimits limits,
      Ingest ingest,
      QueryService queries,
      Pipes pipes) {
    return new HttpApi(vertx, settings, limits, ingest, queries, pipes);
  }

  public void open() {
    ready.set(true);
  }

  private static FirnException cannotListen(Settings.Http http, Throwable failure) {
    return new FirnException(
        ErrorCode.INVALID_SETTING,
        "Cannot listen on port %d of %s (%s); choose another port with --port"
            .formatted(http.port(), http.host(), Throwables.getRootCause(failure).getMessage()),
        failure);
  }

  public int port() {
    return port.get();
  }

  @Override
  public void close() {
    try {
      vertx.undeploy(deploymentId).await();
    } finally {
      queryRoute.close();
    }
  }
}
