package io.firn.bench.generate;

import static io.firn.bench.generate.Shape.object;
import static io.firn.bench.generate.Values.amount;
import static io.firn.bench.generate.Values.array;
import static io.firn.bench.generate.Values.between;
import static io.firn.bench.generate.Values.choice;
import static io.firn.bench.generate.Values.code;
import static io.firn.bench.generate.Values.constant;
import static io.firn.bench.generate.Values.either;
import static io.firn.bench.generate.Values.entity;
import static io.firn.bench.generate.Values.epochMillis;
import static io.firn.bench.generate.Values.flag;
import static io.firn.bench.generate.Values.hex;
import static io.firn.bench.generate.Values.ipAddress;
import static io.firn.bench.generate.Values.now;
import static io.firn.bench.generate.Values.nullOr;
import static io.firn.bench.generate.Values.numbered;
import static io.firn.bench.generate.Values.skewed;
import static io.firn.bench.generate.Values.uuid;
import static io.firn.bench.generate.Words.name;
import static io.firn.bench.generate.Words.sentence;
import static io.firn.bench.generate.Words.text;
import static io.firn.bench.generate.Words.word;

import java.util.List;

/**
 * Logs that a shipper forwards in batches: runs of 256 to 16,384 records from one release of one
 * service. Services and releases differ in their keys, key order and types.
 */
final class Logs {
  private static final int SHORTEST_RUN_BITS = 8;
  private static final int LONGEST_RUN_BITS = 14;

  private Logs() {}

  static Value record() {
    List<Shape> shapes = shapes();
    return (draw, json) -> {
      long stretch = draw.record() >> LONGEST_RUN_BITS;
      int bits = draw.keyedBy(~stretch).random().nextInt(SHORTEST_RUN_BITS, LONGEST_RUN_BITS + 1);
      long firstOfRun = draw.record() >> bits << bits;
      shapes.get(draw.keyedBy(firstOfRun).random().nextInt(shapes.size())).write(draw, json);
    };
  }

  private static List<Shape> shapes() {
    Value method = choice("GET|GET|POST|PUT|DELETE|HEAD");
    Value path = entity(50_000, either(60, name("/api/v2/items/", ""), name("/static/", ".js")));
    Value client = entity(80_000, ipAddress());
    Value status = either(85, code(200), code(304, 404, 201, 302, 401, 500, 503));
    Shape access = line("gateway").with("method", method).with("path", path).with("client", client);
    Shape job =
        line("worker")
            .with(
                "job",
                object()
                    .with("id", uuid())
                    .with("queue", choice("mail|index|billing|export"))
                    .with("attempt", code(1, 1, 1, 2, 3)))
            .with("status", choice("done|started|retrying|failed"));
    Shape statement =
        line("database")
            .with("statement", entity(300, sentence(8, 30)))
            .with("rows", skewed(100_000))
            .with("duration", amount(5000, 3));
    Shape exception =
        object()
            .with("class", entity(40, name("com.example.", "Exception")))
            .with(
                "stack",
                entity(200, array(3, 20, name("\tat com.example.", ".run(Unknown Source)"))));
    Shape pod =
        object()
            .with("namespace", choice("shop|system|batch"))
            .with("pod", entity(400, hex("app-", 5)));
    return List.of(
        access
            .with("status", status)
            .with("bytes", skewed(4_000_000))
            .with("duration", skewed(3000)),
        access
            .with("status", either(85, constant("200"), choice("304|404|302|500")))
            .with("duration", amount(3, 3))
            .with("agent", entity(500, sentence(5, 10)))
            .maybe(
                70,
                "upstream",
                object().with("address", entity(30, ipAddress())).with("duration", amount(3, 3))),
        line("gateway")
            .with(
                "http",
                object()
                    .with("request", object().with("method", method).with("path", path))
                    .with(
                        "response",
                        object().with("status", status).with("bytes", skewed(4_000_000))))
            .with("client", object().with("ip", client).with("port", between(1024, 65_535)))
            .with("trace", object().with("id", hex("", 16)).with("span", hex("", 8))),
        job.with("duration", nullOr(30, skewed(600_000))),
        job.with("message", entity(150, sentence(4, 14))).maybe(6, "exception", exception),
        statement,
        statement.with(
            "plan",
            object()
                .with("cached", flag(90))
                .with("buffers", object().with("hit", skewed(90_000)).with("read", skewed(4000)))),
        object()
            .with("service", constant("cluster"))
            .with(
                "kubernetes",
                pod.with("labels", object().with("app.kubernetes.io/name", entity(30, word()))))
            .with("stream", choice("stdout|stderr"))
            .with("message", text(4, 24, 1))
            .with("timestamp", now()),
        line("login")
            .with("user", either(80, entity(90_000, name("", "")), between(1, 900_000)))
            .with("client", client)
            .with("success", flag(93))
            .with("factors", array(1, 3, choice("password|code|key"))),
        line("metrics")
            .with("sampled_at", epochMillis())
            .with("cpu", object().with("user", amount(100, 2)).with("system", amount(30, 2)))
            .with(
                "memory",
                object().with("used", between(1L << 30, 1L << 35)).with("swap", skewed(1 << 20)))
            .with("load", array(3, 3, amount(16, 2))));
  }

  private static Shape line(String service) {
    return object()
        .with("timestamp", now())
        .with("level", either(80, constant("INFO"), choice("DEBUG|WARN|ERROR")))
        .with("service", constant(service))
        .with("host", numbered(service + "-", 24));
  }
}
