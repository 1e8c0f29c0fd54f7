package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Catalog;
import io.firn.catalog.Catalogs;
import io.firn.catalog.Copy;
import io.firn.catalog.Progress;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.TableEditor;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.Namespace;
import io.firn.core.TableName;
import io.firn.ingest.Destination;
import io.firn.ingest.Ingest;
import io.firn.ingest.LoadResult;
import io.firn.ingest.Message;
import io.firn.ingest.StagedFile;
import io.firn.ingest.Upload;
import io.firn.maintenance.KeyChooser;
import io.firn.maintenance.PartitionCutter;
import io.firn.maintenance.PinRewrite;
import io.firn.maintenance.Reclusterer;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import io.firn.reader.PartitionFiles;
import io.firn.reader.StoredRecords;
import io.firn.storage.TableStore;
import io.firn.testing.S3Server;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The real catalog, store, loader and query service over one folder. */
final class Warehouse implements AutoCloseable {
  /** The ways in which the same data and query must give the same answer. */
  enum Mode {
    TYPED("0", true),
    RAW_ONLY_BATCHES("16MB", true),
    WAVES_FROM_S3("0", true),
    OPTIMISATIONS_OFF("0", false);

    private final String rawOnlyBytes;
    private final boolean optimised;

    Mode(String rawOnlyBytes, boolean optimised) {
      this.rawOnlyBytes = rawOnlyBytes;
      this.optimised = optimised;
    }

    Map<String, String> settings() {
      return Map.of(
          "ingest.raw_only_bytes",
          rawOnlyBytes,
          "query.use_typed_columns",
          String.valueOf(optimised));
    }
  }

  private final Clock clock =
      Clock.offset(
          Clock.systemUTC(),
          Duration.between(Instant.now(), Instant.parse("2024-06-15T12:00:00Z")));

  private final Path data;
  private final Map<String, String> overrides;
  private final TableStore store;
  private final TableStore reads;
  private final Catalog catalog;
  private final PartitionFiles files;
  private final StoredRecords records;
  private final Ingest ingest;
  private final QueryService queries;
  private Namespace namespace = Namespace.DEFAULT;

  Warehouse(Path data, Mode mode, Map<String, String> moreSettings) {
    this.data = data;
    overrides = new HashMap<>(mode.settings());
    if (mode == Mode.WAVES_FROM_S3) {
      overrides.putAll(S3Server.shared().storageSettings(S3Server.shared().newBucket()));
      overrides.put("ingest.inline_bytes", "0");
    }
    overrides.putAll(moreSettings);
    Settings settings = SettingsLoader.forData(data, overrides);
    // What one store of a bucket writes is not in the cache of another, so queries must fetch it.
    store =
        TableStore.open(
            settings.storage().url().isEmpty()
                ? settings
                : SettingsLoader.forData(data.resolve("writer"), overrides));
    reads = TableStore.open(settings);
    catalog = Catalogs.open(settings, store, clock);
    files = new PartitionFiles(settings, mode == Mode.WAVES_FROM_S3 ? OneAtATime.of(reads) : reads);
    records = new StoredRecords(settings, files);
    catalog.timeTravel().cutWith(new PartitionCutter(settings, store, records));
    queries = new QueryService(settings, catalog, files, clock, () -> new NoStages(this::editor));
    ingest = new Ingest(settings, catalog, store, records, clock, queries.shapers()::forTable);
  }

  private TableEditor editor() {
    return ingest.editor();
  }

  /** The ids of each table's partitions. */
  Set<Long> partitions() {
    Set<Long> ids = new HashSet<>();
    for (Table table : catalog.tables().list()) {
      try (Snapshot snapshot = catalog.tables().snapshot(table)) {
        snapshot.partitions(Set.of(), zones -> true).forEach(partition -> ids.add(partition.id()));
      }
    }
    return ids;
  }

  /** A second service over the same data, which reads only raw and prunes nothing. */
  QueryService unoptimised() {
    Map<String, String> settings = new HashMap<>(overrides);
    settings.put("query.use_typed_columns", "false");
    return new QueryService(
        SettingsLoader.forData(data, settings), catalog, files, clock, NoStages::new);
  }

