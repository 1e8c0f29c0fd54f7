package io.firn.query.stored;

import io.firn.config.Settings;
import io.firn.core.Caller;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.core.Threads;
import io.firn.query.QueryRun;
import io.firn.query.QueryService;
import io.firn.query.exec.DeepStack;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.ResultEncoding;
import io.firn.query.exec.ResultType;
import io.firn.query.exec.ResultWriter;
import io.firn.query.exec.ScanStats;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements whose clients come back for the results, and keeps those for a while. */
public final class StoredStatements implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StoredStatements.class);
  private static final Duration EXPIRY_CHECK = Duration.ofSeconds(1);

  private final QueryService queries;
  private final Executor threads;
  private final Clock clock;
  private final Shelf shelf;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Threads.named("firn-results"));

  /** {@code threads} throws OVERLOADED when too many statements wait. */
  public StoredStatements(Settings settings, QueryService queries, Executor threads, Clock clock) {
    this.queries = queries;
    this.threads = threads;
    this.clock = clock;
    shelf = new Shelf(settings, clock);
    timer.setRemoveOnCancelPolicy(true);
    var unused =
        timer.scheduleWithFixedDelay(
            shelf::expire, 0, EXPIRY_CHECK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Does not block.
   *
   * @param request by which a retry finds the submission
   * @param retry whether to give the request's earlier run, unless that failed and changed nothing
   */
  public synchronized StoredStatement submit(
      Submission submission, Caller caller, Optional<String> request, boolean retry) {
    Optional<StoredStatement> earlier =
        request
            .filter(key -> retry)
            .flatMap(shelf::findRequest)
            .filter(found -> !didNothing(found));
    if (earlier.isPresent()) {
      return earlier.get();
    }
    StoredStatement statement = new StoredStatement(clock.instant(), caller);
    shelf.add(statement, request);
    try {
      threads.execute(() -> run(statement, submission));
    } catch (RuntimeException e) {
      shelf.forget(statement);
      throw e;
    }
    return statement;
  }

  private static boolean didNothing(StoredStatement statement) {
    return statement.outcome().getNow(null) instanceof Outcome.Failed failed
        && failed.parts().size() <= 1;
  }

  /** Empty if there never was one, or its result is gone, or it is another user's. */
  public Optional<StoredStatement> find(String handle, Caller caller) {
    return shelf.find(handle).filter(found -> caller.actsFor(found.caller().user()));
  }

  private void run(StoredStatement whole, Submission submission) {
    Optional<ScheduledFuture<?>> deadline =
        submission
            .timeout()
            .map(
                limit ->
                    timer.schedule(
                        () -> whole.stop(timedOut(limit)),
                        limit.toMillis(),
                        TimeUnit.MILLISECONDS));
    List<String> parts = new ArrayList<>();
    try {
      StoredResult result =
          submission.statements().size() == 1
              ? store(
                  whole,
                  submission,
                  start(whole, submission.statements().get(0), submission, submission.namespace())
                      ::writeTo)
              : runEach(whole, submission, parts);
      end(whole, new Outcome.Succeeded(result, List.copyOf(parts)));
    } catch (RuntimeException | Error e) {
      end(whole, new Outcome.Failed(whole.explain(known(e)), List.copyOf(parts)));
    } finally {
      deadline.ifPresent(task -> task.cancel(false));
    }
  }

  private QueryRun start(
      StoredStatement whole, String sql, Submission submission, Namespace namespace) {
    QueryRun run = queries.newRun(sql, submission.parameters(), namespace, whole.caller());
    run.detach(whole.handle());
    whole.attach(run);
    return run;
  }

  /** Stops at the first that fails; those before it stay done. */
  private StoredResult runEach(StoredStatement whole, Submission submission, List<String> parts) {
    Namespace namespace = submission.namespace();
    for (String sql : submission.statements()) {
      StoredStatement part = new StoredStatement(clock.instant(), whole.caller());
      shelf.add(part, Optional.empty());
      parts.add(part.handle());
      try {
        QueryRun run = start(whole, sql, submission, namespace);
        end(
            part,
            new Outcome.Succeeded(
                DeepStack.call(() -> store(part, submission, run::writeTo)), List.of()));
        namespace = run.switchedTo().orElse(namespace);
      } catch (FirnException e) {
        FirnException failure = whole.explain(e);
        end(part, new Outcome.Failed(brief(failure), List.of()));
        throw new FirnException(
            failure.code(),
            "Statement %d of %d failed: %s"
                .formatted(parts.size(), submission.statements().size(), failure.getMessage()),
            failure);
      }
    }
    return store(whole, submission, StoredStatements::writeSummary);
  }

  private static void writeSummary(ResultEncoding encoding, OutputStream out) {
    ResultColumn column = new ResultColumn("multiple statement execution", ResultType.VARCHAR);
    try (ResultWriter writer = encoding.open(List.of(column), out)) {
      writer.row(new Object[] {"Multiple statements executed successfully."});
      writer.finish(ScanStats.NONE, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private StoredResult store(
      StoredStatement statement,
      Submission submission,
      BiConsumer<ResultEncoding, OutputStream> answer) {
    try (ResultFiles files =
        new ResultFiles(shelf.folder(statement), bytes -> shelf.claimDisk(statement, bytes))) {
      PartitionedWriter writer = new PartitionedWriter(files, submission);
      answer.accept(writer, files);
      return writer.result();
    }
  }

  private void end(StoredStatement statement, Outcome outcome) {
    statement.release();
    shelf.end(statement, outcome);
    statement.outcome().complete(outcome);
  }

  /** Logs the server's own faults, since no client may ever ask. */
  private static FirnException known(Throwable thrown) {
    FirnException failure =
        thrown instanceof FirnException known
            ? known
            : new FirnException(
                ErrorCode.INTERNAL, "The statement failed; the server's log has the cause");
    if (failure.code().httpStatus() >= 500 && failure.code() != ErrorCode.SHUTTING_DOWN) {
      LOG.error("A statement of the SQL API failed", thrown);
    }
    return brief(failure);
  }

  /** Without the causes, which can hold a whole query. */
  private static FirnException brief(FirnException failure) {
    return new FirnException(failure.code(), failure.getMessage());
  }

  private static FirnException timedOut(Duration limit) {
    return new FirnException(
        ErrorCode.QUERY_TIMEOUT,
        "The statement ran longer than its timeout of " + limit.toSeconds() + " seconds");
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
