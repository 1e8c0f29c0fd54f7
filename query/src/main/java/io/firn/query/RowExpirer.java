package io.firn.query;

import com.google.common.collect.Comparators;
import io.firn.catalog.Alterations;
import io.firn.catalog.RowExpiry;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.Namespace;
import io.firn.core.Threads;
import io.firn.query.QueryService.Services;
import io.firn.query.change.ExpiryRules;
import io.firn.query.exec.Answer;
import io.firn.query.exec.Executor;
import io.firn.query.sql.Change;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes expired rows in the background, as a DELETE would. */
final class RowExpirer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RowExpirer.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private record Rule(Table table, RowExpiry expiry) {}

  private final Services services;
  private final Executor executor;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("firn-expiry"));
  private Map<Rule, Instant> nextLooks = Map.of();

  RowExpirer(Services services, Executor executor) {
    this.services = services;
    this.executor = executor;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick throws nothing.
  void start() {
    thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void tick() {
    try {
      Alterations alterations = services.catalog().alterations();
      Map<Rule, Instant> next = new HashMap<>();
      for (Table table : alterations.expiring()) {
        alterations
            .expiry(table)
            .filter(expiry -> services.catalog().nodes().maintains(table))
            .map(expiry -> new Rule(table, expiry))
            .ifPresent(rule -> next.put(rule, look(rule)));
      }
      nextLooks = next;
    } catch (RuntimeException e) {
      LOG.debug("Cannot list the tables whose rows expire", e);
    }
  }

  /** Returns when to look again. */
  private Instant look(Rule rule) {
    Instant now = services.clock().instant();
    Instant due = nextLooks.getOrDefault(rule, now);
    if (due.isAfter(now)) {
      return due;
    }
    Duration grace = ExpiryRules.grace(rule.expiry());
    try {
      services
          .copies()
          .run(
              thread::isShutdown,
              stop -> {
                expire(rule, now.minus(rule.expiry().age()), grace, stop);
                return Answer.status("");
              });
    } catch (RuntimeException e) {
      // An inferred column is not there while no row has it.
      boolean noColumn = e instanceof SqlError error && error.code() == ErrorCode.UNKNOWN_COLUMN;
      if (!noColumn && !thread.isShutdown()) {
        LOG.warn("Cannot delete the expired rows of {}; will try again", rule.table().name(), e);
        return now.plus(LONGEST_PAUSE);
      }
    }
    return now.plus(Comparators.min(grace, LONGEST_PAUSE));
  }

  private void expire(Rule rule, Instant cutoff, Duration grace, BooleanSupplier stop) {
    String rows = ExpiryRules.olderRows(rule.table().name(), rule.expiry());
    AtomicBoolean overdue = new AtomicBoolean();
    Query first =
        ((Statement.Select) StatementParser.parse("SELECT 1" + rows + " LIMIT 1")).query();
    with(
        rule,
        cutoff.minus(grace),
        stop,
        commands -> commands.run(commands.bind(first), row -> overdue.set(true)));
    if (overdue.get()) {
      Change delete = ((Statement.Changes) StatementParser.parse("DELETE" + rows)).change();
      with(rule, cutoff, stop, commands -> commands.run(delete));
    }
  }

  private void with(Rule rule, Instant time, BooleanSupplier stop, Consumer<ChangeCommands> work) {
    List<Parameter> parameters =
        List.of(new Parameter.Timestamp(time.truncatedTo(ChronoUnit.MICROS), true));
    try (Planner planner = new Planner(services, executor.newExecution(), parameters)) {
      StatementEnvironment environment = planner.environment(Namespace.DEFAULT);
      // The name may be another table's by now.
      if (environment
          .lookup()
          .stored(rule.table().name())
          .filter(table -> table.id() == rule.table().id())
          .isPresent()) {
        work.accept(new ChangeCommands(environment, parameters.size(), stop));
      }
    }
  }

  /** The statement that is running ends with the other statements. */
  @Override
  public void close() {
    thread.shutdown();
  }
}
