package io.firn.bench.generate;

import static io.firn.bench.generate.Shape.object;
import static io.firn.bench.generate.Values.array;
import static io.firn.bench.generate.Values.between;
import static io.firn.bench.generate.Values.choice;
import static io.firn.bench.generate.Values.code;
import static io.firn.bench.generate.Values.constant;
import static io.firn.bench.generate.Values.degrees;
import static io.firn.bench.generate.Values.either;
import static io.firn.bench.generate.Values.entity;
import static io.firn.bench.generate.Values.flag;
import static io.firn.bench.generate.Values.hex;
import static io.firn.bench.generate.Values.now;
import static io.firn.bench.generate.Values.oneOf;
import static io.firn.bench.generate.Values.serial;
import static io.firn.bench.generate.Values.skewed;
import static io.firn.bench.generate.Words.name;
import static io.firn.bench.generate.Words.text;
import static io.firn.bench.generate.Words.word;

/** A social network's posts, likes and follows. Their text has escapes, emoji and many scripts. */
final class Posts {
  private Posts() {}

  static Value record() {
    Value author =
        entity(
            1_000_000,
            object()
                .with("id", hex("user:", 12))
                .with("handle", name("", ".example.com"))
                .with("display_name", text(1, 3, 20))
                .with("followers", skewed(2_000_000))
                .with("verified", flag(3)));
    Value subject =
        entity(200_000, object().with("uri", hex("post://", 16)).with("digest", hex("", 20)));
    Shape image =
        object()
            .with("url", hex("https://media.example.com/", 14))
            .with("alt", either(60, constant(""), text(3, 20, 5)))
            .with("width", code(1080, 2000, 720, 1200))
            .with("height", between(400, 2000));
    Shape post =
        object()
            .with("text", either(60, text(2, 14, 15), text(10, 55, 10)))
            .with("language", choice("en|ja|pt|es|de|ko|fr|ru|ar"))
            .maybe(40, "reply", object().with("root", subject).with("parent", subject))
            .maybe(25, "tags", array(1, 6, word()))
            .maybe(20, "images", array(1, 4, image))
            .maybe(
                8,
                "link",
                object()
                    .with("url", name("https://news.example.com/", ""))
                    .with("title", text(4, 12, 6)))
            .maybe(4, "place", object().with("lat", degrees(70)).with("lon", degrees(180)));
    return oneOf(
        activity("post", author).with("post", post),
        activity("like", author).with("subject", subject),
        activity("post", author).with("post", post).with("quotes", subject),
        activity("repost", author).with("subject", subject),
        activity("follow", author).with("follows", entity(1_000_000, hex("user:", 12))));
  }

  private static Shape activity(String kind, Value author) {
    return object()
        .with("id", serial(1_780_000_000_000_000_000L))
        .with("created_at", now())
        .with("kind", constant(kind))
        .with("author", author)
        .with("client", choice("web|android|ios|api"));
  }
}