  /** Loads records as one partition, from a file if a name is given. */
  void load(String table, Optional<String> fileName, String records) {
    LoadResult result = upload(table, fileName, records);
    assertThat(result.status()).as("%s", result).isEqualTo(LoadResult.Status.LOADED);
  }

  LoadResult upload(String table, Optional<String> fileName, String records) {
    Upload.Identity identity =
        fileName
            .<Upload.Identity>map(name -> new Upload.File("file:///" + name, name))
            .orElse(new Upload.Rows(Optional.empty()));
    Upload.Body body = new Upload.Buffered(ByteBuffer.wrap(records.getBytes(UTF_8)));
    return ingest
        .load(
            new Upload(
                TableName.parse(table),
                identity,
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                body))
        .join();
  }

  /** Where a COPY statement sends its records. Bad ones become rejects. */
  Destination destination(String sql, boolean messages) {
    Copy copy = ((Statement.CopyInto) StatementParser.parse(sql)).copy();
    Table table = catalog.tables().find(copy.table()).orElseThrow();
    Map<String, String> options = new HashMap<>(copy.format().options());
    options.put("ON_ERROR", "CONTINUE");
    return new Destination(
        table,
        options,
        queries.shapers().forCopy(table, copy, messages),
        "memory://stage/",
        Optional.empty(),
        Optional.empty(),
        true);
  }

  /** Loads one file as a COPY statement would. */
  LoadResult copy(String sql, String fileName, String records) {
    return ingest.load(destination(sql, false), new TextFile(fileName, records)).join();
  }

  /** Loads one batch as a Kafka pipe with this COPY would. */
  LoadResult consume(String sql, List<Message> messages) {
    Progress.OffsetsAdvanced none =
        new Progress.OffsetsAdvanced(TableName.parse("pipe"), List.of(), List.of());
    return ingest.messageWriter(destination(sql, true)).write(messages, 0, none).join();
  }

  private record TextFile(String name, String text) implements StagedFile {
    @Override
    public Instant modified() {
      return Instant.EPOCH;
    }

    @Override
    public String url() {
      return "memory://stage/" + name;
    }

    @Override
    public long size() {
      return text.getBytes(UTF_8).length;
    }

    @Override
    public String stamp() {
      return Integer.toString(text.hashCode());
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
  }

  /** Takes up to this many steps of the rewrite that follows a pin. */
  void rewrite(String table, int partitions) {
    Table pinned = catalog.tables().find(TableName.parse(table)).orElseThrow();
    PinRewrite rewrite =
        new PinRewrite(
            SettingsLoader.forData(data, overrides), pinned, catalog, store, records, clock);
    int done = 0;
    while (done < partitions && rewrite.run().isPresent()) {
      done++;
    }
  }

  /** Reclusters a table until nothing is worth doing yet, and returns the number of steps. */
  int recluster(String table) {
    Reclusterer reclusterer =
        new Reclusterer(
            SettingsLoader.forData(data, overrides),
            catalog.tables().find(TableName.parse(table)).orElseThrow(),
            catalog,
            store,
            records,
            queries.orders(),
            clock);
    int steps = 0;
    while (reclusterer.run().equals(Optional.of(Duration.ZERO))) {
      assertThat(++steps).as("steps of reclustering").isLessThan(100);
    }
    return steps;
  }

  /** Lets Firn choose keys from the queries so far, as it would this much later. */
  void chooseKeys(Duration later) {
    new KeyChooser(SettingsLoader.forData(data, overrides), catalog, Clock.offset(clock, later))
        .run();
  }

  QueryRun newRun(String sql) {
    return queries.newRun(sql, List.of(), Namespace.DEFAULT);
  }

  Reply query(String sql, Parameter... parameters) {
    QueryRun run = queries.newRun(sql, List.of(parameters), namespace);
    Reply reply = Reply.of(run);
    namespace = run.switchedTo().orElse(namespace);
    return reply;
  }

  @Override
  public void close() {
    ingest.close();
    queries.close();
    records.close();
    catalog.close();
    reads.close();
    store.close();
  }
}
