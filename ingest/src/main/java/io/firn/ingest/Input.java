package io.firn.ingest;

import io.firn.core.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;

/** A file or request to be loaded, whatever it came through. */
interface Input extends AutoCloseable {
  /** The bytes could not be fetched. Unlike bad content, this says nothing about the input. */
  final class Interrupted extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    Interrupted(IOException cause) {
      super(cause);
    }
  }

  TableName table();

  Upload.Identity identity();

  Recipe recipe(Transaction transaction);

  /** It can be opened only once, unless {@link #keepForRereading} was called first. */
  Content content();

  /** The size after decompression, as well as can be told without reading. */
  default long estimatedBytes() {
    return content().length().orElse(Integer.MAX_VALUE)
        * (content().hint().compressed() ? Reading.USUAL_COMPRESSION : 1);
  }

  default Optional<String> url() {
    return identity() instanceof Upload.File file ? Optional.of(file.url()) : Optional.empty();
  }

  default Optional<String> idempotencyKey() {
    return identity() instanceof Upload.Rows rows ? rows.idempotencyKey() : Optional.empty();
  }

  /** Whether reading may wait for a client. */
  boolean isRemote();

  /** Whether a writer may still be adding to it. */
  boolean mayGrow();

  /** See {@link StagedFile#isLiveLog}. */
  default boolean isLiveLog() {
    return false;
  }

  /** Equal for two looks at a file only if it is unchanged. Empty if there is no telling. */
  String stamp();

  /** Whether it may create its table, given when one of that name was last dropped. */
  boolean createsTable(Optional<Instant> droppedAt);

  void keepForRereading() throws IOException;

  /**
   * The last step before a commit: throws if what was read cannot be trusted yet.
   *
   * @param cut whether the content stopped in the middle of something
   */
  void confirm(boolean cut);

  @Override
  void close();
}
