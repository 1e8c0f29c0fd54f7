package io.firn.bench.stream;

import java.util.List;

/**
 * The table that a load fills, and what the load does to each record.
 *
 * @param creation statements in which {@code $t} stands for the table's name
 * @param selection the list of a SELECT in COPY, or empty
 */
public record Target(List<String> creation, String selection, String copyOptions) {
  public static final Target INFERRED = table("CREATE TABLE $t");

  public static Target table(String... creation) {
    return new Target(List.of(creation), "", "");
  }

  public Target selecting(String list) {
    return new Target(creation, list, copyOptions);
  }

  public Target with(String options) {
    return new Target(creation, selection, copyOptions + " " + options);
  }

  List<String> create(String table) {
    return creation.stream().map(statement -> statement.replace("$t", table)).toList();
  }

  String copy(String table, String stage) {
    String from =
        selection.isEmpty() ? "@" + stage : "(SELECT " + selection + " FROM @" + stage + ")";
    return "COPY INTO " + table + " FROM " + from + copyOptions;
  }
}
