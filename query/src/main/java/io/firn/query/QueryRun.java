package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.query.QueryService.Services;
import io.firn.query.exec.Execution;
import io.firn.query.exec.Plan;
import io.firn.query.exec.ResultFormat;
import io.firn.query.exec.ScanStats;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import io.firn.query.system.QueryLog;
import java.io.OutputStream;
import java.util.List;

/** One run of one statement. */
public final class QueryRun {
  private final Services services;
  private final Execution execution;
  private final String sql;
  private final List<Parameter> parameters;

  QueryRun(Services services, Execution execution, String sql, List<Parameter> parameters) {
    this.services = services;
    this.execution = execution;
    this.sql = sql;
    this.parameters = parameters;
  }

  /**
   * Runs the statement and blocks until its answer is written, or fails with {@link FirnException}.
   * Nothing is written before the first row, or the end, is known to be good. The stream is neither
   * flushed nor closed.
   */
  public void writeTo(ResultFormat format, OutputStream out) {
    QueryLog.Entry entry = services.log().begin(sql);
    try {
      run(format, out, entry);
    } catch (RuntimeException e) {
      FirnException failure = explain(e);
      entry.failed(failure);
      throw failure;
    }
  }

  /** For any thread, at any time. It does not block. */
  public void cancel() {
    execution.cancel();
  }

  private void run(ResultFormat format, OutputStream out, QueryLog.Entry entry) {
    long limit = services.settings().limits().sqlBytes();
    if (sql.length() > limit || sql.getBytes(UTF_8).length > limit) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement is longer than limits.sql_bytes (" + limit + ") allows");
    }
    execution.check();
    Statement statement = StatementParser.parse(sql);
    try (Planner planner = new Planner(services, execution, parameters)) {
      if (statement instanceof Statement.Select select) {
        Plan plan = planner.plan(select);
        entry.succeeded(execution.run(plan, format, out), plan.stats());
        return;
      }
      Commands.Answer answer = new Commands(services.catalog(), planner).run(statement);
      entry.succeeded(
          execution.write(answer.columns(), answer.rows(), format, out), ScanStats.NONE);
    }
  }

  private FirnException explain(RuntimeException failure) {
    if (failure instanceof SqlError error) {
      return error.locatedIn(sql);
    }
    return failure instanceof FirnException known
        ? known
        : new FirnException(
            ErrorCode.INTERNAL, "The statement failed; the server's log has the cause", failure);
  }
}
