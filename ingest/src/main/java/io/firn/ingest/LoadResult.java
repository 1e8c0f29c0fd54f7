package io.firn.ingest;

import io.firn.catalog.Load;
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

  static final int MAX_ERRORS = 100;
  static final LoadResult SKIPPED =
      new LoadResult(Status.LOAD_SKIPPED, 0, 0, List.of(), Optional.empty());

  private static final int MAX_RECORD_CHARACTERS = 1000;

  static LoadResult of(Load load, List<Reject> firstRejects) {
    List<Reject> errors =
        firstRejects.stream().limit(MAX_ERRORS).map(LoadResult::shortened).toList();
    return new LoadResult(
        Status.valueOf(load.status().name()),
        load.rowsLoaded(),
        load.rowsRejected(),
        errors,
        load.firstError());
  }

  static Reject shortened(Reject reject) {
    String record = reject.record();
    if (record.length() <= MAX_RECORD_CHARACTERS) {
      return reject;
    }
    int end = MAX_RECORD_CHARACTERS - "...".length();
    int wholeEnd = Character.isHighSurrogate(record.charAt(end - 1)) ? end - 1 : end;
    return new Reject(
        reject.line(), reject.column(), reject.error(), record.substring(0, wholeEnd) + "...");
  }
}
