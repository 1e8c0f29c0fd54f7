package io.firn.bench.matrix;

import io.firn.bench.generate.Generator;
import io.firn.bench.stream.Target;
import java.util.Locale;

/** A row of the table of loads: some records, how they are written, and what they go into. */
@SuppressWarnings("ImmutableEnumChecker") // a target's list cannot be changed
public enum Feature {
  EVENTS(Generator.EVENTS, Encoding.NDJSON),
  POSTS(Generator.POSTS, Encoding.NDJSON),
  TRIPS(Generator.TRIPS, Encoding.NDJSON),
  FILES(Generator.EVENTS, Encoding.SMALL_FILES),
  ARRAY(Generator.POSTS, Encoding.ARRAY),
  XML(Generator.TRIPS, Encoding.XML),
  CSV(Generator.TRIPS, Encoding.CSV),
  AVRO(Generator.TRIPS, Encoding.AVRO),
  PARQUET(Generator.TRIPS, Encoding.PARQUET),
  VARIANT(Target.table("CREATE TABLE $t (v VARIANT)")),
  DECLARED(
      Target.table(
              """
              CREATE TABLE $t (id BIGINT, created_at TIMESTAMP_TZ, kind STRING, author VARIANT, client STRING,
                post VARIANT, subject VARIANT, quotes VARIANT, follows STRING)""")
          .with("MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE")),
  TRANSFORM(
      Target.table(
              """
              CREATE TABLE $t (id BIGINT, created_at TIMESTAMP_TZ, kind STRING, handle STRING, followers INT,
                post VARIANT)""")
          .selecting(
              "$1:id, $1:created_at, UPPER($1:kind), $1:author.handle, $1:author.followers, $1:post")),
  PINNED(
      Target.table(
          "CREATE TABLE $t",
          "ALTER TABLE $t ADD COLUMN id VARCHAR, created_at TIMESTAMP, author.followers NUMBER(10,2)")),
  HYBRID(Target.table("CREATE HYBRID TABLE $t (PRIMARY KEY (id))")),
  ENCRYPTED(Target.INFERRED);

  private final Generator generator;
  private final Encoding encoding;
  private final Target target;

  Feature(Generator generator, Encoding encoding) {
    this(generator, encoding, Target.INFERRED);
  }

  Feature(Target target) {
    this(Generator.POSTS, Encoding.NDJSON, target);
  }

  Feature(Generator generator, Encoding encoding, Target target) {
    this.generator = generator;
    this.encoding = encoding;
    this.target = target;
  }

  public Generator generator() {
    return generator;
  }

  public Encoding encoding() {
    return encoding;
  }

  public Target target() {
    return target;
  }

  public boolean comesBy(Via via) {
    boolean transforms = !target.selection().isEmpty();
    return switch (via) {
      case COPY, S3, SNOWPIPE -> true;
      case INBOX, LOAD -> !transforms;
      case HTTP -> !transforms && encoding != Encoding.SMALL_FILES;
      case GZIP -> !transforms && encoding.isText() && encoding != Encoding.SMALL_FILES;
      case CHANNEL -> !transforms && encoding == Encoding.NDJSON;
      case KAFKA -> encoding.hasMessages();
    };
  }

  /** What the other interfaces are compared with. */
  public Via reference() {
    return comesBy(Via.INBOX) ? Via.INBOX : Via.COPY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
