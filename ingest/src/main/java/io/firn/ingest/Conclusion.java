package io.firn.ingest;

import io.firn.catalog.Commit;
import io.firn.catalog.Progress;
import io.firn.core.FirnException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * How a load ended: what to commit for it, and what to answer once that is done.
 *
 * @param refusal the answer, if it is an error
 */
record Conclusion(
    Optional<Commit.FinishedLoad> load,
    Optional<Progress> progress,
    LoadResult result,
    Optional<FirnException> refusal) {

  /** For a file that the ledger has as it is. */
  static final Conclusion SETTLED = withoutLoad(Optional.empty(), LoadResult.SKIPPED);

  static Conclusion withoutLoad(Optional<Progress> progress, LoadResult result) {
    return new Conclusion(Optional.empty(), progress, result, Optional.empty());
  }

  boolean keepsRows() {
    return load.isPresent() && result.status() != LoadResult.Status.LOAD_FAILED;
  }

  void answer(CompletableFuture<LoadResult> reply) {
    refusal.ifPresentOrElse(reply::completeExceptionally, () -> reply.complete(result));
  }
}
