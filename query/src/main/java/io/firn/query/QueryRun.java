package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Container;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.query.QueryService.Services;
import io.firn.query.access.AccessCommands;
import io.firn.query.access.GrantKeeper;
import io.firn.query.exec.Answer;
import io.firn.query.exec.Execution;
import io.firn.query.exec.Executor;
import io.firn.query.exec.ResultEncoding;
import io.firn.query.exec.ScanStats;
import io.firn.query.sql.AccessStatement;
import io.firn.query.sql.FailurePlaces;
import io.firn.query.sql.Redaction;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.system.QueryLog;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One run of one statement. */
public final class QueryRun {
  private Services services;
  private final String sql;
  private final List<Parameter> parameters;
  private final Namespace namespace;
  private volatile Optional<Namespace> switchedTo = Optional.empty();
  private volatile Execution execution;
  private volatile boolean cancelled;
  private Optional<String> handle = Optional.empty();

  QueryRun(
      Services services,
      Executor executor,
      String sql,
      List<Parameter> parameters,
      Namespace namespace) {
    this.namespace = namespace;
    this.services = services;
    this.execution = executor.newExecution();
    this.sql = sql;
    this.parameters = parameters;
  }

  /**
   * Runs the statement and blocks until its answer is written, or fails with {@link FirnException}.
   * Nothing is written before the first row, or the end, is known to be good. The stream is neither
   * flushed nor closed.
   */
  public void writeTo(ResultEncoding format, OutputStream out) {
    QueryLog.Entry entry =
        services.log().begin(sql, services.caller().user(), handle, this::cancel);
    try {
      run(format, out, entry);
    } catch (RuntimeException | Error e) {
      FirnException failure = explain(e);
      entry.failed(failure);
      throw failure;
    }
  }

  /**
   * The namespace for the caller's next statements, if this one was a USE, CREATE DATABASE or
   * CREATE SCHEMA that succeeded. It is known before the first byte of the answer is written.
   */
  public Optional<Namespace> switchedTo() {
    return switchedTo;
  }

  /**
   * For a statement whose client comes back for the result: it can be cancelled by this handle, and
   * waits for admission until its time limit. Call it before {@link #writeTo}.
   */
  public void detach(String name) {
    handle = Optional.of(name);
    execution.bePatient();
  }

  /** For any thread, at any time. It does not block. */
  public void cancel() {
    cancelled = true;
    execution.cancel();
  }

