package io.firn.query.load;

import io.firn.catalog.Offsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a pipe is doing: SYSTEM$PIPE_STATUS and {@code system.pipes}.
 *
 * @param error why it is stalled, or what last went wrong if it has not recovered yet
 * @param partitions of a Kafka pipe
 */
public record PipeStatus(
    State state,
    long pendingFiles,
    Optional<Instant> lastIngestedAt,
    Optional<String> lastIngestedPath,
    Optional<String> error,
    List<PartitionLag> partitions,
    List<Offsets.Gap> gaps) {

  /** Snowflake's names for {@code executionState}. */
  public enum State {
    RUNNING,
    PAUSED,
    STOPPED_STAGE_DROPPED,
    STOPPED_FILE_FORMAT_DROPPED,
    STOPPED_MISSING_TABLE,
    STALLED_COMPILATION_ERROR,
    STALLED_INITIALIZATION_ERROR,
    STALLED_EXECUTION_ERROR
  }

  /**
   * How far behind a partition is.
   *
   * @param nextOffset the first that is not committed
   */
  public record PartitionLag(Offsets.TopicPartition partition, long nextOffset, long lag) {}

  public static PipeStatus idle(State state, Optional<String> error) {
    return new PipeStatus(
        state, 0, Optional.empty(), Optional.empty(), error, List.of(), List.of());
  }
}
