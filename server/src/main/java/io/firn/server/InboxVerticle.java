package io.firn.server;

import io.firn.ingest.Inbox;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/** The inbox's life cycle. Starting and stopping it block, so both run on a worker. */
final class InboxVerticle extends VerticleBase {
  private final Callable<Inbox> starter;
  private Future<Inbox> inbox = Future.failedFuture("The inbox has not started");

  InboxVerticle(Callable<Inbox> starter) {
    this.starter = starter;
  }

  @Override
  public Future<?> start() {
    inbox = vertx.executeBlocking(starter);
    return inbox;
  }

  @Override
  public Future<?> stop() {
    return inbox.compose(running -> vertx.executeBlocking(Executors.callable(running::close)));
  }
}