  private void run(ResultEncoding format, OutputStream out, QueryLog.Entry entry) {
    long limit = services.settings().limits().sqlBytes();
    if (sql.length() > limit || sql.getBytes(UTF_8).length > limit) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement is longer than limits.sql_bytes (" + limit + ") allows");
    }
    execution.check();
    Statement statement = services.points().parse(sql, namespace);
    authorize(statement);
    Optional<Answer> point =
        services.points().run(sql, statement, parameters, namespace, execution::check);
    if (point.isPresent()) {
      // A change is committed by now, and nothing may fail it.
      execution = statement instanceof Statement.Changes ? execution.renewed() : execution;
      Answer answer = point.get();
      entry.succeeded(
          execution.write(answer.columns(), answer.rows(), format, out), ScanStats.NONE);
      return;
    }
    try (Planner planner = new Planner(services, execution, parameters)) {
      Optional<Answer> cancelling = CancelCommand.run(statement, parameters, services);
      if (cancelling.isEmpty() && statement instanceof Statement.Select select) {
        planner.run(select, format, out, entry);
        return;
      }
      Answer answer =
          cancelling.orElseGet(
              () ->
                  new GrantKeeper(services.catalog().access())
                      .around(sql, statement, () -> answer(statement, planner)));
      entry.succeeded(
          execution.write(answer.columns(), answer.rows(), planner.stats(), format, out),
          planner.stats());
    }
  }

  /** By the rights of this moment: the statement may have waited, or be late in a script. */
  private void authorize(Statement statement) {
    services = services.as(services.catalog().access().policy().renewed(services.caller()));
    StatementRights.require(statement, services);
    if (handle.isPresent()
        && statement instanceof Statement.OnAccess onAccess
        && onAccess.statement() instanceof AccessStatement.AddToken add
        && add.secret().isEmpty()) {
      throw new FirnException(
          ErrorCode.NOT_SUPPORTED,
          "This API keeps its results, and a token is shown only once; send ADD TOKEN to /v1/query");
    }
  }

  private Answer answer(Statement statement, Planner planner) {
    if (statement instanceof Statement.OnAccess onAccess) {
      return new AccessCommands(
              services.settings(), services.catalog(), services.clock(), services.caller())
          .run(onAccess.statement());
    }
    if (statement instanceof Statement.Idle idle) {
      return Answer.status(idle.status());
    }
    if (statement instanceof Statement.Changes changes) {
      return change(planner, changes.parameterCount(), commands -> commands.run(changes.change()));
    }
    if (statement instanceof Statement.ChangesTable changes) {
      return change(planner, changes.parameterCount(), commands -> commands.run(changes.change()));
    }
    if (statement instanceof Statement.Lists show) {
      show.listing()
          .in()
          .filter(place -> !place.holds(Container.of(namespace)))
          .ifPresent(services.inventory()::require);
    }

    ContainerCommands containers =
        new ContainerCommands(services, namespace, chosen -> switchedTo = Optional.of(chosen));
    if (statement instanceof Statement.OnContainers onContainers) {
      return containers.run(onContainers);
    }
    try (Lookup lookup = new Lookup(services)) {
      StatementEnvironment environment =
          new StatementEnvironment(
              services,
              lookup,
              planner,
              execution,
              parameters,
              services.clock().instant(),
              namespace);
      if (statement instanceof Statement.OnTables onTables) {
        return new TableCommands(environment).run(onTables);
      }
      if (statement instanceof Statement.Recalls recalls) {
        return new RecallCommands(environment, containers).run(recalls);
      }
      if (statement instanceof Statement.OnExternal external) {
        return new ExternalCommands(environment).run(external.statement());
      }
      if (statement instanceof Statement.OnViews onViews) {
        return new ViewCommands(environment).run(onViews);
      }
    }
    if (statement instanceof Statement.OnDefinitions onDefinitions) {
      return new DefinitionCommands(services).run(onDefinitions);
    }
    if (statement instanceof Statement.Checks checks) {
      CheckupCommands commands = new CheckupCommands(services, planner::spool);
      Answer answer =
          services.copies().run(() -> cancelled, stop -> commands.run(checks.checkup(), stop));
      restartTimeLimit();
      return answer;
    }
    StageCommands commands = new StageCommands(services);
    Answer answer =
        services
            .copies()
            .run(() -> cancelled, stop -> commands.run((Statement.OnStages) statement, stop));
    if (statement instanceof Statement.CopyInto) {
      restartTimeLimit();
    }
    return answer;
  }

  private Answer change(Planner planner, int placeholders, Function<ChangeCommands, Answer> work) {
    StatementEnvironment environment = planner.environment(namespace);
    Answer answer =
        services
            .copies()
            .run(
                () -> cancelled,
                stop -> work.apply(new ChangeCommands(environment, placeholders, stop)));
    // It is committed, so neither the time that it took nor a late cancellation may fail it.
    execution = execution.renewed();
    return answer;
  }

  /** A load takes as long as it takes, and only sending its result is timed. */
  private void restartTimeLimit() {
    execution = execution.renewed();
    if (cancelled) {
      execution.cancel();
    }
  }

  private FirnException explain(Throwable failure) {
    if (failure instanceof SqlError error) {
      return Redaction.of(error.locatedIn(sql));
    }
    return failure instanceof FirnException known
        ? FailurePlaces.add(known, sql, execution.views())
        : new FirnException(
            ErrorCode.INTERNAL, "The statement failed; the server's log has the cause", failure);
  }
}
