package io.firn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Secret;
import io.firn.ingest.Upload;
import io.firn.pipes.Pipes;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** {@code POST /v1/events/s3}: the webhook of MinIO and other stores. */
final class EventRoute {
  private static final int MAX_BODY_BYTES = 1 << 20;
  private static final String BEARER = "Bearer ";

  private final Pipes pipes;
  private final Optional<Secret> token;
  private final Duration bodyIdle;
  private final Semaphore freeBytes = new Semaphore(16 * MAX_BODY_BYTES);

  EventRoute(Settings settings, HttpLimits limits, Pipes pipes) {
    this.pipes = pipes;
    token = settings.pipes().webhookToken();
    bodyIdle = limits.bodyIdle();
  }

  void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (token.isPresent() && !bears(request, token.get())) {
      throw new FirnException(
          ErrorCode.FORBIDDEN, "Send pipes.webhook_token as 'Authorization: Bearer <token>'");
    }
    RequestBody body = new RequestBody(context, freeBytes, MAX_BODY_BYTES, bodyIdle);
    body.read()
        .compose(
            bytes ->
                context.vertx().executeBlocking(Executors.callable(() -> announce(bytes)), false))
        .andThen(outcome -> body.release())
        .onComplete(
            queued -> Replies.succeed(request, json -> json.writeStringField("status", "ok")),
            failure -> Replies.fail(request, failure));
  }

  private static boolean bears(HttpServerRequest request, Secret token) {
    String given = Objects.toString(request.getHeader(HttpHeaders.AUTHORIZATION), "");
    return given.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(
            given.substring(BEARER.length()).getBytes(UTF_8), token.reveal().getBytes(UTF_8));
  }

  private void announce(Upload.Body body) {
    if (!(body instanceof Upload.Buffered buffered)) {
      throw new FirnException(ErrorCode.LIMIT_EXCEEDED, "An event may have at most 1 MB");
    }
    // Some senders try the address with an empty call first.
    if (buffered.bytes().hasRemaining()) {
      pipes.announce(UTF_8.decode(buffered.bytes()).toString());
    }
  }
}
