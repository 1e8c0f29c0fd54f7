package io.firn.catalog;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The files that pipes have been told about and have not finished with. The ledger, not the queue,
 * keeps a file from loading twice, so adding one again is always safe.
 */
public interface FileQueue {
  /**
   * A file that is being worked on.
   *
   * @param path below the stage's URL
   * @param generation rises each time the file is added again
   * @param attempts how many have failed
   */
  record Claimed(String path, long generation, int attempts) {}

  /**
   * How much is waiting.
   *
   * @param nextDue when the first unclaimed file may be tried
   * @param lastError of a file that waits for a retry
   */
  record Backlog(long files, Optional<Instant> nextDue, Optional<String> lastError) {}

  /** Durable on return. A file that is already waiting stays once, and becomes due now. */
  void add(TableName pipe, Collection<String> paths);

  /** Claims due files, oldest first, until they are finished or put back, or the lease ends. */
  List<Claimed> claim(TableName pipe, int limit);

  /** Removes the files, except that one added again since its claim becomes due again. */
  void finish(TableName pipe, Collection<Claimed> files);

  /** Puts a file back. With an error, that counts as a failed attempt. */
  void putBack(TableName pipe, Claimed file, Instant due, Optional<String> error);

  Backlog backlog(TableName pipe);
}
