package io.firn.server.http;

import io.firn.config.Settings;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One event loop's share of the listening socket. */
final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);

  /** In Vert.x, servers that give the same negative port share one free port. */
  private static final int SHARED_FREE_PORT = -1;

  private static final int MAX_CHUNK_BYTES = 64 << 10;
  private static final int MAX_LINE_BYTES = 32 << 10;

  private final Settings.Http address;
  private final Duration stopGrace;
  private final Routes routes;
  private final IntConsumer onListening;
  private Future<HttpServer> server = Future.failedFuture("The server has not started");

  HttpVerticle(Settings.Http address, Duration stopGrace, Routes routes, IntConsumer onListening) {
    this.address = address;
    this.stopGrace = stopGrace;
    this.routes = routes;
    this.onListening = onListening;
  }

  @Override
  public Future<?> start() {
    HttpServerOptions options =
        new HttpServerOptions()
            // A failed result is signalled by breaking its connection, which HTTP/2 would share.
            .setHttp2ClearTextEnabled(false)
            .setUseSemicolonAsQueryParamDelimiter(false)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setMaxChunkSize(MAX_CHUNK_BYTES)
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_LINE_BYTES);
    server =
        vertx
            .createHttpServer(options)
            .requestHandler(routes.handler(vertx))
            .invalidRequestHandler(Replies::malformed)
            .connectionHandler(connection -> connection.exceptionHandler(HttpVerticle::broken))
            .exceptionHandler(HttpVerticle::broken)
            .listen(address.port() == 0 ? SHARED_FREE_PORT : address.port(), address.host());
    return server.andThen(
        outcome -> {
          if (outcome.succeeded()) {
            onListening.accept(outcome.result().actualPort());
          }
        });
  }

  private static void broken(Throwable failure) {
    LOG.debug("A connection broke: {}", failure.toString());
  }

  @Override
  public Future<?> stop() {
    return server.compose(listening -> listening.shutdown(stopGrace));
  }
}
