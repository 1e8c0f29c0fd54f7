package io.firn.query.plan;

import io.firn.catalog.Snapshot;
import io.firn.reader.PartitionFiles.Columns;
import io.firn.reader.pick.Selection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One use of a table, ready to read its files all at once or some at a time.
 *
 * @param parts at least one, to be joined by UNION ALL
 * @param narrowing writes the clauses after FROM that drop rows which the query cannot use
 */
record StoredScan(Snapshot snapshot, List<Part> parts, Supplier<String> narrowing) {

  /**
   * Partitions that are read the same way.
   *
   * @param select the SQL for any of their files; for none it has the same columns and no rows
   * @param external fetches them, if they are not in the store
   */
  record Part(Columns columns, Select select, Optional<ExternalReads> external) {
    Part(Columns columns, Select select) {
      this(columns, select, Optional.empty());
    }
  }

  interface Select {
    /** The files are those of the part's partitions from the {@code first} on. */
    String sql(int first, List<Path> files);

    /** A column that the SQL can also read in this form. */
    default Optional<Selection.Mapped> mapped() {
      return Optional.empty();
    }

    /** The SQL for some of their rows, given the values of each field, if it can be written. */
    default Optional<String> sqlOfValues(Map<Integer, List<@Nullable String>> values) {
      return Optional.empty();
    }
  }

  /** The rows of all parts, in parentheses. */
  String sql(Function<Part, List<Path>> files) {
    return parts.stream()
        .map(part -> part.select().sql(0, files.apply(part)))
        .collect(Collectors.joining(" UNION ALL ", "(", ")"));
  }
}
