package io.firn.query;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.exec.Answer;
import java.time.Duration;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Lets a shutdown stop the COPY statements, which run outside the executor, and wait for them. */
final class RunningCopies implements AutoCloseable {
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

  private final ReadWriteLock running = new ReentrantReadWriteLock();
  private volatile boolean closed;

  /** Runs a copy, which is told when to give up. */
  Answer run(BooleanSupplier cancelled, Function<BooleanSupplier, Answer> copy) {
    running.readLock().lock();
    try {
      refuseIfClosed();
      return copy.apply(() -> closed || cancelled.getAsBoolean());
    } catch (FirnException e) {
      if (e.code() == ErrorCode.QUERY_CANCELLED) {
        refuseIfClosed();
      }
      throw e;
    } finally {
      running.readLock().unlock();
    }
  }

  private void refuseIfClosed() {
    if (closed) {
      throw new FirnException(ErrorCode.SHUTTING_DOWN, "The server is stopping");
    }
  }

  @Override
  public void close() {
    closed = true;
    if (Uninterruptibles.tryLockUninterruptibly(running.writeLock(), CLOSE_WAIT)) {
      running.writeLock().unlock();
    }
  }
}
