package io.firn.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Builds checked settings. A bad one fails with a one-line {@code INVALID_SETTING}. */
public final class SettingsLoader {
  private static final long MOST_AUTOMATIC_QUERY_MEMORY = 4L << 30;

  private SettingsLoader() {}

  /**
   * Lays a YAML file, the environment and flags over the defaults, in that order.
   *
   * @param flags values by dotted name, such as {@code query.timeout}
   */
  public static Settings load(
      Optional<Path> file, Map<String, String> environment, Map<String, String> flags) {
    Layers layers = new Layers(YamlSettings.defaults());
    file.ifPresent(path -> YamlSettings.read(path).forEach(layers::set));
    layers.setFromEnvironment(environment);
    flags.forEach((name, text) -> layers.set(new Given(name, text, "command line")));
    return settings(layers, environment);
  }

  /** The defaults for a data folder, with overrides by dotted name. Ignores the environment. */
  public static Settings forData(Path data, Map<String, String> overrides) {
    Map<String, String> flags = new HashMap<>(overrides);
    flags.put("data", data.toString());
    return load(Optional.empty(), Map.of(), flags);
  }

  private static Settings settings(Layers layers, Map<String, String> environment) {
    return new Settings(
        layers.path("data"),
        new Settings.Operations(
            layers.choice("log", "debug", "info", "warn", "error"),
            layers.choice("log_format", "text", "json").equals("json"),
            layers.duration("stop_grace", "0ms", "1h")),
        AccessSettings.http(layers),
        AccessSettings.auth(layers),
        new Settings.Limits(
            layers.size("limits.record_bytes", "1B", "1GB"),
            layers.count("limits.nesting", 1, 2_000), // records are walked on the stack
            layers.size("limits.sql_bytes", "1B", "1GB"),
            layers.size("limits.body_bytes", "1B", "1024TB")),
        new Settings.Inference(
            layers.count("inference.paths_per_table", 0, 100_000),
            layers.count("inference.keys_per_object", 0, 100_000)),
        new Settings.Ingest(
            threads(layers, "ingest.threads"),
            layers.size("ingest.memory_bytes", "1KB", "1TB"),
            layers.size("ingest.partition_bytes", "1B", "1GB"),
            layers.size("ingest.row_group_bytes", "1B", "1GB"),
            layers.size("ingest.inline_bytes", "0B", "256MB"),
            layers.size("ingest.raw_only_bytes", "0B", "1GB"),
            layers.count("ingest.max_inline_partitions", 0, 1_000_000),
            layers.duration("ingest.inbox_settle", "0ms", "1d"),
            layers.duration("ingest.inbox_cut_grace", "0ms", "1d"),
            layers.duration("ingest.inbox_rescan", "1ms", "1d")),
        new Settings.Query(
            threads(layers, "query.threads"),
            layers.isAuto("query.memory_bytes")
                ? Math.min(machineMemory() / 2, MOST_AUTOMATIC_QUERY_MEMORY)
                : layers.size("query.memory_bytes", "1MB", "64TB"),
            layers.duration("query.timeout", "1ms", "30d"),
            layers.count("query.max_concurrent", 1, 10_000),
            layers.count("query.max_queued", 0, 10_000),
            layers.isAuto("query.spill_bytes")
                ? OptionalLong.empty()
                : OptionalLong.of(layers.size("query.spill_bytes", "0B", "1024TB")),
            layers.size("query.copy_bytes", "0B", "1024TB"),
            layers.size("query.result_bytes", "1KB", "1024TB"),
            layers.duration("query.result_retention", "1ms", "30d"),
            layers.flag("query.use_typed_columns")),
        new Settings.Maintenance(
            layers.flag("maintenance.merge"),
            layers.duration("maintenance.flush_after", "0ms", "30d"),
            layers.duration("maintenance.pack_after", "1ms", "3650d"),
            layers.flag("maintenance.auto_cluster"),
            layers.size("maintenance.auto_cluster_bytes", "1KB", "1024TB")),
        new Settings.History(
            layers.duration("history.retention", "0ms", "90d"),
            layers.duration("history.load_lifetime", "0ms", "3650d"),
            layers.duration("history.reject_lifetime", "0ms", "3650d"),
            layers.count("history.max_batches", 0, 1_000_000_000)),
        new Settings.Hybrid(
            layers.count("hybrid.commit_rows", 1, 100_000_000),
            layers.duration("hybrid.purge_after", "0ms", "90d")),
        new Settings.Iceberg(
            layers.duration("iceberg.max_lag", "0ms", "1m"),
            layers.duration("iceberg.snapshot_lifetime", "1s", "30d")),
        Services.storage(layers),
        EncryptionKeys.read(layers),
        Services.catalog(layers),
        new Settings.Stages(layers.paths("stages.file_roots")),
        new Settings.Pipes(
            layers.duration("pipes.list_interval", "10ms", "30d"),
            layers.secret("pipes.webhook_token"),
            layers.duration("pipes.commit_interval", "0ms", "1h")),
        NodeSettings.read(layers),
        new SetupSql(layers.givenOrList("setup"), environment).scripts());
  }

  private static int threads(Layers layers, String name) {
    return layers.isAuto(name)
        ? Runtime.getRuntime().availableProcessors()
        : layers.count(name, 1, 1024);
  }

  /** In a container, the container's limit. */
  private static long machineMemory() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }
}
