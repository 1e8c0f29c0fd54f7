package io.firn.query.exec;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Stops one statement from another thread, whether it is waiting, computing or writing. */
final class Cancellation {
  /** A call that gives up when its thread is interrupted. */
  interface Blocking {
    void run() throws IOException, InterruptedException;
  }

  private static final long REPEAT_MILLIS = 20;

  private final ScheduledExecutorService timer;
  private volatile @Nullable FirnException reason;
  private @Nullable Thread blocked;
  private @Nullable DuckDBConnection connection;
  private @Nullable ScheduledFuture<?> repeating;

  Cancellation(ScheduledExecutorService timer) {
    this.timer = timer;
  }

  /** The first reason wins. */
  synchronized void cancel(FirnException why) {
    if (reason != null) {
      return;
    }
    reason = why;
    if (blocked != null) {
      blocked.interrupt();
    }
    if (connection != null) {
      // DuckDB forgets an interrupt that comes just before a statement starts.
      repeating =
          timer.scheduleWithFixedDelay(
              this::interruptEngine, 0, REPEAT_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void interruptEngine() {
    if (connection != null) {
      DriverInternals.interrupt(connection);
    }
  }

  void check() {
    FirnException why = reason;
    if (why != null) {
      throw why;
    }
  }

  synchronized void attach(DuckDBConnection running) {
    check();
    connection = running;
  }

  /** After this the connection is left alone. Returns whether it may have been interrupted. */
  synchronized boolean detach() {
    connection = null;
    if (repeating != null) {
      repeating.cancel(false);
    }
    return repeating != null;
  }

  /** The thread is interrupted only in here; elsewhere that could close a shared file channel. */
  void interruptibly(Blocking call) throws IOException {
    synchronized (this) {
      check();
      blocked = Thread.currentThread();
    }
    try {
      call.run();
    } catch (InterruptedException e) {
      check();
      Thread.currentThread().interrupt();
      throw new FirnException(ErrorCode.QUERY_CANCELLED, "The query was interrupted", e);
    } finally {
      synchronized (this) {
        blocked = null;
        if (reason != null) {
          Thread.interrupted();
        }
      }
    }
  }

  /** A stream whose blocked writes a cancellation breaks off. */
  OutputStream guard(OutputStream out) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        interruptibly(() -> out.write(bytes, offset, length));
      }
    };
  }
}
