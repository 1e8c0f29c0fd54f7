package io.firn.query;

import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.catalog.Definition;
import io.firn.catalog.Definitions;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.Namespace;
import io.firn.core.TableName;
import io.firn.ingest.Destination;
import io.firn.ingest.Ingest;
import io.firn.ingest.LocalFile;
import io.firn.reader.PartitionFiles;
import io.firn.reader.StoredRecords;
import io.firn.storage.LocalObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The real catalog and query service, with a {@link FakeLoader} for the stages. */
final class Session implements AutoCloseable {
  final FakeLoader loader = new FakeLoader();
  final Catalog catalog;
  final QueryService queries;

  private final Clock clock = Clock.systemUTC();
  private final Path data;
  private final Settings settings;
  private final LocalObjectStore store;
  private final PartitionFiles files;
  private Namespace namespace = Namespace.DEFAULT;

  Session(Path data, Map<String, String> overrides) {
    this.data = data;
    settings = SettingsLoader.forData(data, overrides);
    store = new LocalObjectStore(settings.store());
    catalog = Catalogs.open(settings, store, clock);
    files = new PartitionFiles(settings, store);
    queries = new QueryService(settings, catalog, files, clock, () -> loader);
  }

  Reply run(String sql) {
    QueryRun run = queries.newRun(sql, List.of(), namespace);
    Reply reply = Reply.of(run);
    namespace = run.switchedTo().orElse(namespace);
    return reply;
  }

  /** The rows without the quotes around their texts. */
  List<String> rows(String sql) {
    return run(sql).rows().stream()
        .map(row -> row.replaceAll("(?<!\\\\)\"", "").replace("\\\"", "\""))
        .toList();
  }

  <T extends Definition> Definitions.Stored<T> stored(Class<T> kind, String name) {
    return catalog.definitions().find(kind, TableName.of(name)).orElseThrow();
  }

  /** Loads a file as a pipe over {@code s3://bucket/} would. */
  void loadAsPipe(String pipe, String table, String name, String onError, String content)
      throws IOException {
    loadAsPipe(pipe, table, onError, Files.writeString(data.resolve(name), content));
  }

  void loadAsPipe(String pipe, String table, String onError, Path file) throws IOException {
    String name = data.relativize(file).toString();
    Table target = catalog.tables().findOrCreate(TableName.of(table));
    Destination destination =
        new Destination(
            target,
            Map.of("ON_ERROR", onError),
            queries.shapers().forTable(target),
            "s3://bucket/",
            Optional.of(TableName.of(pipe)),
            Optional.empty(),
            false);
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    try (StoredRecords records = new StoredRecords(settings, files);
        Ingest ingest =
            new Ingest(settings, catalog, store, records, clock, any -> Optional.empty())) {
      ingest.load(destination, LocalFile.look(settings, file, name)).join();
    }
  }

  @Override
  public void close() {
    queries.close();
    catalog.close();
  }
}
