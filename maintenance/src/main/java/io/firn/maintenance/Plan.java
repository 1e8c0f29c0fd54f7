package io.firn.maintenance;

import io.firn.catalog.Partition;
import java.time.Duration;
import java.util.List;

/** What a table's partitions call for next. */
sealed interface Plan {
  /** Rewrite these neighbours as one partition. */
  record Merge(List<Partition> inputs) implements Plan {}

  /** Nothing yet, but something will be due without another commit. */
  record Wait(Duration delay) implements Plan {}

  record Nothing() implements Plan {}
}
