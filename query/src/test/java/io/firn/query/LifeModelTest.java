package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.FirnException;
import io.firn.maintenance.Reclusterer;
import io.firn.query.LifeModel.Life;
import io.firn.query.LifeModel.Row;
import io.firn.query.LifeModel.State;
import io.firn.testing.Postgres;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Interleaves all that can happen to tables with crashes and passing faults, and compares every
 * read with a model. {@code -Dfirn.seed=N} repeats a run, {@code -Dfirn.model.steps=N} lengthens it
 * and {@code -Dfirn.model.postgres=true} moves it to PostgreSQL.
 */
class LifeModelTest {
  private static final long SEED = Long.getLong("firn.seed", 1);
  private static final int STEPS = Integer.getInteger("firn.model.steps", 80);
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final Duration RETENTION = Duration.ofSeconds(30);

  /**
   * Something that happens whole or not at all.
   *
   * @param shows whether it has happened, for when a fault hid the answer
   */
  private record Action(String label, Runnable run, BooleanSupplier shows, Runnable onModel) {}

  private record Reader(Snapshot snapshot, State expected) {}

  @TempDir Path data;

  private final Random random = new Random(SEED);
  private final LifeModel model = new LifeModel();
  private final Map<String, List<Row>> files = new LinkedHashMap<>();
  private final List<Reader> readers = new ArrayList<>();
  private final List<String> log = new ArrayList<>();
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
  private Settings settings;
  private Plant plant;
  private int nextId;

