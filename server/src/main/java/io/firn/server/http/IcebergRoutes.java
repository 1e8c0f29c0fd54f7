package io.firn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Threads;
import io.firn.iceberg.RestCatalog;
import io.firn.iceberg.Warehouse;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The read-only Iceberg REST catalog. It shows each caller the tables that they may read. */
public final class IcebergRoutes implements AutoCloseable {
  private static final String NAMESPACES = "/iceberg/v1/{prefix}/namespaces";
  private static final String NAMESPACE = NAMESPACES + "/{namespace}";
  private static final String TABLE = NAMESPACE + "/tables/{table}";
  private static final String VIEW = NAMESPACE + "/views/{view}";
  private static final int THREADS = 16;
  private static final int QUEUED = 1024;

  /** One request. Only the parts that its path has may be asked for. */
  private record Call(Caller caller, List<String> parts, Optional<String> parameter) {
    Warehouse warehouse() {
      return Warehouse.parse(parts.get(2));
    }

    String schema() {
      return parts.get(4);
    }

    String name() {
      return parts.get(6);
    }
  }

  private final RestCatalog catalog;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(QUEUED),
          Threads.named("firn-iceberg"),
          (task, pool) -> {
            throw new FirnException(
                ErrorCode.OVERLOADED, "Too many calls to /iceberg are waiting; try again shortly");
          });

  public IcebergRoutes(RestCatalog catalog) {
    this.catalog = catalog;
    threads.allowCoreThreadTimeOut(true);
  }

  public List<Route> routes() {
    return List.of(
        get(
            "/iceberg/v1/config",
            "warehouse",
            call ->
                catalog.config(
                    call.caller(),
                    call.parameter().map(Warehouse::parse).orElse(Warehouse.DEFAULT))),
        get(
            NAMESPACES,
            "parent",
            call -> catalog.listNamespaces(call.caller(), call.warehouse(), call.parameter())),
        get(
            NAMESPACE,
            call -> catalog.loadNamespace(call.caller(), call.warehouse(), call.schema())),
        head(
            NAMESPACE,
            call -> catalog.loadNamespace(call.caller(), call.warehouse(), call.schema())),
        get(
            NAMESPACE + "/tables",
            call -> catalog.listTables(call.caller(), call.warehouse(), call.schema())),
        get(
            TABLE,
            call -> catalog.loadTable(call.caller(), call.warehouse(), call.schema(), call.name())),
        head(
            TABLE,
            call -> catalog.findTable(call.caller(), call.warehouse(), call.schema(), call.name())),
        get(
            NAMESPACE + "/views",
            call -> catalog.listViews(call.caller(), call.warehouse(), call.schema())),
        get(
            VIEW,
            call -> catalog.loadView(call.caller(), call.warehouse(), call.schema(), call.name())),
        head(
            VIEW,
            call ->
                catalog.findViewed(call.caller(), call.warehouse(), call.schema(), call.name())));
  }

  private Route get(String path, Function<Call, String> answer) {
    return get(path, "", answer);
  }

  private Route get(String path, String parameter, Function<Call, String> answer) {
    return Route.get(
        path,
        Need.USER,
        context ->
            run(context, Requests.parameter(context, parameter), answer)
                .onSuccess(
                    json ->
                        context
                            .response()
                            .putHeader(HttpHeaders.CONTENT_TYPE, Replies.JSON)
                            .end(json)));
  }

  private Route head(String path, Function<Call, Object> find) {
    return Route.head(
        path,
        Need.USER,
        context ->
            run(context, Optional.empty(), find)
                .onSuccess(found -> context.response().setStatusCode(204).end()));
  }

  private <T> Future<T> run(
      RoutingContext context, Optional<String> parameter, Function<Call, T> work) {
    String path = context.normalizedPath();
    // Some of Iceberg's clients write a space as a plus, and all of them escape a real one.
    List<String> parts =
        Splitter.on('/')
            .omitEmptyStrings()
            .splitToStream(path)
            .map(part -> Requests.decoded(path, URLDecoder.decode(part, UTF_8)))
            .toList();
    Call call = new Call(Route.caller(context), parts, parameter);
    return Future.fromCompletionStage(
            CompletableFuture.supplyAsync(() -> work.apply(call), threads),
            context.vertx().getOrCreateContext())
        .onFailure(failure -> Replies.fail(context.request(), failure));
  }

  @Override
  public void close() {
    threads.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
  }
}
