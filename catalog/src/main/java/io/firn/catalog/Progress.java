package io.firn.catalog;

import java.util.Optional;

/** How far a source has been loaded. It commits with the rows, and refuses a stale writer. */
public sealed interface Progress {
  /**
   * A file was examined. Refused unless its revision is still {@code seenRevision}.
   *
   * @param stamp what lets a later listing see, without reading, that the file is unchanged
   * @param content what was loaded; empty if nothing was
   */
  record FileSeen(String url, long seenRevision, String stamp, Optional<LoadedContent> content)
      implements Progress {}

  /** A request was answered. Refused if the table has seen the key in the last seven days. */
  record RequestAnswered(String idempotencyKey, String bodyHash, long loadId) implements Progress {}
}
