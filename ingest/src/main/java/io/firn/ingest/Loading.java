package io.firn.ingest;

import io.firn.catalog.Commit;
import io.firn.catalog.Load;
import io.firn.catalog.LoadedContent;
import io.firn.catalog.Progress;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.OnError;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.Decoding;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One attempt to load one input: from the ledger's verdict, through its segments, to its end. */
final class Loading {
  /** Reads every segment and has it {@link #scan scanned}, on one thread or several. */
  interface Driver {
    void readAll(Reading reading) throws IOException;
  }

  private final Services services;
  private final Table table;
  private final Input input;
  private final Earlier earlier;
  private final Recipe recipe;
  private final RowOrigin origin;
  private final Tally tally;
  private Plan.Read read = Plan.Read.all(Load.Change.NEW);

  Loading(Services services, Transaction transaction, Input input, Earlier earlier) {
    this.services = services;
    this.table = transaction.table();
    this.input = input;
    this.earlier = earlier;
    recipe = input.recipe(transaction);
    String fileName = input.identity() instanceof Upload.File file ? file.name() : null;
    // Listings bring the same settled files again and again, and should use up no ids.
    origin =
        services.origin(isSettled() ? 0 : services.catalog().writes().nextLoadIds(1), fileName);
    tally =
        transaction.newTally(
            recipe
                .options()
                .onError()
                .orElse(fileName == null ? OnError.CONTINUE : OnError.SKIP_FILE));
  }

  private boolean isSettled() {
    return recipe.isSettled(input.stamp(), earlier.file(), services.settings().limits());
  }

  RowOrigin origin() {
    return origin;
  }

  /** Whether reading on could change the outcome. */
  boolean wantsMore() {
    return !tally.hasSeenEnough();
  }

  /** Bad content is a conclusion. Anything thrown means that the attempt says nothing. */
  Conclusion run(Segmenter.Buffers buffers, Driver driver) {
    if (isSettled()) {
      return Conclusion.SETTLED;
    }
    Reading.Opener opener =
        layout ->
            new Reading(input.content(), recipe.options(), layout, services.settings(), buffers);
    try {
      Plan plan = plan(new Planner(services, table, input, opener, recipe, origin));
      if (plan instanceof Plan.Answered answered) {
        return Conclusion.withoutLoad(Optional.empty(), answered.result());
      }
      if (plan instanceof Plan.Skip skip) {
        input.confirm(skip.cut());
        return Conclusion.withoutLoad(
            fileSeen(input.stamp(), Optional.empty()), LoadResult.SKIPPED);
      }
      if (plan instanceof Plan.PassOver) {
        input.confirm(false);
        String stamp = recipe.unloadedStamp(input.stamp(), services.settings().limits());
        return Conclusion.withoutLoad(fileSeen(stamp, Optional.empty()), LoadResult.SKIPPED);
      }
      read = (Plan.Read) plan;
      try (Reading reading = opener.open(read.layout())) {
        driver.readAll(reading);
      }
      input.confirm(looksUnfinished());
      return conclude(Optional.empty());
    } catch (IOException e) {
      // A compressed file that is still being written looks just like a damaged one.
      input.confirm(true);
      return conclude(Optional.of(Reading.unreadable(e)));
    } catch (FirnException e) {
      if (!Reading.isFaultOfContent(e)) {
        throw e;
      }
      input.confirm(e.code() == ErrorCode.MALFORMED_INPUT);
      return conclude(Optional.of(e));
    }
  }

  /**
   * Adds a segment's records to a batch. Segments may be scanned at once, on different threads.
   *
   * @param awaitTurn returns once the scans of all earlier segments have
   * @return whether rows of this load are still wanted
   */
  boolean scan(Segment segment, BatchBuilder builder, Runnable awaitTurn) {
    int firstRow = builder.rows();
    boolean fingerprinted =
        input.identity() instanceof Upload.File || input.idempotencyKey().isPresent();
    SegmentScan scan =
        new SegmentScan(
            segment,
            tally,
            new SegmentScan.Range(read.fromOffset(), input.isLiveLog()),
            fingerprinted,
            awaitTurn);
    scan.readInto(builder, recipe, origin);
    long records = segment.scan(services.settings().limits(), input.mayGrow(), scan);
    scan.finish();
    builder.renumber(firstRow, tally.records());
    tally.addSegment(segment, records, builder.rows() - firstRow, scan.content(), scan.ending());
    return !tally.isDoomed();
  }

