package io.firn.server.http;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.ingest.Upload;
import io.firn.query.QueryRun;
import io.firn.query.QueryService;
import io.firn.query.exec.ResultFormat;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code POST /v1/query}. Each statement runs on a thread of its own, at its client's pace. */
final class QueryRoute implements AutoCloseable {
  /** A JSON body has escapes and parameters beside the SQL text. */
  private static final int BODY_BYTES_PER_SQL_BYTE = 4;

  /** DuckDB plans nested expressions by recursion on the caller's stack. */
  private static final long STACK_BYTES = 32 << 20;

  private final QueryService queries;
  private final long maxSqlBytes;
  private final int maxBodyBytes;
  private final Duration bodyIdle;
  private final Semaphore freeBytes;
  private final ThreadPoolExecutor threads;

  QueryRoute(Settings settings, HttpLimits limits, QueryService queries) {
    this.queries = queries;
    maxSqlBytes = settings.limits().sqlBytes();
    maxBodyBytes = (int) Math.min(maxSqlBytes, 1 << 26) * BODY_BYTES_PER_SQL_BYTE;
    bodyIdle = limits.bodyIdle();
    freeBytes = new Semaphore(Math.max(limits.bufferedBytes(), 2 * maxBodyBytes));
    threads =
        new ThreadPoolExecutor(
            0,
            settings.query().maxConcurrent() + limits.waitingQueries(),
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            QueryRoute::newThread,
            (task, pool) -> {
              throw new FirnException(
                  ErrorCode.OVERLOADED,
                  "Too many queries are waiting for query.max_concurrent; try again shortly");
            });
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "firn-query", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    ResultFormat format = negotiate(context.parsedHeaders().accept());
    String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new FirnException(
          ErrorCode.UNSUPPORTED_FORMAT, "Send the query without a Content-Encoding");
    }
    if (RequestBody.declaredLength(request).orElse(0) > maxBodyBytes) {
      throw tooLarge();
    }
    RequestBody body = new RequestBody(context, freeBytes, maxBodyBytes, bodyIdle);
    body.read()
        .compose(bytes -> run(context, bytes, format))
        .andThen(outcome -> body.release())
        .onComplete(ResponseStream::end, failure -> Replies.fail(request, failure));
  }

  private Future<ResponseStream> run(
      RoutingContext context, Upload.Body body, ResultFormat format) {
    if (!(body instanceof Upload.Buffered buffered)) {
      throw tooLarge();
    }
    QueryRequest query = QueryRequest.parse(buffered.bytes());
    QueryRun run = queries.newRun(query.sql(), query.parameters());
    context.addEndHandler(
        outcome -> {
          if (outcome.failed()) {
            run.cancel();
          }
        });
    Context eventLoop = Vertx.currentContext();
    ResponseStream out = new ResponseStream(context.request(), contentType(format), eventLoop);
    Promise<ResponseStream> written = Promise.promise();
    threads.execute(
        () -> {
          try {
            run.writeTo(format, out);
            // Queued, so that it comes after the pieces that were queued before it.
            eventLoop.runOnContext(ignored -> written.complete(out));
          } catch (RuntimeException | Error e) {
            eventLoop.runOnContext(ignored -> written.fail(e));
          }
        });
    return written.future();
  }

  private FirnException tooLarge() {
    return new FirnException(
        ErrorCode.LIMIT_EXCEEDED,
        "The query is larger than limits.sql_bytes (%d) allows; shorten it or raise the setting"
            .formatted(maxSqlBytes));
  }

  /** The choices come most wanted first. */
  private static ResultFormat negotiate(List<MIMEHeader> accepted) {
    if (accepted.isEmpty()) {
      return ResultFormat.JSON;
    }
    for (MIMEHeader choice : accepted) {
      String range = choice.value().strip().toLowerCase(Locale.ROOT);
      for (ResultFormat format : ResultFormat.values()) {
        if (choice.weight() > 0 && covers(range, format.mediaType())) {
          return format;
        }
      }
    }
    throw new FirnException(
        ErrorCode.NOT_ACCEPTABLE,
        Stream.of(ResultFormat.values())
            .map(ResultFormat::mediaType)
            .collect(Collectors.joining(", ", "The Accept header must allow one of ", "")));
  }

  private static boolean covers(String range, String mediaType) {
    return range.equals(mediaType)
        || range.equals("*/*")
        || (range.endsWith("/*") && mediaType.startsWith(range.substring(0, range.length() - 1)));
  }

  private static String contentType(ResultFormat format) {
    return format == ResultFormat.CSV ? format.mediaType() + "; charset=utf-8" : format.mediaType();
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
