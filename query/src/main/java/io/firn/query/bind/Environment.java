package io.firn.query.bind;

import io.firn.core.TableName;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Relation;
import java.time.Instant;

/** What a statement's names and placeholders refer to. */
public interface Environment {
  /** A stored table as a {@link TableScan}, or a system table as a {@link Derived}. */
  Relation table(TableName name);

  Bound parameter(int index);

  /** The same for the whole statement. */
  Instant now();

  /** Fails if the statement is cancelled or out of time. */
  void check();
}
