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
  /** The table that these jobs for one name load into, created if one of them may create it. */
  static Table table(List<Job> jobs, Tables tables) {
    TableName name = jobs.get(0).input().table();
    Optional<Table> table = tables.find(name);
    if (table.isPresent()) {
      return table.get();
    }
    Optional<Instant> droppedAt = tables.droppedAt(name);
    if (jobs.stream().noneMatch(job -> job.input().createsTable(droppedAt))) {
      throw Transaction.tableDropped(name);
    }
    return tables.findOrCreate(name);
  }
}
