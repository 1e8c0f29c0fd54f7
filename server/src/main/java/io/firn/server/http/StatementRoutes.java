package io.firn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.stored.Outcome;
import io.firn.query.stored.StoredStatement;
import io.firn.query.stored.StoredStatements;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Snowflake's SQL API, version 2. */
record StatementRoutes(StoredStatements statements, ShortBodies bodies, Duration longestWait) {

  void submit(RoutingContext context) {
    Caller caller = Route.caller(context);
    boolean async = Requests.flag(context, "async", false);
    boolean retry = Requests.flag(context, "retry", false);
    boolean nullable = Requests.flag(context, "nullable", true);
    Optional<String> requestId = Requests.parameter(context, "requestId");
    bodies
        .read(
            context,
            body -> {
              Optional<String> request =
                  requestId.map(
                      id ->
                          Hashing.sha256()
                              .hashString(
                                  String.join("\0", caller.user().toString(), id, body), UTF_8)
                              .toString());
              StoredStatement statement =
                  statements.submit(
                      StatementRequest.parse(body, !nullable), caller, request, retry);
              Future<Outcome> outcome =
                  Future.fromCompletionStage(statement.outcome(), Vertx.currentContext());
              if (async) {
                new StatementReplies(context, statement).running();
              } else {
                await(context, statement, outcome, requestId.isPresent());
              }
              return outcome;
            })
        .onFailure(failure -> refuse(context, failure));
  }

  private void await(
      RoutingContext context,
      StoredStatement statement,
      Future<Outcome> outcome,
      boolean mayReturn) {
    StatementReplies replies = new StatementReplies(context, statement);
    // Without a request id, nobody can learn the handle once the client has gone.
    context.addEndHandler(
        sent -> {
          if (sent.failed() && !mayReturn) {
            statement.cancel();
          }
        });
    outcome
        .timeout(longestWait.toMillis(), TimeUnit.MILLISECONDS)
        .onComplete(ended -> replies.ended(ended, 0), stillRunning -> replies.running());
  }

  /** A request that is well formed and cannot be run counts as a statement that failed. */
  private static void refuse(RoutingContext context, Throwable failure) {
    if (failure instanceof FirnException known
        && known.code() != ErrorCode.BAD_REQUEST
        && known.code().httpStatus() == 400) {
      Replies.send(
          context.request(),
          StatementReplies.FAILED,
          json -> ErrorShape.SQL_API.write(json, known));
    } else {
      Replies.fail(context.request(), failure);
    }
  }

  void status(RoutingContext context) {
    Integer partition = Ints.tryParse(Requests.parameter(context, "partition").orElse("0"));
    if (partition == null || partition < 0) {
      throw Requests.invalid("The parameter partition must be a whole number, 0 or more");
    }
    find(
        context,
        (statement, replies) -> {
          Outcome outcome = statement.outcome().getNow(null);
          if (outcome == null) {
            replies.running();
          } else {
            replies.ended(outcome, partition);
          }
        });
  }

  void cancel(RoutingContext context) {
    find(
        context,
        (statement, replies) -> {
          statement.cancel();
          replies.cancelled();
        });
  }

  private void find(RoutingContext context, BiConsumer<StoredStatement, StatementReplies> action) {
    String handle = Requests.pathPart(context, "handle");
    statements
        .find(handle, Route.caller(context))
        .ifPresentOrElse(
            statement -> action.accept(statement, new StatementReplies(context, statement)),
            () -> StatementReplies.unknown(context.request(), handle));
  }
}
