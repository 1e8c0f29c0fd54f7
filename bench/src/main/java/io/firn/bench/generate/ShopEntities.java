package io.firn.bench.generate;

import static io.firn.bench.generate.Shape.object;
import static io.firn.bench.generate.Values.amount;
import static io.firn.bench.generate.Values.array;
import static io.firn.bench.generate.Values.between;
import static io.firn.bench.generate.Values.choice;
import static io.firn.bench.generate.Values.code;
import static io.firn.bench.generate.Values.dateAhead;
import static io.firn.bench.generate.Values.degrees;
import static io.firn.bench.generate.Values.earlier;
import static io.firn.bench.generate.Values.either;
import static io.firn.bench.generate.Values.entity;
import static io.firn.bench.generate.Values.flag;
import static io.firn.bench.generate.Values.hex;
import static io.firn.bench.generate.Values.now;
import static io.firn.bench.generate.Values.nullOr;
import static io.firn.bench.generate.Values.numbered;
import static io.firn.bench.generate.Values.oneOf;
import static io.firn.bench.generate.Values.serial;
import static io.firn.bench.generate.Values.skewed;
import static io.firn.bench.generate.Words.name;
import static io.firn.bench.generate.Words.sentence;
import static io.firn.bench.generate.Words.word;

/** The objects that an online shop's events carry. */
final class ShopEntities {
  private static final Value COUNTRY = choice("US|DE|GB|FR|BR|IN|JP|CA|NL|ES|IT|AU|SE|PL|MX");

  /** Whole amounts are written without a fraction, as JavaScript does. */
  static final Shape MONEY =
      object()
          .with("amount", either(80, amount(2000, 2), skewed(2000)))
          .with("currency", choice("USD|EUR|GBP|BRL|INR|JPY|CAD"));

  static final Value ADDRESS =
      entity(
          400_000,
          object()
              .with("street", name("", " Street"))
              .with("number", skewed(400))
              .with("city", word())
              .with("postal_code", either(70, between(10_000, 99_999), hex("", 3)))
              .with("country", COUNTRY)
              .maybe(60, "geo", object().with("lat", degrees(70)).with("lon", degrees(180))));

  static final Value USER =
      entity(
          500_000,
          object()
              .with("id", between(1, 90_000_000))
              .with("login", name("", ""))
              .with("email", nullOr(15, name("", "@example.com")))
              .with("tier", choice("free|plus|business|staff"))
              .with("verified", flag(80))
              .with("joined_at", earlier()));

  static final Value SELLER =
      entity(
          20_000,
          object()
              .with("id", between(1, 900_000))
              .with("name", sentence(1, 3))
              .with("url", name("https://shop.example.com/sellers/", ""))
              .with("country", COUNTRY)
              .with("rating", object().with("mean", amount(5, 1)).with("votes", skewed(50_000))));

  static final Value PRODUCT =
      entity(
          100_000,
          object()
              .with("sku", hex("SKU-", 4))
              .with("title", sentence(2, 7))
              .with("category", choice("home|clothing|books|toys|garden|audio|sport|food|tools"))
              .with("price", MONEY)
              .with("seller", SELLER)
              .maybe(70, "size", object().with("grams", skewed(30_000)).with("fragile", flag(10)))
              .with("tags", array(0, 6, word())));

  static final Shape ORDER =
      object()
          .with("id", serial(70_000_000))
          .with("status", choice("open|paid|packed|shipped|delivered|cancelled|returned"))
          .with("total", MONEY)
          .with("tax", MONEY)
          .maybe(25, "discount", object().with("code", word()).with("value", MONEY))
          .with("delivery", object().with("by", dateAhead()).with("address", ADDRESS))
          .with(
              "lines",
              array(
                  1,
                  7,
                  object()
                      .with("sku", entity(100_000, hex("SKU-", 4)))
                      .with("quantity", code(1, 2, 3, 4, 6, 10))
                      .with("price", MONEY)));

  private static final Shape CARD =
      object()
          .with("brand", choice("debit|credit|prepaid"))
          .with("last4", between(1000, 9999))
          .with("expires", object().with("month", between(1, 12)).with("year", between(2025, 2031)))
          .with(
              "checks",
              object().with("cvc", choice("pass|unchecked|fail")).with("secure", flag(60)));

  static final Shape PAYMENT =
      object()
          .with("id", hex("pay_", 10))
          .with("value", MONEY)
          .with(
              "method",
              oneOf(
                  object().with("card", CARD).with("billing", object().with("address", ADDRESS)),
                  object().with("wallet", object().with("token", hex("", 12)).with("card", CARD)),
                  object()
                      .with("transfer", object().with("bank", word()).with("instant", flag(40)))))
          .with("risk", object().with("score", amount(1, 4)).with("rules", array(0, 4, word())));

  static final Shape SHIPMENT =
      object()
          .with("tracking", hex("", 9))
          .with("carrier", choice("post|express|freight|courier|locker"))
          .with("from", object().with("depot", numbered("depot-", 60)).with("address", ADDRESS))
          .with("to", object().with("signature", flag(20)).with("address", ADDRESS))
          .with("cost", MONEY)
          .with(
              "scans",
              array(0, 5, object().with("depot", numbered("depot-", 60)).with("at", now())));

  static final Shape TICKET =
      object()
          .with("number", serial(100_000))
          .with("subject", sentence(3, 9))
          .with("priority", choice("normal|low|high|urgent"))
          .with("requester", USER)
          .with("assignee", nullOr(35, USER))
          .with("labels", array(0, 4, word()))
          .with("target", object().with("due", dateAhead()).with("missed", flag(7)));

  static final Shape SUBSCRIPTION =
      object()
          .with("id", hex("sub_", 8))
          .with("plan", object().with("period", choice("month|year|week")).with("price", MONEY))
          .with("seats", skewed(200))
          .with("renews_on", nullOr(10, dateAhead()))
          .with("owner", USER);

  private ShopEntities() {}
}
