package io.firn.server.http;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.ingest.Upload;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The body of one request: collected in memory while it is short, and a {@link BodyStream} once it
 * is long. For the request's event loop.
 */
final class RequestBody {
  private static final int IDLE_CHECKS = 4;

  private final RoutingContext context;
  private final HttpServerRequest request;
  private final Semaphore freeBytes;
  private final int collectedLimit;
  private final Duration idleLimit;
  private final Promise<Upload.Body> body = Promise.promise();
  private Buffer collected = Buffer.buffer();
  private @Nullable BodyStream stream;
  private int heldBytes;
  private int idleChecks;
  private long idleTimer;
  private boolean settled;

  /**
   * Reads nothing yet.
   *
   * @param freeBytes what all requests together may still hold in memory
   */
  RequestBody(RoutingContext context, Semaphore freeBytes, int collectedLimit, Duration idleLimit) {
    this.context = context;
    this.request = context.request();
    this.freeBytes = freeBytes;
    this.collectedLimit = collectedLimit;
    this.idleLimit = idleLimit;
  }

  static OptionalLong declaredLength(HttpServerRequest request) {
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    return length == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(length));
  }

  /** Whether the client is holding its body back until it is asked for it. */
  static boolean awaitsContinue(HttpServerRequest request) {
    return request.version() != HttpVersion.HTTP_1_0
        && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
  }

  /** Whatever the outcome, {@link #release} must follow. */
  Future<Upload.Body> read() {
    request.handler(this::receive).endHandler(ignored -> end()).exceptionHandler(this::broken);
    context.addEndHandler(
        outcome -> {
          if (outcome.failed()) {
            broken(outcome.cause());
          }
        });
    idleTimer = context.vertx().setPeriodic(idleLimit.toMillis() / IDLE_CHECKS, id -> checkIdle());
    if (awaitsContinue(request)) {
      request.headers().remove(HttpHeaders.EXPECT);
      request.response().writeContinue();
    }
    return body.future();
  }

  private void receive(Buffer chunk) {
    idleChecks = 0;
    if (settled) {
      return;
    }
    if (stream != null) {
      stream.add(chunk);
      return;
    }
    if (!freeBytes.tryAcquire(chunk.length())) {
      fail(ErrorCode.OVERLOADED, "Too many request bodies are in memory; try again shortly");
      return;
    }
    heldBytes += chunk.length();
    collected.appendBuffer(chunk);
    if (collected.length() > collectedLimit) {
      stream = new BodyStream(request, Vertx.currentContext());
      stream.add(takeCollected());
      body.complete(new Upload.Streamed(stream, declaredLength(request)));
    }
  }

  private Buffer takeCollected() {
    Buffer taken = collected;
    collected = Buffer.buffer(0);
    return taken;
  }

  private void end() {
    if (!settle()) {
      return;
    }
    if (stream != null) {
      stream.end();
    } else {
      body.complete(new Upload.Buffered(ByteBuffer.wrap(takeCollected().getBytes())));
    }
  }

  private void checkIdle() {
    if (stream != null && stream.isPaused()) {
      idleChecks = 0;
    } else if (++idleChecks > IDLE_CHECKS) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      fail(
          ErrorCode.REQUEST_TIMEOUT,
          "The body stopped arriving for " + idleLimit.toSeconds() + " seconds; send it again");
    }
  }

  private void broken(Throwable cause) {
    fail(ErrorCode.BAD_REQUEST, "The body was cut off before its end: " + cause.getMessage());
  }

  private void fail(ErrorCode code, String message) {
    if (!settle()) {
      return;
    }
    FirnException failure = new FirnException(code, message);
    if (stream != null) {
      stream.fail(failure);
    } else {
      body.fail(failure);
    }
  }

  /** Stops reading. Returns false if that had already happened. */
  private boolean settle() {
    boolean first = !settled;
    settled = true;
    context.vertx().cancelTimer(idleTimer);
    return first;
  }

  /** Gives the body's memory back, once its reader is done with it. */
  void release() {
    if (!settled) {
      fail(ErrorCode.BAD_REQUEST, "The request has been answered");
    }
    freeBytes.release(heldBytes);
    heldBytes = 0;
  }
}
