package io.firn.ingest;

import io.firn.core.Reject;
import java.util.List;
import java.util.Optional;

/**
 * What became of a file or request. Its rows are durable and visible.
 *
 * @param errors the first rejects, with their records shortened
 * @param firstError the first reject's cause and place, or why the whole input could not be read
 */
public record LoadResult(
    Status status, long loaded, long rejected, List<Reject> errors, Optional<String> firstError) {

  public enum Status {
    LOADED,
    PARTIALLY_LOADED,
    LOAD_FAILED,
    /** The file's content had been loaded before. */
    LOAD_SKIPPED
  }
}
