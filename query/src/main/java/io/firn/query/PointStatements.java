package io.firn.query;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.firn.catalog.HybridRows;
import io.firn.catalog.HybridTables;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.core.PrimaryKey;
import io.firn.core.TableName;
import io.firn.query.change.Counts;
import io.firn.query.change.HybridStore;
import io.firn.query.change.KeyMatch;
import io.firn.query.change.PointChange;
import io.firn.query.change.ShownColumns;
import io.firn.query.exec.Answer;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.sql.Change;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs statements about one key of a hybrid table without the query engine: one read of the row
 * store and at most one write. It declines whatever it is not sure of, and the engine then gives
 * the answer or the error.
 */
final class PointStatements {
  private static final int CACHED_ENTRIES = 1000;

  private static final int LONGEST_KEPT_TEXT = 4096;

  private record Text(String sql, Namespace namespace) {}

  /** What to do with a key's row. Empty declines the statement. */
  private interface Step {
    Optional<Outcome> take(Snapshot snapshot, String key, Optional<HybridRows.Latest> row);
  }

  /** Without an answer, another writer has come between, and the step must be taken again. */
  private record Outcome(Optional<Answer> answer) {
    static final Optional<Outcome> AGAIN = Optional.of(new Outcome(Optional.empty()));

    static Optional<Outcome> of(Answer answer) {
      return Optional.of(new Outcome(Optional.of(answer)));
    }
  }

  private final Settings settings;
  private final Tables tables;
  private final Supplier<HybridTables> hybrids;
  private final Clock clock;

  /** Each use checks its entry against the snapshot that it gets. */
  private final Cache<TableName, Table> byName =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(CACHED_ENTRIES).build();

  private final SelectLists selectLists = new SelectLists();

  private final Cache<Text, Statement> parsed =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(CACHED_ENTRIES).build();

  PointStatements(Settings settings, Tables tables, Supplier<HybridTables> hybrids, Clock clock) {
    this.settings = settings;
    this.tables = tables;
    this.hybrids = hybrids;
    this.clock = clock;
  }

  /** A statement that {@link #run} has answered with parameters is not parsed again. */
  Statement parse(String sql, Namespace namespace) {
    Statement known =
        sql.length() > LONGEST_KEPT_TEXT ? null : parsed.getIfPresent(new Text(sql, namespace));
    return known != null ? known : StatementParser.parse(sql, namespace);
  }

  Optional<Answer> run(
      String sql,
      Statement statement,
      List<Parameter> parameters,
      Namespace namespace,
      Runnable check) {
    Optional<Answer> answer = attempt(statement, parameters, namespace, check);
    if (answer.isPresent() && !parameters.isEmpty() && sql.length() <= LONGEST_KEPT_TEXT) {
      parsed.asMap().putIfAbsent(new Text(sql, namespace), statement);
    }
    return answer;
  }

  private Optional<Answer> attempt(
      Statement statement, List<Parameter> parameters, Namespace namespace, Runnable check) {
    if (!settings.query().useTypedColumns()) {
      return Optional.empty();
    }
    PointContext context =
        new PointContext(settings, namespace, parameters, Optional.empty(), clock.instant());
    try {
      if (statement instanceof Statement.Select select
          && select.parameterCount() == parameters.size()
          && select.query() instanceof Query.Select query) {
        return select(query, context, check);
      }
      if (statement instanceof Statement.Changes changes
          && changes.parameterCount() == parameters.size()) {
        return PointChange.of(changes.change())
            .flatMap(point -> change(changes.change(), point, context, check));
      }
      return Optional.empty();
    } catch (SqlError declined) {
      return Optional.empty();
    }
  }

  private Optional<Answer> select(Query.Select query, PointContext context, Runnable check) {
    if (!PointChange.isPlain(query)
        || !query.windows().isEmpty()
        || !(query.from().orElse(null) instanceof From.Table from)
        || !from.alias().columns().isEmpty()) {
      return Optional.empty();
    }
    Change.Target target =
        new Change.Target(Identifier.tableName(from.name(), context.namespace()), from);
    Step step =
        (snapshot, key, row) ->
            selectLists
                .columns(query, from, snapshot, context)
                .flatMap(columns -> answer(columns, snapshot, row, check));
    return KeyMatch.of(query.where(), target.qualifier())
        .flatMap(
            match ->
                onKey(
                    target.name(),
                    match,
                    () -> PointChange.constants(match.values(), context),
                    step,
                    check));
  }

  private Optional<Outcome> answer(
      PointColumns columns, Snapshot snapshot, Optional<HybridRows.Latest> row, Runnable check) {
    if (row.isEmpty()) {
      return Outcome.of(new Answer(columns.columns(), sink -> {}));
    }
    Optional<byte[]> text = hybrids.get().read(snapshot, row.get(), check);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    // A purge may have taken from the schema what only the row store still has.
    return text.filter(json -> row.get().fresh() == null || ShownColumns.stayWith(snapshot, json))
        .flatMap(columns::values)
        .flatMap(values -> Outcome.of(new Answer(columns.columns(), sink -> sink.row(values))));
  }

