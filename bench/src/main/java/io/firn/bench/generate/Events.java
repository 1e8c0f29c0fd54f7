package io.firn.bench.generate;

import static io.firn.bench.generate.Shape.object;
import static io.firn.bench.generate.ShopEntities.ADDRESS;
import static io.firn.bench.generate.ShopEntities.MONEY;
import static io.firn.bench.generate.ShopEntities.ORDER;
import static io.firn.bench.generate.ShopEntities.PAYMENT;
import static io.firn.bench.generate.ShopEntities.PRODUCT;
import static io.firn.bench.generate.ShopEntities.SELLER;
import static io.firn.bench.generate.ShopEntities.SHIPMENT;
import static io.firn.bench.generate.ShopEntities.SUBSCRIPTION;
import static io.firn.bench.generate.ShopEntities.TICKET;
import static io.firn.bench.generate.ShopEntities.USER;
import static io.firn.bench.generate.Values.amount;
import static io.firn.bench.generate.Values.between;
import static io.firn.bench.generate.Values.choice;
import static io.firn.bench.generate.Values.code;
import static io.firn.bench.generate.Values.constant;
import static io.firn.bench.generate.Values.dateAhead;
import static io.firn.bench.generate.Values.either;
import static io.firn.bench.generate.Values.entity;
import static io.firn.bench.generate.Values.flag;
import static io.firn.bench.generate.Values.hex;
import static io.firn.bench.generate.Values.ipAddress;
import static io.firn.bench.generate.Values.now;
import static io.firn.bench.generate.Values.nullOr;
import static io.firn.bench.generate.Values.oneOf;
import static io.firn.bench.generate.Values.serial;
import static io.firn.bench.generate.Values.skewed;
import static io.firn.bench.generate.Values.uuid;
import static io.firn.bench.generate.Words.name;
import static io.firn.bench.generate.Words.sentence;
import static io.firn.bench.generate.Words.text;
import static io.firn.bench.generate.Words.word;

/** An online shop's events: one envelope, and a deep payload that depends on the type. */
final class Events {
  private static final Value CONTEXT =
      entity(
          300_000,
          object()
              .with("session", uuid())
              .with("ip", ipAddress())
              .with("locale", choice("en-US|de-DE|en-GB|fr-FR|pt-BR|ja-JP|es-ES"))
              .with(
                  "device",
                  object()
                      .with("kind", choice("phone|desktop|tablet|server"))
                      .with(
                          "os",
                          object()
                              .with("name", choice("android|ios|windows|macos|linux"))
                              .with("version", between(10, 18))))
              .maybe(
                  20,
                  "campaign",
                  object().with("source", word()).with("medium", choice("email|search|social"))));

  private static final Value ERROR =
      either(
          40,
          choice("declined|timeout|expired|insufficient funds"),
          object()
              .with("code", skewed(90))
              .with("message", sentence(4, 10))
              .with("retry", flag(50)));

  private Events() {}

  static Value record() {
    Shape page =
        object().with("url", name("https://shop.example.com/", "")).with("title", sentence(2, 6));
    Shape timing =
        object()
            .with("dns", skewed(200))
            .with("first_byte", skewed(2000))
            .with("paint", amount(4000, 1));
    Shape comment =
        object().with("author", USER).with("body", text(5, 60, 2)).with("public", flag(85));
    return oneOf(
        event(
            "page.viewed",
            object().with("page", page).maybe(60, "referrer", page).with("timing", timing)),
        event("product.viewed", object().with("product", PRODUCT).with("position", skewed(60))),
        event(
            "order.created",
            object().with("order", ORDER).with("reference", between(1, 9_999_999))),
        event(
            "search.made",
            object()
                .with("query", sentence(1, 4))
                .with("hits", skewed(9000))
                .with("best", nullOr(10, PRODUCT))),
        event(
            "payment.captured",
            object()
                .with("payment", PAYMENT)
                .with("order", ORDER)
                .with("reference", hex("ref-", 5))),
        event(
            "cart.changed",
            object().with("added", PRODUCT).maybe(30, "removed", PRODUCT).with("subtotal", MONEY)),
        event("shipment.moved", object().with("shipment", SHIPMENT).with("late", flag(12))),
        event(
            "review.posted",
            object()
                .with(
                    "review", comment.with("stars", code(5, 4, 1, 3, 2)).with("product", PRODUCT))),
        event("ticket.commented", object().with("ticket", TICKET).with("comment", comment)),
        event(
            "payment.failed",
            object()
                .with("attempt", object().with("number", skewed(5)).with("payment", PAYMENT))
                .with("error", ERROR)),
        event(
            "stock.counted",
            object()
                .with(
                    "stock",
                    object()
                        .with("product", PRODUCT)
                        .with("units", skewed(5000))
                        .with("place", ADDRESS))),
        event("subscription.changed", change("subscription", SUBSCRIPTION)),
        event(
            "invoice.issued",
            object()
                .with(
                    "invoice",
                    object().with("order", ORDER).with("issuer", SELLER).with("due", dateAhead()))),
        event(
            "account.changed",
            change("account", object().with("user", USER).with("address", ADDRESS))),
        event(
            "refund.issued",
            object()
                .with(
                    "refund",
                    object().with("value", MONEY).with("payment", PAYMENT).with("approver", USER))
                .maybe(10, "error", ERROR)),
        event("listing.changed", change("listing", PRODUCT)),
        event("order.amended", change("amendment", ORDER)),
        event("ticket.escalated", change("escalation", TICKET)),
        event("shipment.rerouted", change("route", SHIPMENT)),
        event(
            "gift.sent", object().with("gift", object().with("to", USER).with("product", PRODUCT))),
        event(
            "return.requested",
            object()
                .with(
                    "return",
                    object()
                        .with("reason", sentence(2, 12))
                        .with("order", ORDER)
                        .with("shipment", SHIPMENT))),
        event(
            "payout.sent",
            object()
                .with(
                    "payout",
                    object().with("seller", SELLER).with("gross", MONEY).with("fee", MONEY))),
        event(
            "dispute.opened",
            object()
                .with(
                    "dispute",
                    object()
                        .with("ticket", TICKET)
                        .with(
                            "evidence",
                            object().with("payment", PAYMENT).with("shipment", SHIPMENT)))));
  }

  private static Shape change(String key, Value state) {
    return object().with(key, object().with("before", nullOr(20, state)).with("after", state));
  }

  private static Value event(String type, Shape payload) {
    return object()
        .with("id", serial(38_000_000_000L))
        .with("type", constant(type))
        .with("created_at", now())
        .with("actor", USER)
        .with("context", CONTEXT)
        .with("payload", payload)
        .with("public", flag(90));
  }
}
