package io.firn.query.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An executor over a scratch data folder, and short ways to use it. */
final class ExecutorFixture implements AutoCloseable {
  final Settings settings;
  final Executor executor;

  ExecutorFixture(Path data, Map<String, String> overrides, Executor.Setup setup) {
    settings = SettingsLoader.forData(data, overrides);
    executor = new Executor(settings, setup);
  }

  ExecutorFixture(Path data, Map<String, String> overrides) {
    this(data, overrides, connection -> {});
  }

  static Plan plan(String sql, String... names) {
    return plan(sql, Stream.of(names).map(Plan.Output::new).toList());
  }

  static Plan plan(String sql, List<Plan.Output> outputs) {
    return new Plan(sql, outputs, ScanStats.NONE, List.of());
  }

  ByteArrayOutputStream run(Plan plan, ResultFormat format) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    executor.newExecution().run(plan, format, out);
    return out;
  }

  String text(Plan plan, ResultFormat format) {
    return run(plan, format).toString(UTF_8);
  }

  /** The answer to a query with one column, as CSV without the header. */
  String value(String sql) {
    return text(plan(sql, "v"), ResultFormat.CSV).substring("v\n".length()).strip();
  }

  @Override
  public void close() {
    executor.close();
  }
}
