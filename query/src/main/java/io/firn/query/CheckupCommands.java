package io.firn.query;

import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.QueryService.Services;
import io.firn.query.exec.Answer;
import io.firn.query.load.Loader;
import io.firn.query.sql.Checkup;
import java.util.function.BooleanSupplier;

/** VALIDATION_MODE, RETRY and REPLAY REJECTS. Like a COPY, they have no time limit. */
record CheckupCommands(Services services, ReplayCommand.Queries queries) {
  Answer run(Checkup statement, BooleanSupplier cancelled) {
    Loader loader = services.loader().get();
    Runnable check =
        () -> {
          if (cancelled.getAsBoolean()) {
            throw new FirnException(ErrorCode.QUERY_CANCELLED, "The statement was cancelled");
          }
        };
    Table table;
    try (Lookup lookup = new Lookup(services)) {
      table = lookup.find(statement.table());
    }
    if (statement instanceof Checkup.Validate validate) {
      new DefinitionCommands(services).requireNames(validate.copy());
      return new ValidationCommand(loader.inspector(), check)
          .run(validate.copy(), validate.mode(), table);
    }
    if (statement instanceof Checkup.Retry retry) {
      return StageCommands.copied(
          loader.recoverer().retry(table, retry.loadId(), retry.overrides(), cancelled));
    }
    return new ReplayCommand(loader.recoverer(), table, (Checkup.Replay) statement, check)
        .run(queries, services.settings().scratch());
  }
}
