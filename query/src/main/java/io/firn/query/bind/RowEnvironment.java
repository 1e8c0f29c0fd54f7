package io.firn.query.bind;

import io.firn.core.TableName;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Derived;
import io.firn.query.plan.Relation;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.StageQuery;
import java.time.Instant;

/** For expressions that see one row, and refuse whatever would look beyond it. */
public interface RowEnvironment extends Environment {
  /** The error for an expression that has this. */
  SqlError refusal(String what);

  @Override
  default Relation stage(StageQuery query) {
    throw refusal("a subquery");
  }

  @Override
  default Derived copyHistory(TableName table, Instant start, Instant end) {
    throw refusal("a subquery");
  }

  @Override
  default String pipeStatus(TableName pipe) {
    throw refusal(LoadFunctions.PIPE_STATUS);
  }

  @Override
  default Bound parameter(int index) {
    throw refusal("a parameter");
  }

  @Override
  default void check() {}
}
