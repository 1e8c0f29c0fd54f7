package io.firn.query.plan;

import io.firn.reader.FileLiteral;
import io.firn.reader.pick.FileColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL that reads files, with a column {@code f<id>} of the given type for each field id. */
final class ParquetSql {
  private static final Logger LOG = LoggerFactory.getLogger(ParquetSql.class);
  private static final int MAX_NAMED_FILES = 1000;
  private static final int MAX_LAYOUTS = 8;

  private ParquetSql() {}

  /** The executor takes this for one row, however many there are. */
  static String byFieldId(List<Path> files, Map<Integer, String> fields) {
    StringJoiner schema = new StringJoiner(", ");
    fields.forEach(
        (id, type) ->
            schema.add(id + ": {name: 'f" + id + "', type: '" + type + "', default_value: NULL}"));
    return read(files, "schema = MAP {" + schema + "}, ");
  }

  /** Lets the executor estimate the rows, to order joins by, where the files are alike enough. */
  static String estimable(List<Path> files, Map<Integer, String> fields) {
    if (files.size() > MAX_NAMED_FILES) {
      return byFieldId(files, fields);
    }
    Map<FileColumns, List<Path>> layouts = new LinkedHashMap<>();
    try {
      for (Path file : files) {
        layouts
            .computeIfAbsent(new FileColumns(file, fields.keySet()), absent -> new ArrayList<>())
            .add(file);
      }
    } catch (IOException e) {
      LOG.debug("The executor is left to read a footer, or to tell what is wrong with it", e);
      return byFieldId(files, fields);
    }
    return layouts.size() > MAX_LAYOUTS
        ? byFieldId(files, fields)
        : layouts.entrySet().stream()
            .map(layout -> byName(layout.getValue(), fields, layout.getKey()))
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));
  }

  /** False too if there is no file. */
  static boolean allHave(List<Path> files, int fieldId) {
    try {
      for (Path file : files) {
        if (new FileColumns(file, Set.of(fieldId)).name(fieldId).isEmpty()) {
          return false;
        }
      }
    } catch (IOException e) {
      LOG.debug("The executor is left to read a footer, or to tell what is wrong with it", e);
      return false;
    }
    return !files.isEmpty();
  }

  private static String byName(List<Path> files, Map<Integer, String> fields, FileColumns columns) {
    StringJoiner list = new StringJoiner(", ");
    fields.forEach(
        (id, type) -> {
          String column =
              columns.name(id).map(name -> '"' + name.replace("\"", "\"\"") + '"').orElse("NULL");
          list.add("CAST(" + column + " AS " + type + ") AS f" + id);
        });
    return "SELECT " + list + " FROM " + read(files, "");
  }

  private static String read(List<Path> files, String options) {
    return files.stream()
        .map(FileLiteral::of)
        .collect(
            Collectors.joining(
                ", ", "read_parquet([", "], " + options + "hive_partitioning = false)"));
  }
}
