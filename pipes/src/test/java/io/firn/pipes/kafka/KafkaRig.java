package io.firn.pipes.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Futures;
import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.catalog.Copy;
import io.firn.catalog.Definition;
import io.firn.catalog.Load;
import io.firn.catalog.Offsets;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.Writes;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.MessageMetadata;
import io.firn.core.Secret;
import io.firn.core.TableName;
import io.firn.ingest.Destination;
import io.firn.ingest.Ingest;
import io.firn.pipes.ResolvedPipe;
import io.firn.pipes.RunningPipe;
import io.firn.query.load.PipeStatus;
import io.firn.reader.PartitionFiles;
import io.firn.reader.StoredRecords;
import io.firn.storage.LocalObjectStore;
import io.firn.storage.ObjectStore;
import io.firn.testing.KafkaBroker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ConditionFactory;

/** A real catalog, store and loader in a folder, with one table and hooks for outages. */
final class KafkaRig implements AutoCloseable {
  record Row(String text, MessageMetadata message) {}

  final Settings settings;
  final Catalog catalog;
  final Table table;
  final KafkaPipes pipes;

  /** Called with the name of each method of the catalog's writes and offsets, before it runs. */
  volatile Consumer<String> beforeCatalog = method -> {};

  volatile Consumer<String> beforeStore = method -> {};

  private final StoredRecords stored;
  private final Ingest ingest;
  private final Catalog hooked;
  private final List<RunningPipe> started = new ArrayList<>();

  KafkaRig(Path data, Map<String, String> overrides) {
    settings = SettingsLoader.forData(data, overrides);
    LocalObjectStore store = new LocalObjectStore(settings.store());
    catalog = Catalogs.open(settings, store, Clock.systemUTC());
    stored = new StoredRecords(settings, new PartitionFiles(settings, store));
    Writes writes = hook(Writes.class, catalog.writes(), method -> beforeCatalog.accept(method));
    Offsets offsets =
        hook(Offsets.class, catalog.offsets(), method -> beforeCatalog.accept(method));
    hooked =
        Reflection.newProxy(
            Catalog.class,
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "writes" -> writes;
                  case "offsets" -> offsets;
                  default -> call(catalog, method, arguments);
                });
    ingest =
        new Ingest(
            settings,
            hooked,
            hook(ObjectStore.class, store, method -> beforeStore.accept(method)),
            stored,
            Clock.systemUTC(),
            any -> Optional.empty());
    table = catalog.tables().findOrCreate(TableName.of("t"));
    pipes = new KafkaPipes(settings, hooked, ingest, Clock.systemUTC());
  }

  private static <T> T hook(Class<T> type, T target, Consumer<String> before) {
    return Reflection.newProxy(
        type,
        (self, method, arguments) -> {
          before.accept(method.getName());
          return call(target, method, arguments);
        });
  }

  private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** As on a second server that shares the catalog. */
  KafkaPipes otherServer(Path data) {
    return new KafkaPipes(
        SettingsLoader.forData(data, Map.of()), catalog, ingest, Clock.systemUTC());
  }

  static Definition.Stage stage(
      String url, Map<String, String> properties, Map<String, Secret> credentials) {
    return new Definition.Stage(
        TableName.of("s"), url, Map.of(), properties, credentials, Definition.FormatChoice.NONE);
  }

  static Definition.Pipe pipe(
      Optional<String> pattern, Map<String, String> options, Map<String, String> copyOptions) {
    Copy copy =
        new Copy(
            TableName.of("t"),
            List.of(),
            TableName.of("s"),
            "",
            List.of(),
            pattern,
            Optional.empty(),
            Copy.Matching.NONE,
            Map.of(),
            Definition.FormatChoice.NONE,
            copyOptions,
            false);
    return new Definition.Pipe(
        TableName.of("p-" + UUID.randomUUID()), true, false, options, copy, "COPY INTO t FROM @s");
  }

  ResolvedPipe resolve(Definition.Stage stage, Definition.Pipe pipe) {
    return new ResolvedPipe(
        pipe,
        stage,
        new Destination(
            table,
            Map.of(),
            Optional.empty(),
            stage.url(),
            Optional.of(pipe.name()),
            Optional.empty(),
            false));
  }

  ResolvedPipe resolve(KafkaBroker broker, String topics, Map<String, String> options) {
    return resolve(
        stage(
            "kafka://" + broker.address() + "/" + topics,
            Map.of("heartbeat.interval.ms", "200", "default.api.timeout.ms", "2000"),
            Map.of()),
        pipe(Optional.empty(), options, Map.of()));
  }

  RunningPipe start(ResolvedPipe pipe) {
    RunningPipe running = pipes.start(pipe);
    started.add(running);
    return running;
  }

  static ConditionFactory soon() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(Duration.ofSeconds(60));
  }

  /** Sends each number as a record, to the partitions in turn. */
  static void send(KafkaBroker broker, String topic, int partitions, int from, int to) {
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      send(producer, topic, partitions, from, to);
    }
  }

  static void send(
      KafkaProducer<byte[], byte[]> producer, String topic, int partitions, int from, int to) {
    sendAll(
        producer,
        IntStream.range(from, to)
            .mapToObj(
                number ->
                    new ProducerRecord<byte[], byte[]>(
                        topic, number % partitions, null, value(number)))
            .toList());
  }

  static void sendAll(
      KafkaProducer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
    List<? extends Future<?>> sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(Futures::getUnchecked);
  }

  static byte[] value(int number) {
    return ("{\"n\":" + number + "}").getBytes(UTF_8);
  }

  /** Waits for as many rows as the ranges hold, given by their starts and ends, and compares. */
  void expect(int... bounds) {
    List<Integer> expected = new ArrayList<>();
    for (int i = 0; i < bounds.length; i += 2) {
      IntStream.range(bounds[i], bounds[i + 1]).forEach(expected::add);
    }
    awaitRows(expected.size());
    assertThat(
            rows().stream()
                .map(row -> Integer.valueOf(row.text().replaceAll("\\D", "")))
                .sorted()
                .toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  void awaitRows(long count) {
    soon()
        .untilAsserted(
            () ->
                assertThat(loads().stream().mapToLong(Load::rowsLoaded).sum())
                    .isGreaterThanOrEqualTo(count));
  }

  /** Waits until the pipe runs without error, has no lag, and stands at these offsets. */
  static void expectAt(RunningPipe pipe, Long... offsets) {
    soon()
        .untilAsserted(
            () -> {
              PipeStatus status = pipe.status();
              assertThat(status.error()).isEmpty();
              assertThat(status.state()).isEqualTo(PipeStatus.State.RUNNING);
              assertThat(status.partitions())
                  .extracting(PipeStatus.PartitionLag::nextOffset)
                  .containsExactly(offsets);
              assertThat(status.partitions())
                  .extracting(PipeStatus.PartitionLag::lag)
                  .containsOnly(0L);
            });
  }

  static void expectError(RunningPipe pipe, String part) {
    soon().untilAsserted(() -> assertThat(pipe.status().error().orElse("")).contains(part));
  }

  List<Load> loads() {
    List<Load> loads = new ArrayList<>();
    catalog.history().loads(table, loads::add);
    return loads;
  }

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    try (Snapshot snapshot = catalog.tables().snapshot(table)) {
      stored.scan(
          snapshot,
          snapshot.partitions(Set.of(), zones -> true),
          row -> rows.add(new Row(new String(row.original(), UTF_8), row.message())));
    }
    return rows;
  }

  @Override
  public void close() {
    started.forEach(RunningPipe::close);
    ingest.close();
    stored.close();
    catalog.close();
  }
}