  private boolean looksUnfinished() {
    return switch (tally.ending()) {
      case CUT -> true;
      case LEFT_FOR_LATER -> tally.isEmpty();
      // The first bytes of a signature or byte order mark look like any other damage.
      case WHOLE ->
          tally.isDoomed()
              && input.content().length().orElse(Long.MAX_VALUE) < Decoding.SIGNATURE_BYTES;
    };
  }

  private Plan plan(Planner planner) throws IOException {
    if (input.identity() instanceof Upload.Append append) {
      return planner.forAppend(append);
    }
    return input.identity() instanceof Upload.Rows rows
        ? planner.forRows(rows.idempotencyKey().filter(key -> earlier.keyUsed()))
        : planner.forFile(earlier.file());
  }

  private Conclusion conclude(Optional<FirnException> failure) {
    Commit.FinishedLoad finished =
        tally.finish(
            origin,
            read.change(),
            recipe,
            input.url(),
            services.clock().instant(),
            failure.map(FirnException::getMessage));
    LoadResult result = LoadResult.of(finished.load(), tally.firstRejects());
    boolean failed = finished.load().status() == Load.Status.LOAD_FAILED;
    Fingerprint content = tally.fingerprint();
    if (input.identity() instanceof Upload.Append append) {
      // The offset may pass a record only if it is a row, or a reject with all its text.
      return failure.isEmpty() && !tally.isDoomed()
          ? new Conclusion(
              Optional.of(finished),
              Optional.of(
                  new Progress.ChannelAdvanced(
                      append.channel(), append.turn(), append.offsetToken(), finished.load())),
              result,
              Optional.empty())
          : new Conclusion(
              Optional.of(finished),
              Optional.empty(),
              result,
              failure.or(
                  () ->
                      result
                          .firstError()
                          .map(error -> new FirnException(ErrorCode.MALFORMED_INPUT, error))));
    }
    if (input.identity() instanceof Upload.Rows rows) {
      // A request that loaded nothing leaves its key free for the corrected one.
      Optional<Progress> answered =
          rows.idempotencyKey()
              .filter(key -> !failed)
              .map(key -> new Progress.RequestAnswered(key, content.bodyHash(), origin.loadId()));
      return new Conclusion(
          Optional.of(finished),
          answered,
          result,
          failure.filter(e -> e.code() != ErrorCode.MALFORMED_INPUT));
    }
    Optional<LoadedContent> loaded =
        failed || content.records() == 0
            ? Optional.empty()
            : Optional.of(
                new LoadedContent(
                    origin.loadId(),
                    read.continuesLoadId(),
                    tally.layout().orElseThrow().stored().encode(),
                    content.records(),
                    content.value(),
                    content.firstRecordHash()));
    String stamp =
        failed ? recipe.unloadedStamp(input.stamp(), services.settings().limits()) : input.stamp();
    // A file with a record left over must be looked at again, even if it never changes.
    boolean settled = tally.ending() != Tally.Ending.LEFT_FOR_LATER;
    return new Conclusion(
        Optional.of(finished), fileSeen(settled ? stamp : "", loaded), result, Optional.empty());
  }

  private Optional<Progress> fileSeen(String stamp, Optional<LoadedContent> content) {
    if (input.stamp().isEmpty() && content.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Progress.FileSeen(
            ((Upload.File) input.identity()).url(),
            earlier.file().revision(),
            stamp,
            content,
            content.isPresent() && read.change() == Load.Change.REPLACED
                ? earlier.file().contents().stream().map(LoadedContent::loadId).toList()
                : List.of()));
  }
}
