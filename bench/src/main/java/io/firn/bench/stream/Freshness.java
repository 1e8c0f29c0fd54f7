package io.firn.bench.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.bench.engine.FirnApi;
import io.firn.bench.engine.FirnProcess;
import io.firn.bench.engine.Sources;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a topic at a steady rate, and times each event to a query's reply and to a bare consumer.
 */
public final class Freshness {
  private static final Duration PERIOD = Duration.ofMinutes(1);
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(2);
  private static final String FULL_QUERY =
      "SELECT seq % 10, count(*), sum(seq) FROM events GROUP BY 1";

  /**
   * What to run.
   *
   * @param poll from the start of one polling query to the start of the next, at least
   */
  public record Plan(Path records, int rate, Duration warmUp, Duration duration, Duration poll) {}

  /** The state after so many events. */
  private record Sample(
      int events,
      long rows,
      double queryMillis,
      long partitions,
      long puts,
      Duration firnCpu,
      Duration sourcesCpu) {}

  private final Plan plan;
  private final Sources sources;
  private final FirnProcess firn;
  private final FirnApi api;
  private final String topic;
  private final int warmUpEvents;
  private final int events;
  private final Latencies queried;
  private final Latencies consumed;
  private final List<Sample> samples = new ArrayList<>();
  private long polls;
  private long pollNanos;

  public Freshness(Plan plan, Sources sources, FirnProcess firn) throws IOException {
    this.plan = plan;
    this.sources = sources;
    this.firn = firn;
    api = firn.api();
    topic = sources.newTopic();
    api.rows("CREATE TABLE events");
    api.rows("CREATE STAGE topic " + sources.topicStage(topic));
    api.rows("CREATE PIPE feed AUTO_INGEST = TRUE AS COPY INTO events FROM @topic");
    warmUpEvents = eventsIn(plan.warmUp());
    events = Math.addExact(warmUpEvents, eventsIn(plan.duration()));
    long start = System.nanoTime() + TimeUnit.SECONDS.toNanos(5); // for the clients to connect
    queried = new Latencies(start, plan.rate(), events);
    consumed = new Latencies(start, plan.rate(), events);
  }

  private int eventsIn(Duration time) {
    return Math.toIntExact(time.toMillis() * plan.rate() / 1000);
  }

