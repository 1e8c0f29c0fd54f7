package io.firn.query.system;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.SqlError;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The rows of INFORMATION_SCHEMA.COLUMNS, with types as Snowflake names them. */
record InformationColumns(
    Function<TableName, List<ShownColumn>> source, Supplier<InformationRow> rows) {
  private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((\\d+), ?(\\d+)\\))?.*");

  private static final Set<ErrorCode> NO_COLUMNS =
      Set.of(
          ErrorCode.NOT_FOUND,
          ErrorCode.FORBIDDEN,
          ErrorCode.MALFORMED_INPUT,
          ErrorCode.UNSUPPORTED_FORMAT,
          ErrorCode.INPUT_UNAVAILABLE,
          ErrorCode.CONCURRENT_CHANGE);

  void send(TableName table) {
    List<ShownColumn> columns;
    try {
      columns = source.apply(table);
    } catch (SqlError brokenView) {
      return;
    } catch (FirnException e) {
      // A stage or pipe that it names is gone, or the files of an external table cannot be read.
      if (NO_COLUMNS.contains(e.code())) {
        return;
      }
      throw e;
    }
    Map<String, Long> spellings =
        columns.stream()
            .collect(
                Collectors.groupingBy(
                    column -> Identifier.spelled(column.name()), Collectors.counting()));
    long position = 0;
    for (ShownColumn column : columns) {
      String spelled = Identifier.spelled(column.name());
      typed(column.type())
          .name("TABLE", table)
          .set("COLUMN_NAME", spellings.getOrDefault(spelled, 1L) > 1 ? column.name() : spelled)
          .set("ORDINAL_POSITION", ++position)
          .set("IS_NULLABLE", InformationRows.yesOrNo(column.nullable()))
          .no("IS_IDENTITY")
          .set("COMMENT", column.comment().orElse(null))
          .send();
    }
  }

  private InformationRow typed(String label) {
    Matcher type = TYPE.matcher(label);
    InformationRow row = rows.get();
    return switch (type.matches() ? type.group(1) : label) {
      case "BIGINT", "DECIMAL" ->
          row.set("DATA_TYPE", "NUMBER")
              .set("NUMERIC_PRECISION", type.group(2) == null ? 38L : Long.parseLong(type.group(2)))
              .set("NUMERIC_PRECISION_RADIX", 10L)
              .set("NUMERIC_SCALE", type.group(3) == null ? 0L : Long.parseLong(type.group(3)));
      case "DOUBLE" -> row.set("DATA_TYPE", "FLOAT");
      case "VARCHAR", "NULL" -> row.set("DATA_TYPE", "TEXT");
      case "TIMESTAMP" -> row.set("DATA_TYPE", "TIMESTAMP_NTZ");
      default -> row.set("DATA_TYPE", label);
    };
  }
}