  private Optional<Answer> change(
      Change change, PointChange point, PointContext context, Runnable check) {
    TableName name = change.target().name();
    if (point.match().isEmpty()) {
      return onTable(name, table -> insert(change, point, table, context, check));
    }
    Step step =
        (snapshot, key, row) -> {
          PointChange.Effects effects = point.bind(snapshot, context);
          Optional<PointChange.Effect> effect =
              row.isPresent() ? effects.matched() : effects.unmatched();
          if (effect.isEmpty()) {
            return Outcome.of(ChangeCommands.answer(change, Counts.NONE));
          }
          Optional<byte[]> old =
              row.filter(any -> effects.readsRow())
                  .flatMap(latest -> hybrids.get().read(snapshot, latest, check));
          if (row.isPresent() && effects.readsRow() && old.isEmpty()) {
            return Optional.empty();
          }
          byte[] text = effect.get().apply(old.orElse(null));
          if (text != null && !keyOf(snapshot, text).equals(key)) {
            return Optional.empty();
          }
          Counts counts =
              new Counts(
                  row.isEmpty() ? 1 : 0,
                  (row.isPresent() && text != null) ? 1 : 0,
                  text == null ? 1 : 0,
                  0);
          HybridTables.Write write =
              new HybridTables.Write(key, row.map(HybridRows.Latest::id), text);
          return write(snapshot, write, check)
              ? Outcome.of(ChangeCommands.answer(change, counts))
              : Outcome.AGAIN;
        };
    Optional<Answer> blind =
        point.isUpsert()
            ? onTable(name, table -> upsert(change, point, table, context, check))
            : Optional.empty();
    return blind.or(
        () -> onKey(name, point.match().get(), () -> point.keyValues(context), step, check));
  }

  /** Where the key gets the same row whether it had one or not, nothing need be read first. */
  private Optional<Answer> upsert(
      Change change, PointChange point, Table table, PointContext context, Runnable check) {
    if (table.declaration().columns().isEmpty() || table.declaration().evolves()) {
      return Optional.empty();
    }
    try (Snapshot snapshot = tables.hybridRows().lastSeen(table)) {
      Optional<byte[]> row =
          isCurrent(table, snapshot) ? point.sameRowEitherWay(snapshot, context) : Optional.empty();
      if (row.isEmpty()) {
        return Optional.empty();
      }
      check.run();
      return switch (hybrids.get().put(snapshot, keyOf(snapshot, row.get()), row.get())) {
        case INSERTED -> Optional.of(ChangeCommands.answer(change, new Counts(1, 0, 0, 0)));
        case UPDATED -> Optional.of(ChangeCommands.answer(change, new Counts(0, 1, 0, 0)));
        case DECLINED -> Optional.empty();
      };
    }
  }

  private Optional<Answer> insert(
      Change change, PointChange point, Table table, PointContext context, Runnable check) {
    try (Snapshot snapshot = tables.snapshot(table)) {
      if (!isCurrent(table, snapshot)) {
        return Optional.empty();
      }
      byte[] text =
          requireNonNull(point.bind(snapshot, context).unmatched().orElseThrow().apply(null));
      String key = keyOf(snapshot, text);
      if (!write(snapshot, new HybridTables.Write(key, Optional.empty(), text), check)) {
        throw new PrimaryKey(table.declaration().key()).duplicate(table.name(), key);
      }
      return Optional.of(ChangeCommands.answer(change, new Counts(1, 0, 0, 0)));
    }
  }

  private static String keyOf(Snapshot snapshot, byte[] row) {
    return new PrimaryKey(snapshot.table().declaration().key()).of(ByteBuffer.wrap(row));
  }

  private boolean write(Snapshot snapshot, HybridTables.Write write, Runnable check) {
    try (HybridTables.Writer writer = hybrids.get().writer(snapshot.table(), false, check)) {
      write.replaces().ifPresent(id -> writer.remove(write.key(), id));
      if (write.row() != null) {
        HybridStore.add(writer, snapshot, write.row());
      }
      return writer.commit().isEmpty();
    }
  }

  private Optional<Answer> onKey(
      TableName name, KeyMatch match, Supplier<List<Constant>> values, Step step, Runnable check) {
    return onTable(
        name,
        table -> {
          List<Constant> constants = values.get();
          Optional<String> key = match.key(table, constants);
          Optional<Outcome> outcome = key.isEmpty() ? Optional.empty() : Outcome.AGAIN;
          while (outcome.equals(Outcome.AGAIN)) {
            check.run();
            HybridRows.Found found = tables.hybridRows().find(table, key.orElseThrow());
            try (Snapshot snapshot = found.snapshot()) {
              outcome =
                  isCurrent(table, snapshot) && match.holds(snapshot, constants)
                      ? step.take(snapshot, key.orElseThrow(), found.row())
                      : Optional.empty();
            }
          }
          return outcome.flatMap(Outcome::answer);
        });
  }

  private Optional<Answer> onTable(TableName name, Function<Table, Optional<Answer>> work) {
    Table table = byName.getIfPresent(name.folded());
    if (table == null) {
      Optional<Table> found = tables.find(name).filter(Table::isHybrid);
      if (found.isEmpty()) {
        return Optional.empty();
      }
      table = found.get();
      byName.put(name.folded(), table);
    }
    try {
      return work.apply(table);
    } catch (FirnException e) {
      if (e.code() != ErrorCode.UNKNOWN_TABLE) {
        throw e;
      }
      byName.invalidate(name.folded());
      return Optional.empty();
    }
  }

  private boolean isCurrent(Table table, Snapshot snapshot) {
    if (!snapshot.table().equals(table)) {
      byName.invalidate(table.name().folded());
      return false;
    }
    return true;
  }
}
