package io.firn.catalog;

import io.firn.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a COPY INTO statement loads, and how.
 *
 * @param columns the table's columns that the transform fills; empty for all, in order
 * @param path a plain prefix below the stage's URL
 * @param pattern a regular expression for whole paths, or for the topics of a Kafka stage
 * @param transform the whole SELECT over the stage, as it was written
 * @param includeMetadata column name to the METADATA$ column that fills it
 * @param options copy options as {@link LoadOptions} takes them, such as ON_ERROR and FORCE
 */
public record Copy(
    TableName table,
    List<String> columns,
    TableName stage,
    String path,
    List<String> files,
    Optional<String> pattern,
    Optional<String> transform,
    Matching matching,
    Map<String, String> includeMetadata,
    Definition.FormatChoice format,
    Map<String, String> options,
    boolean purge) {

  /** MATCH_BY_COLUMN_NAME. */
  public enum Matching {
    NONE,
    CASE_SENSITIVE,
    CASE_INSENSITIVE
  }
}
