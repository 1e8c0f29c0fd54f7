package io.firn.bench.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.FirnApi;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.engine.Folders;
import io.firn.bench.engine.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Times one server loading records that are all there already, by one route or another. */
public final class Drain {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final String STAGE = "source";
  private static final long SHORTEST_PAUSE_NANOS = 4_000_000;

  /** Snowflake's limits for one request. */
  private static final int FILES_PER_REQUEST = 5_000;

  private static final int APPEND_BYTES = 16 << 20;

  /** All in seconds. */
  public record Timing(double elapsed, double firnCpu, double sourcesCpu) {}

  /** A way to fill a table. */
  public interface Route {
    /** Untimed. */
    Start prepare(String table, Target target) throws IOException;

    /** How many records have arrived. */
    default long count(FirnApi api, String table) throws IOException {
      return api.number("SELECT count(*) FROM " + table);
    }

    /** The tables that it fills. */
    default List<String> tables(String table) {
      return List.of(table);
    }
  }

  /** Sets a load going. */
  public interface Start {
    void run() throws IOException, TimeoutException;
  }

  /** The values of Kafka records, one after another. */
  public interface Values {
    byte[] next() throws IOException;
  }

  /** A folder of files. */
  public record SmallFiles(Path folder, long records) {}

  private final Sources sources;
  private final FirnProcess firn;
  private final FirnApi api;
  private final Path scratch;
  private int tables;

  public Drain(Sources sources, FirnProcess firn, Path scratch) {
    this.sources = sources;
    this.firn = firn;
    this.api = firn.api();
    this.scratch = scratch;
  }

  /** Moves a file, or the files of a folder, into the inbox at one stroke. */
  public Route inbox(Path source) {
    return (table, target) -> {
      Path staged = Files.createDirectory(scratch.resolve(table));
      for (Path file : Files.isDirectory(source) ? MoreFiles.listFiles(source) : List.of(source)) {
        Folders.linkOrCopy(file, staged.resolve(file.getFileName()));
      }
      return () -> Files.move(staged, firn.inbox().resolve(table), StandardCopyOption.ATOMIC_MOVE);
    };
  }

  /** Gives each file of a folder a new table, through the inbox of a server that has no others. */
  public Route tableEach(Path folder) throws IOException {
    List<Path> files = MoreFiles.listFiles(folder);
    return new Route() {
      @Override
      public Start prepare(String table, Target target) throws IOException {
        List<Start> moves = new ArrayList<>();
        for (String each : tables(table)) {
          moves.add(inbox(files.get(moves.size())).prepare(each, target));
        }
        return () -> {
          for (Start move : moves) {
            move.run();
          }
        };
      }

      @Override
      public List<String> tables(String table) {
        return IntStream.rangeClosed(1, files.size())
            .mapToObj(number -> table + "_" + number)
            .toList();
      }

      /** Looking at all the tables in every poll would not be linear. */
      @Override
      public long count(FirnApi api, String table) throws IOException {
        return Route.super.count(api, table + "_" + files.size()) == 0
            ? 0
            : api.number("SELECT sum(row_count) FROM system.partitions");
      }
    };
  }

  /** One request with the whole file. */
  public Route http(Path file, String mediaType) {
    return (table, target) -> () -> api.postRows(table, file, mediaType, LIMIT);
  }

  public Route commandLine(List<Path> files) {
    return (table, target) -> () -> firn.load(table, files, LIMIT);
  }

  /** Appends NDJSON to one streaming channel, each piece when the last has been answered. */
  public Route channel(Path file) {
    return (table, target) -> {
      List<byte[]> appends = pieces(Files.readAllBytes(file));
      String channel =
          "/databases/firn/schemas/public/pipes/" + table + "-STREAMING/channels/bench";
      JsonNode opened = api.call("PUT", "/v2/streaming" + channel, new byte[0]);
      return () -> {
        JsonNode reply = opened;
        for (byte[] append : appends) {
          String token = reply.path("next_continuation_token").asText();
          reply =
              api.call(
                  "POST",
                  "/v2/streaming/data" + channel + "/rows?continuationToken=" + token,
                  append);
        }
      };
    };
  }

  private static List<byte[]> pieces(byte[] lines) {
    List<byte[]> pieces = new ArrayList<>();
    for (int start = 0, end; start < lines.length; start = end) {
      end = (int) Math.min(lines.length, (long) start + APPEND_BYTES);
      while (end < lines.length && lines[end - 1] != '\n') {
        end++;
      }
      pieces.add(Arrays.copyOfRange(lines, start, end));
    }
    return pieces;
  }

