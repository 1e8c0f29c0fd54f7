package io.firn.server.auth;

import io.firn.catalog.Access;
import io.firn.core.Threads;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in other processes' changes of users, grants and names. */
public final class AccessWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AccessWatch.class);
  private static final long INTERVAL_MILLIS = 500;

  private final Access access;
  private final BooleanSupplier hasOtherNodes;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("firn-access"));
  private @Nullable CompletableFuture<Void> nextLook;
  private boolean failing;

  public AccessWatch(Access access, BooleanSupplier hasOtherNodes) {
    this.access = access;
    this.hasOtherNodes = hasOtherNodes;
  }

  public void start() {
    var unused =
        thread.scheduleWithFixedDelay(
            this::refresh, INTERVAL_MILLIS, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * Ends when all that other nodes have acknowledged by now is taken in; empty on a lone server.
   * Callers share a look only until it begins.
   */
  public Optional<CompletionStage<Void>> catchUp() {
    return hasOtherNodes.getAsBoolean() ? Optional.of(nextLook()) : Optional.empty();
  }

  private synchronized CompletionStage<Void> nextLook() {
    if (nextLook == null) {
      nextLook = CompletableFuture.runAsync(this::look, thread);
    }
    return nextLook;
  }

  private void look() {
    synchronized (this) {
      nextLook = null;
    }
    access.refresh();
  }

  private void refresh() {
    try {
      access.refresh();
      failing = false;
    } catch (RuntimeException e) {
      if (!failing && !thread.isShutdown()) {
        LOG.warn("Users and grants stay as they were last read: {}", e.getMessage());
      }
      failing = true;
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
