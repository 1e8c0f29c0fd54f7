package io.firn.catalog;

import io.firn.core.RowOrigin;
import java.time.Instant;
import java.util.Optional;

/**
 * One finished or running load of a file or request: a row of {@code system.loads}.
 *
 * @param finishedAt empty while in progress
 * @param inputBytes the size after decompression
 * @param recordPath where in each document the records were found, if not at the top
 */
public record Load(
    RowOrigin origin,
    Status status,
    Change change,
    Optional<Instant> finishedAt,
    long inputBytes,
    long rowsLoaded,
    long rowsRejected,
    Optional<String> firstError,
    Optional<String> recordPath) {

  public enum Status {
    LOADED,
    PARTIALLY_LOADED,
    LOAD_FAILED,
    LOAD_IN_PROGRESS
  }

  /** How the input relates to what was loaded earlier from the same URL. */
  public enum Change {
    NEW,
    GROWN,
    CHANGED,
    FORCED
  }
}