  /** COPY INTO from a folder. */
  public Route copy(Path folder) {
    return (table, target) -> {
      createStage(folderStage(folder));
      return () -> api.rows(target.copy(table, STAGE));
    };
  }

  /** Names the files of a folder to a pipe, through Snowpipe's REST API. */
  public Route snowpipe(Path folder) throws IOException {
    List<String> names =
        MoreFiles.listFiles(folder).stream().map(file -> file.getFileName().toString()).toList();
    return (table, target) -> {
      createStage(folderStage(folder));
      api.rows("CREATE PIPE " + table + " AS " + target.copy(table, STAGE));
      return () -> {
        for (List<String> some : Lists.partition(names, FILES_PER_REQUEST)) {
          api.call(
              "POST",
              "/v1/data/pipes/firn.public." + table + "/insertFiles",
              String.join("\n", some).getBytes(UTF_8));
        }
      };
    };
  }

  public Route kafka(DataSet data, int partitions) throws IOException {
    try (Lines lines = new Lines(data.file())) {
      return pipe(produce(lines::next, data.records(), partitions));
    }
  }

  /** Fills a new topic, a run of the records for each partition, and gives its stage. */
  public String produce(Values values, long records, int partitions) throws IOException {
    String topic = sources.newTopic(partitions);
    try (KafkaProducer<byte[], byte[]> producer = sources.newProducer()) {
      for (long record = 0; record < records; record++) {
        // A send that fails shows as a table that never fills.
        var unused =
            producer.send(
                new ProducerRecord<>(
                    topic, (int) (record * partitions / records), null, values.next()));
      }
    }
    return sources.topicStage(topic);
  }

  /** A new pipe that finds its own input, in the stage with this definition. */
  public Route pipe(String stage) {
    return (table, target) -> {
      createStage(stage);
      return () ->
          api.rows("CREATE PIPE " + table + " AUTO_INGEST = TRUE AS " + target.copy(table, STAGE));
    };
  }

  private void createStage(String definition) throws IOException {
    api.rows("CREATE OR REPLACE STAGE " + STAGE + " " + definition);
  }

  private static String folderStage(Path folder) {
    return "URL = " + quoted(folder.toUri());
  }

  /** As a string in SQL. */
  public static String quoted(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  /** Cuts records into files of at least the given size. */
  public static SmallFiles split(Path records, Path folder, int files, long bytesEach)
      throws IOException {
    long count = 0;
    try (Lines lines = new Lines(records)) {
      for (int file = 0; file < files; file++) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (; content.size() < bytesEach; count++) {
          content.writeBytes(lines.next());
          content.write('\n');
        }
        Files.write(folder.resolve("part-" + file + ".ndjson"), content.toByteArray());
      }
    }
    Folders.sync(folder);
    return new SmallFiles(folder, count);
  }

  public Timing time(Route route, long records) throws IOException, TimeoutException {
    return time(route, Target.INFERRED, records);
  }

  /** Loads into a new table, and stops the clock when a query counts all the records. */
  public Timing time(Route route, Target target, long records)
      throws IOException, TimeoutException {
    String table = "t" + ++tables;
    for (String statement : target.create(table)) {
      api.rows(statement);
    }
    Start start = route.prepare(table, target);
    Duration firnBefore = firn.process().cpuTime();
    Duration sourcesBefore = sources.process().cpuTime();
    long begun = System.nanoTime();
    start.run();
    long rows = route.count(api, table);
    long elapsed = System.nanoTime() - begun;
    while (rows < records && elapsed < LIMIT.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofNanos(Math.max(SHORTEST_PAUSE_NANOS, elapsed / 50)));
      rows = route.count(api, table);
      elapsed = System.nanoTime() - begun;
    }
    Timing timing =
        new Timing(
            elapsed / 1e9,
            firn.process().cpuTime().minus(firnBefore).toNanos() / 1e9,
            sources.process().cpuTime().minus(sourcesBefore).toNanos() / 1e9);
    if (rows != records) {
      throw new IOException("counted " + rows + " rows, not " + records);
    }
    api.rows("DROP PIPE IF EXISTS " + table);
    for (String filled : route.tables(table)) {
      Folders.delete(firn.inbox().resolve(filled));
      api.rows("DROP TABLE " + filled);
    }
    return timing;
  }
}