  @Test
  void everyReadEqualsTheModelAndNothingLeaks() {
    System.out.println("firn.seed=" + SEED);
    Map<String, String> given =
        new HashMap<>(
            Map.of(
                "history.retention",
                RETENTION.toSeconds() + "s",
                "ingest.max_inline_partitions",
                "2",
                "ingest.raw_only_bytes",
                "100B",
                "ingest.partition_bytes",
                "1KB",
                "maintenance.flush_after",
                "0s"));
    if (Boolean.getBoolean("firn.model.postgres")) {
      given.putAll(
          Map.of("catalog.url", Postgres.shared().newDatabase(), "catalog.user", Postgres.USER));
    }
    settings = SettingsLoader.forData(data, given);
    plant = new Plant(settings, clock);
    try {
      for (int step = 0; step < STEPS; step++) {
        now = now.plusSeconds(1);
        String name = pick(NAMES);
        perform(model.live.containsKey(name) ? onLive(name) : onAbsent(name));
        now = now.plusMillis(500);
        check(name);
        check(pick(NAMES));
        now = now.plusMillis(500);
      }
      checkNothingLeaks();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "firn.seed=" + SEED + "\n" + String.join("\n", log) + "\n" + e.getMessage(), e);
    } finally {
      plant.stopFailing();
      plant.close();
    }
  }

  /** A quarter of the actions fail at one step after another, until they get through. */
  private void perform(Action action) {
    boolean kills = random.nextBoolean();
    int step = random.nextInt(4) == 0 ? random.nextInt(4) : Integer.MAX_VALUE;
    for (boolean done = false; !done; step++) {
      log.add(
          now
              + " "
              + action.label()
              + (step == Integer.MAX_VALUE ? "" : (kills ? ", killed at " : ", fault at ") + step));
      plant.failAt(step, kills);
      try {
        action.run().run();
        done = true;
      } catch (RuntimeException e) {
        if (!plant.hasFailed()) {
          throw e;
        }
      }
      if (plant.hasFailed() && kills) {
        restart();
      }
      plant.stopFailing();
      done = done || action.shows().getAsBoolean();
    }
    action.onModel().run();
  }

  private void restart() {
    readers.clear();
    plant.close();
    plant = new Plant(settings, clock);
  }

  private Action onAbsent(String name) {
    Optional<Life> restorable = model.restorable(name, now);
    if (restorable.isPresent() && random.nextInt(3) > 0) {
      return sql(
          "UNDROP TABLE " + name,
          () -> plant.table(name).isPresent(),
          () -> model.undrop(name, restorable.get()));
    }
    if (restorable.isEmpty()) {
      assertThatThrownBy(() -> plant.query("UNDROP TABLE " + name))
          .hasMessageContaining("within its retention");
    }
    return !model.live.isEmpty() && random.nextBoolean()
        ? cloneInto(name)
        : sql(
            "CREATE TABLE " + name,
            () -> plant.table(name).isPresent(),
            () -> model.live.put(name, new Life(now, State.EMPTY, RETENTION)));
  }

  private Action onLive(String name) {
    Life life = model.live.get(name);
    int modulus = 2 + random.nextInt(5);
    String some = " WHERE _raw:id::int % " + modulus + " = 0";
    Predicate<Row> isSome = row -> row.id() % modulus == 0;
    int choice = life.now().rows().isEmpty() ? 0 : random.nextInt(36);
    if (choice < 8) {
      return load(name);
    } else if (choice < 13) {
      return merge(name);
    } else if (choice < 16) {
      return recluster(name);
    } else if (choice < 18) {
      return change(
          name,
          "DELETE FROM " + name + some,
          life.now().change(row -> Stream.of(row).filter(isSome.negate())));
    } else if (choice < 20) {
      String text = "u" + log.size();
      return change(
          name,
          "UPDATE %s SET v = '%s'%s".formatted(name, text, some),
          life.now()
              .change(
                  row -> Stream.of(isSome.test(row) ? new Row(row.id(), text, row.key()) : row)));
    } else if (choice < 24) {
      return upkeep("collect", this::collect);
    } else if (choice < 26) {
      return cloneInto(name);
    } else if (choice < 27) {
      return sql(
          "DROP TABLE " + name, () -> plant.table(name).isEmpty(), () -> model.drop(name, now));
    } else if (choice < 28) {
      return change(name, "TRUNCATE TABLE " + name, State.EMPTY);
    } else if (choice < 29) {
      return upkeep(
          "pin",
          () ->
              plant.query(
                  "ALTER TABLE "
                      + name
                      + " ALTER COLUMN id "
                      + (modulus % 2 == 0 ? "SET DATA TYPE NUMBER(12)" : "SET DATA TYPE BIGINT")));
    } else if (choice < 30 && model.live.size() > 1) {
      return swap(name);
    } else if (choice < 31) {
      Row row = new Row(nextId++, "inserted", "k" + modulus);
      return change(
          name,
          "INSERT INTO "
              + name
              + " (id, v, "
              + row.key()
              + ") VALUES ("
              + row.id()
              + ", 'inserted', TRUE)",
          life.now().with(List.of(row)));
    } else if (choice < 33) {
      return mergeInto(name);
    } else if (choice < 34) {
      return change(
          name,
          "INSERT OVERWRITE INTO %1$s SELECT _raw FROM %1$s%2$s".formatted(name, some),
          life.now().change(row -> Stream.of(row).filter(isSome)));
    } else if (choice < 35 && model.live.size() < NAMES.size()) {
      return rename(name);
    }
    Duration retention = Duration.ofSeconds(pick(List.of(0, 8, 90)));
    return sql(
        "ALTER TABLE " + name + " SET DATA_RETENTION_TIME_IN_SECONDS = " + retention.toSeconds(),
        () -> false,
        () -> {
          life.certainFrom = Collections.max(List.of(life.certainFrom, now.minus(life.retention)));
          life.retention = retention;
        });
  }

  /** Now and then a file again, which loads only where the ledger does not have it. */
  private Action load(String name) {
    String file =
        !files.isEmpty() && random.nextInt(3) == 0
            ? pick(List.copyOf(files.keySet()))
            : "f" + files.size();
    String key = "k" + random.nextInt(12);
    List<Row> rows =
        files.computeIfAbsent(
            file,
            absent ->
                Stream.generate(() -> new Row(nextId++, file, key))
                    .limit(1 + random.nextInt(8))
                    .toList());
    String text = rows.stream().map(row -> row.json() + "\n").collect(Collectors.joining());
    Life life = model.live.get(name);
    State after = life.now().load(file, rows);
    return new Action(
        "load " + file + " into " + name,
        () -> plant.load(name, file, text),
        () -> false,
        () -> life.states.put(now, after));
  }

  private Action change(String name, String statement, State after) {
    return sql(
        statement,
        () -> rows(name).equals(after.asReply()),
        () -> model.live.get(name).states.put(now, after));
  }

  /** Deletes the rows that a table has with odd ids, and updates those with even ones. */
  private Action mergeInto(String name) {
    String source = pick(List.copyOf(model.live.keySet()));
    Set<Integer> ids =
        model.live.get(source).now().rows().stream().map(Row::id).collect(Collectors.toSet());
    String text = "m" + log.size();
    return change(
        name,
        """
        MERGE INTO %s t USING (SELECT DISTINCT _raw:id::int AS id FROM %s) s ON t.id = s.id
        WHEN MATCHED AND MOD(s.id, 2) = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET v = '%s'"""
            .formatted(name, source, text),
        model
            .live
            .get(name)
            .now()
            .change(
                row ->
                    !ids.contains(row.id())
                        ? Stream.of(row)
                        : Stream.of(new Row(row.id(), text, row.key()))
                            .filter(updated -> updated.id() % 2 == 0)));
  }

  private Action rename(String name) {
    String free = pick(NAMES.stream().filter(each -> !model.live.containsKey(each)).toList());
    return sql(
        "ALTER TABLE " + name + " RENAME TO " + free,
        () -> plant.table(free).isPresent(),
        () -> model.live.put(free, model.live.remove(name)));
  }

  private Action swap(String name) {
    String other = pick(model.live.keySet().stream().filter(each -> !each.equals(name)).toList());
    long id = plant.table(name).orElseThrow().id();
    return sql(
        "ALTER TABLE " + name + " SWAP WITH " + other,
        () -> plant.table(other).orElseThrow().id() == id,
        () -> model.live.put(name, model.live.put(other, model.live.get(name))));
  }

  private Action merge(String name) {
    double start = random.nextDouble();
    int length = 2 + random.nextInt(4);
    return upkeep(
        "merge " + name,
        () ->
            plant.merges.merge(
                plant.table(name).orElseThrow(),
                all ->
                    all.stream()
                        .skip((long) (start * Math.max(0, all.size() - 1)))
                        .limit(length)
                        .toList()));
  }

  private Action recluster(String name) {
    String key = pick(List.of("-id", "id % 7"));
    return upkeep(
        "recluster " + name + " by " + key,
        () -> {
          plant.query("ALTER TABLE " + name + " CLUSTER BY (" + key + ")");
          plant.query("ALTER TABLE " + name + " RESUME RECLUSTER");
          Table table = plant.table(name).orElseThrow();
          // Only stored partitions are sorted.
          plant.merges.merge(table, all -> all.subList(Math.max(0, all.size() - 3), all.size()));
          new Reclusterer(
                  settings,
                  table,
                  plant.catalog,
                  plant.store,
                  plant.records,
                  plant.queries.orders(),
                  clock)
              .run();
        });
  }

  private Action cloneInto(String name) {
    String sourceName = pick(List.copyOf(model.live.keySet()));
    Life source = model.live.get(sourceName);
    Instant moment = earlier();
    Optional<State> past = source.at(moment, now).filter(any -> moment.isAfter(source.certainFrom));
    Optional<Table> before = plant.table(name);
    Life clone = new Life(now, past.orElse(source.now()), source.retention);
    return sql(
        "CREATE OR REPLACE TABLE "
            + name
            + " CLONE "
            + sourceName
            + past.map(any -> at(moment)).orElse(""),
        () -> !plant.table(name).map(Table::id).equals(before.map(Table::id)),
        () -> {
          model.drop(name, now);
          model.live.put(name, clone);
        });
  }

  private Action sql(String statement, BooleanSupplier shows, Runnable onModel) {
    return new Action(statement, () -> plant.query(statement), shows, onModel);
  }

  private static Action upkeep(String label, Runnable run) {
    return new Action(label, run, () -> false, () -> {});
  }

  private void collect() {
    plant.catalog.upkeep().collectAbandoned();
    plant.catalog.upkeep().collectRetired();
  }

  private void check(String name) {
    Life life = model.live.get(name);
    assertThat(plant.table(name).isPresent()).as(name + " exists").isEqualTo(life != null);
    if (life == null) {
      return;
    }
    Table table = plant.table(name).orElseThrow();
    Instant moment = earlier();
    Optional<State> past = life.at(moment, now);
    if (random.nextInt(3) == 0) {
      checkRead(name, life.now());
      readers.add(new Reader(plant.catalog.tables().snapshot(table), life.now()));
    } else if (past.isEmpty()) {
      assertThatThrownBy(() -> rows(name + at(moment)))
          .hasMessageContaining("Time travel data is not available");
    } else if (moment.isAfter(life.certainFrom) || isReadable(table, moment)) {
      checkRead(name + at(moment), past.get());
      readers.add(new Reader(plant.catalog.timeTravel().at(table, moment), past.get()));
    }
    while (readers.size() > 3) {
      finish(readers.remove(random.nextInt(readers.size())));
    }
  }

  private boolean isReadable(Table table, Instant moment) {
    try (Snapshot unused = plant.catalog.timeTravel().at(table, moment)) {
      return true;
    } catch (FirnException e) {
      assertThat(e).hasMessageContaining("its history begins at");
      return false;
    }
  }

  /** From raw, from typed columns with pruning, and from the catalog alone. */
  private void checkRead(String from, State expected) {
    assertThat(rows(from)).as(from).isEqualTo(expected.asReply());
    if (!expected.rows().isEmpty()) {
      int least = pick(expected.rows()).id();
      Reply some = plant.query("SELECT * FROM " + from + " WHERE id >= " + least);
      assertThat(some.rows()).as(from).hasSameSizeAs(expected.sorted(row -> row.id() >= least));
      assertThat(some.names()).as(from).hasSameElementsAs(expected.columns());
      int largest = expected.rows().stream().mapToInt(Row::id).max().orElseThrow();
      assertThat(plant.query("SELECT count(*), max(id) FROM " + from).rows())
          .as(from)
          .containsExactly(expected.rows().size() + " " + largest);
    }
  }

  /** A query that has been running through whatever has happened since it began. */
  private void finish(Reader reader) {
    try (Snapshot snapshot = reader.snapshot()) {
      List<String> rows = new ArrayList<>();
      plant.records.scan(
          snapshot,
          snapshot.partitions(Set.of(), zones -> true),
          row -> rows.add(new String(row.original(), UTF_8)));
      assertThat(rows)
          .as("a running query")
          .containsExactlyInAnyOrderElementsOf(reader.expected().sorted(row -> true));
    }
  }

  private void checkNothingLeaks() {
    readers.forEach(this::finish);
    now = now.plus(Duration.ofDays(100));
    restart();
    collect();
    Set<Partition> live = new HashSet<>();
    for (String name : model.live.keySet()) {
      checkRead(name, model.live.get(name).now());
      try (Snapshot snapshot = plant.catalog.tables().snapshot(plant.table(name).orElseThrow())) {
        live.addAll(snapshot.partitions(Set.of(), zones -> true));
      }
    }
    assertThat(plant.store.list(""))
        .containsExactlyInAnyOrderElementsOf(
            live.stream().flatMap(each -> each.objectKey().stream()).toList());
    assertThat(plant.insides.count("partition_contents")).isEqualTo(live.size());
    assertEmpty(
        "past_shapes",
        "past_file_contents",
        "table_partitions WHERE births IS NOT NULL",
        "loads",
        "commits");

    model.live.keySet().forEach(name -> plant.query("DROP TABLE " + name));
    now = now.plus(Duration.ofDays(100));
    collect();
    collect();
    assertThat(plant.store.list("")).isEmpty();
    assertEmpty(
        "tables",
        "partitions",
        "table_partitions",
        "fields",
        "source_files",
        "pending_deletes",
        "clustering");
  }

  private void assertEmpty(String... catalogTables) {
    for (String rows : catalogTables) {
      assertThat(plant.insides.count(rows)).as(rows).isZero();
    }
  }

  private List<String> rows(String from) {
    return plant.query("SELECT _raw FROM " + from).rows().stream().sorted().toList();
  }

  /** Between two actions, mostly within the retention. */
  private Instant earlier() {
    return Instant.ofEpochSecond(now.getEpochSecond()).minusSeconds(1 + 2L * random.nextInt(18));
  }

  private static String at(Instant moment) {
    return " AT(TIMESTAMP => '" + moment + "')";
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
