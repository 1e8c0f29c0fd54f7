package io.firn.ingest;

import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** An input that waits for a loader, and the reply that its sender waits for. */
record Job(Input input, CompletableFuture<LoadResult> reply) {
  /** The input's size after decompression, as well as can be told without reading it. */
  long estimatedBytes() {
    return input.length().orElse(Integer.MAX_VALUE)
        * (input.hint().compressed() ? Reading.USUAL_COMPRESSION : 1);
  }

  Optional<String> url() {
    return input.identity() instanceof Upload.File file
        ? Optional.of(file.url())
        : Optional.empty();
  }

  /** The table that these jobs for one name load into, created if one of them may create it. */
  static Optional<Table> table(List<Job> jobs, Tables tables) {
    TableName name = jobs.get(0).input().table();
    return tables
        .find(name)
        .or(
            () -> {
              Optional<Instant> droppedAt = tables.droppedAt(name);
              boolean wanted = jobs.stream().anyMatch(job -> job.input().createsTable(droppedAt));
              return wanted ? Optional.of(tables.findOrCreate(name)) : Optional.empty();
            });
  }
}
