package io.firn.core;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Waits for another thread's work as if this thread had done it. */
public final class Awaiting {
  private Awaiting() {}

  /** Throws the work's own exception, and not the one that wraps it. */
  @CanIgnoreReturnValue
  public static <T> T resultOf(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }
}
