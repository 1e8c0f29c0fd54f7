package io.firn.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.catalog.Load;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import io.firn.core.MessageMetadata;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import io.firn.reader.PartitionFiles;
import io.firn.reader.StoredRecords;
import io.firn.storage.LocalObjectStore;
import io.firn.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real catalog, store and loader in a folder. */
final class Rig implements AutoCloseable {
  static final TableName TABLE = TableName.of("t");

  record Row(RowOrigin origin, long number, String text, String raw, MessageMetadata message) {}

  final Settings settings;
  final LocalObjectStore store;
  final Catalog catalog;
  final Ingest ingest;
  private final StoredRecords stored;

  Rig(Path data, Map<String, String> overrides) {
    this(data, overrides, UnaryOperator.identity());
  }

  Rig(Path data, Map<String, String> overrides, UnaryOperator<Catalog> asSeenByLoader) {
    this(data, overrides, asSeenByLoader, UnaryOperator.identity());
  }

  Rig(
      Path data,
      Map<String, String> overrides,
      UnaryOperator<Catalog> asSeenByLoader,
      UnaryOperator<ObjectStore> loadersStore) {
    settings = SettingsLoader.forData(data, overrides);
    store = new LocalObjectStore(settings.store());
    catalog = Catalogs.open(settings, store, Clock.systemUTC());
    stored = new StoredRecords(settings, new PartitionFiles(settings, store));
    ingest =
        new Ingest(
            settings,
            asSeenByLoader.apply(catalog),
            loadersStore.apply(store),
            stored,
            Clock.systemUTC(),
            any -> Optional.empty());
  }

  static String numbered(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> "{\"n\":" + i + ",\"s\":\"row " + i + "\"}\n")
        .collect(Collectors.joining());
  }

  static Upload upload(
      Upload.Identity identity, byte[] body, Map<String, String> options, boolean streamed) {
    Upload.Body bytes =
        streamed
            ? new Upload.Streamed(new ByteArrayInputStream(body), OptionalLong.empty())
            : new Upload.Buffered(ByteBuffer.wrap(body));
    return new Upload(TABLE, identity, options, Optional.empty(), Optional.empty(), bytes);
  }

  LoadResult load(Upload upload) {
    try {
      return ingest.load(upload).join();
    } catch (CompletionException e) {
      throw (FirnException) e.getCause();
    }
  }

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    catalog
        .tables()
        .find(TABLE)
        .ifPresent(
            table -> {
              try (Snapshot snapshot = catalog.tables().snapshot(table)) {
                stored.scan(
                    snapshot,
                    snapshot.partitions(Set.of(), zones -> true),
                    row ->
                        rows.add(
                            new Row(
                                row.origin(),
                                row.number(),
                                new String(row.original(), UTF_8),
                                new String(row.raw(), UTF_8),
                                row.message())));
              }
            });
    return rows;
  }

  /** The table's records as NDJSON. */
  String text() {
    return rows().stream().map(row -> row.text() + "\n").collect(Collectors.joining());
  }

  <T> T fromSnapshot(Function<Snapshot, T> read) {
    try (Snapshot snapshot = catalog.tables().snapshot(table())) {
      return read.apply(snapshot);
    }
  }

  List<String> paths() {
    return fromSnapshot(
        snapshot ->
            snapshot.schema().children(KeyPath.ROOT).stream().map(KeyPath::toString).toList());
  }

  List<Load> loads() {
    List<Load> loads = new ArrayList<>();
    catalog.tables().find(TABLE).ifPresent(table -> catalog.history().loads(table, loads::add));
    return loads;
  }

  List<Reject> rejects() {
    List<Reject> rejects = new ArrayList<>();
    catalog.history().rejects(table(), rejected -> rejects.add(rejected.reject()));
    return rejects;
  }

  Table table() {
    return catalog.tables().find(TABLE).orElseThrow();
  }

  @Override
  public void close() {
    ingest.close();
    stored.close();
    catalog.close();
  }
}