  /** Gives the report, or fails unless every event is in the table once. */
  public String run() throws IOException {
    List<Callable<@Nullable Void>> parts =
        List.of(this::produce, this::consume, this::poll, this::sample);
    ExecutorService threads = Executors.newCachedThreadPool();
    CompletionService<@Nullable Void> ended = new ExecutorCompletionService<>(threads);
    try {
      parts.forEach(ended::submit);
      for (int left = parts.size(); left > 0; left--) {
        ended.take().get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IOException(e);
    } finally {
      threads.shutdownNow();
    }
    List<String> totals = api.firstRow("SELECT count(*), sum(seq) FROM events");
    if (!totals.equals(List.of("" + events, "" + (events - 1L) * events / 2))) {
      throw new IOException(
          "after " + events + " events, the count and the sum of seq are " + totals);
    }
    return report();
  }

  private @Nullable Void produce() throws IOException {
    try (KafkaProducer<byte[], byte[]> producer = sources.newProducer();
        Lines lines = new Lines(plan.records())) {
      for (int event = 0; event < events; event++) {
        byte[] record =
            Bytes.concat(
                ("{\"seq\":" + event + ",\"event\":").getBytes(UTF_8),
                lines.next(),
                new byte[] {'}'});
        long early = queried.dueAt(event) - System.nanoTime();
        if (early > 0) {
          sleep(Math.max(early, 1_000_000));
        }
        // A send that fails shows as an event that never arrives.
        var unused =
            producer.send(new ProducerRecord<>(topic, event % Sources.PARTITIONS, null, record));
      }
    }
    return null;
  }

  private @Nullable Void consume() throws IOException {
    Map<String, Object> properties =
        Map.of(
            "bootstrap.servers",
            sources.broker(),
            "group.id",
            "bare",
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed");
    try (var consumer =
        new KafkaConsumer<>(
            properties, new ByteBufferDeserializer(), new ByteBufferDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (isAwaited(consumed)) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(Duration.ofSeconds(1));
        long now = System.nanoTime();
        records.forEach(
            record ->
                consumed.saw((int) record.offset() * Sources.PARTITIONS + record.partition(), now));
      }
    }
    return null;
  }

  private @Nullable Void poll() throws IOException {
    // Until the first row is there, the table has no such column.
    while (isAwaited(queried) && api.firstRow("SELECT count(*) FROM events").get(0).equals("0")) {
      sleep(plan.poll().toNanos());
    }
    while (isAwaited(queried)) {
      long start = System.nanoTime();
      JsonNode rows = api.rows("SELECT seq FROM events WHERE seq >= " + queried.firstUnseen());
      long now = System.nanoTime();
      rows.forEach(row -> queried.saw(row.get(0).asInt(), now));
      if (queried.firstUnseen() > warmUpEvents) {
        polls++;
        pollNanos += now - start;
      }
      sleep(start + plan.poll().toNanos() - System.nanoTime());
    }
    return null;
  }

  private static boolean isAwaited(Latencies latencies) throws IOException {
    if (System.nanoTime() - latencies.dueAt(latencies.firstUnseen()) > LONGEST_DELAY.toNanos()) {
      throw new IOException(
          "event "
              + latencies.firstUnseen()
              + " has not arrived in "
              + LONGEST_DELAY.toSeconds()
              + " s");
    }
    return !latencies.isComplete();
  }

  private @Nullable Void sample() throws IOException {
    sleep(queried.dueAt(0) - System.nanoTime());
    samples.add(
        new Sample(
            0, 0, 0, 0, sources.puts(), firn.process().cpuTime(), sources.process().cpuTime()));
    for (int event = warmUpEvents; ; event = Math.min(events, event + eventsIn(PERIOD))) {
      sleep(queried.dueAt(event) - System.nanoTime());
      long start = System.nanoTime();
      long rows = api.rows(FULL_QUERY).valueStream().mapToLong(row -> row.get(1).asLong()).sum();
      double millis = (System.nanoTime() - start) / 1e6;
      long partitions =
          Long.parseLong(
              api.firstRow("SELECT count(*) FROM system.partitions WHERE table_name = 'events'")
                  .get(0));
      samples.add(
          new Sample(
              event,
              rows,
              millis,
              partitions,
              sources.puts(),
              firn.process().cpuTime(),
              sources.process().cpuTime()));
      System.err.printf("%,d of %,d events%n", event, events);
      if (event == events) {
        return null;
      }
    }
  }

  private static void sleep(long nanos) {
    Uninterruptibles.sleepUninterruptibly(nanos, TimeUnit.NANOSECONDS);
  }

  private String report() {
    StringBuilder table =
        new StringBuilder(
            "| minute | query p50 | p99 | max | bare consumer p50 | p99 | max | rows | full query | partitions | PUT/s | Firn cores | broker and S3 cores |\n"
                + "|---|"
                + "--:|".repeat(12)
                + "\n");
    for (int i = 1; i < samples.size(); i++) {
      table.append(row(i == 1 ? "warm-up" : "" + (i - 1), samples.get(i - 1), samples.get(i)));
    }
    table.append(row("**all but warm-up**", samples.get(1), samples.get(samples.size() - 1)));
    return table
        + String.format(
            Locale.ROOT,
            "%nTimes are in ms. The %,d polling queries took %.1f ms on average. All %,d events are in the table once.%n",
            polls,
            pollNanos / 1e6 / polls,
            events);
  }

  private String row(String label, Sample from, Sample to) {
    Latencies.Summary query = queried.summary(from.events(), to.events());
    Latencies.Summary bare = consumed.summary(from.events(), to.events());
    double seconds = (double) (to.events() - from.events()) / plan.rate();
    return String.format(
        Locale.ROOT,
        "| %s | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f | %,d | %.0f | %d | %.2f | %.2f | %.2f |%n",
        label,
        query.p50(),
        query.p99(),
        query.max(),
        bare.p50(),
        bare.p99(),
        bare.max(),
        to.rows(),
        to.queryMillis(),
        to.partitions(),
        (to.puts() - from.puts()) / seconds,
        to.firnCpu().minus(from.firnCpu()).toMillis() / 1e3 / seconds,
        to.sourcesCpu().minus(from.sourcesCpu()).toMillis() / 1e3 / seconds);
  }
}
