package io.firn.bench.generate;

import static io.firn.bench.generate.Shape.object;
import static io.firn.bench.generate.Values.amount;
import static io.firn.bench.generate.Values.array;
import static io.firn.bench.generate.Values.between;
import static io.firn.bench.generate.Values.choice;
import static io.firn.bench.generate.Values.entity;
import static io.firn.bench.generate.Values.now;
import static io.firn.bench.generate.Values.numbered;
import static io.firn.bench.generate.Values.serial;
import static io.firn.bench.generate.Values.skewed;
import static io.firn.bench.generate.Values.uuid;

/** Records that all have the same few paths, which suits an engine that infers one schema. */
final class Regular {
  private Regular() {}

  static Value order() {
    return object()
        .with("id", uuid())
        .with("placed_at", now())
        .with("status", choice("paid|sent|new|returned|lost"))
        .with(
            "customer",
            entity(
                400_000,
                object()
                    .with("id", between(1, 900_000_000))
                    .with("email", Words.name("", "@example.com"))))
        .with("total", object().with("cents", skewed(90_000)).with("currency", choice("EUR|USD")))
        .with(
            "items",
            array(
                1,
                6,
                object()
                    .with("sku", numbered("S", 10_000))
                    .with("count", between(1, 5))
                    .with("price", amount(90, 2))));
  }

  static Value reading() {
    return object()
        .with("id", serial(1))
        .with("at", now())
        .with("model", choice("m4|m3|m5"))
        .with("device", numbered("d-", 3000))
        .with("signal", between(-110, -30))
        .with("place", object().with("lat", real(80)).with("lon", real(170)))
        .with("celsius", real(40))
        .with("drift", real(0.00001));
  }

  static Value article() {
    return object()
        .with("id", serial(1))
        .with("published_at", now())
        .with("section", choice("news|sport|arts|travel"))
        .with("author", numbered("a-", 20_000))
        .with("views", skewed(1_000_000))
        .with("title", Words.sentence(4, 10))
        .with("body", Words.text(100, 600, 2));
  }

  /** With all the digits of a double. */
  private static Value real(double most) {
    return (draw, json) -> json.writeNumber(draw.random().nextDouble(-most, most));
  }
}
