package io.firn.pipes.files;

import com.google.common.base.Throwables;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong with one part of a pipe, until it recovers. Each new cause is logged once. */
final class Trouble {
  private static final Logger LOG = LoggerFactory.getLogger(Trouble.class);

  private final TableName pipe;
  private Optional<String> message = Optional.empty();
  private int failures;

  Trouble(TableName pipe) {
    this.pipe = pipe;
  }

  static FirnException explained(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof FirnException known) {
        return known;
      }
    }
    LOG.error("Loading from a stage failed", failure);
    return new FirnException(
        ErrorCode.INTERNAL, "Loading failed; the server's log has the cause", failure);
  }

  /** Returns how long to wait before the next attempt. */
  synchronized Duration failed(Throwable failure) {
    Optional<String> cause = Optional.of(explained(failure).getMessage());
    if (!cause.equals(message)) {
      LOG.warn("Pipe {} will try again: {}", pipe, cause.orElseThrow());
    }
    message = cause;
    return Backoff.after(failures++, Duration.ofSeconds(30));
  }

  synchronized void recovered() {
    message = Optional.empty();
    failures = 0;
  }

  synchronized Optional<String> message() {
    return message;
  }
}
