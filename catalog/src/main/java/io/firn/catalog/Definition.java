package io.firn.catalog;

import io.firn.core.Secret;
import io.firn.core.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * A named object that says how to load. Names follow the rules for tables; each kind has its own.
 */
public sealed interface Definition {
  TableName name();

  /** Format options by their upper-case names, as {@link LoadOptions} takes them. */
  record FileFormat(TableName name, Map<String, String> options) implements Definition {}

  /**
   * A place to load from.
   *
   * @param url {@code s3://}, {@code s3compat://}, {@code file://} or {@code kafka://}
   * @param options by upper-case name, such as ENDPOINT, REGION, AWS_ROLE and AWS_EXTERNAL_ID
   * @param properties Kafka client properties, by their own names
   * @param credentials AWS_KEY_ID, AWS_SECRET_KEY and AWS_TOKEN, or the Kafka client properties
   *     that are secret; stored encrypted
   */
  record Stage(
      TableName name,
      String url,
      Map<String, String> options,
      Map<String, String> properties,
      Map<String, Secret> credentials,
      FormatChoice format)
      implements Definition {}

  /**
   * A COPY that keeps running.
   *
   * @param options by upper-case name, such as QUEUE_URL, LIST_INTERVAL, GROUP_ID and
   *     START_POSITION
   * @param text the COPY statement as it was written
   */
  record Pipe(
      TableName name,
      boolean autoIngest,
      boolean paused,
      Map<String, String> options,
      Copy copy,
      String text)
      implements Definition {}

  /** A named file format, options of its own that override it, both or neither. */
  record FormatChoice(Optional<TableName> named, Map<String, String> options) {
    public static final FormatChoice NONE = new FormatChoice(Optional.empty(), Map.of());
  }
}
