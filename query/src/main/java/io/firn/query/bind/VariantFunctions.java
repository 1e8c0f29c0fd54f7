package io.firn.query.bind;

import static io.firn.query.bind.FunctionTable.MANY;
import static io.firn.query.bind.ScalarFunctions.template;

import io.firn.query.bind.ScalarFunctions.Takes;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.StatementParser;
import io.firn.query.value.CastSql;
import io.firn.query.value.Flattener;
import io.firn.query.value.Literals;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Functions of semi-structured values. */
final class VariantFunctions {
  private static final Map<String, List<String>> TYPE_TESTS =
      Map.of(
          "IS_NULL_VALUE", List.of("NULL_VALUE"),
          "IS_BOOLEAN", List.of("BOOLEAN"),
          "IS_INTEGER", List.of("INTEGER"),
          "IS_DOUBLE IS_REAL", List.of("INTEGER", "DOUBLE"),
          "IS_VARCHAR IS_CHAR", List.of("VARCHAR"),
          "IS_ARRAY", List.of("ARRAY"),
          "IS_OBJECT", List.of("OBJECT"));

  private VariantFunctions() {}

  static void define(FunctionTable<Bound> table) {
    table.unary("TYPEOF", Variants::typeName);
    TYPE_TESTS.forEach(
        (names, types) ->
            table.unary(
                names,
                value ->
                    Comparisons.in(
                        Variants.typeName(value),
                        types.stream().<Bound>map(Constant::of).toList())));
    table.binary("GET", (value, step) -> Variants.get(value, List.of(step)));
    table.binary("GET_PATH", (value, path) -> getPath(value, Constants.text(path, "The path")));
    table.unary("STRIP_NULL_VALUE", value -> Variants.withoutJsonNull(Coercions.asVariant(value)));
    template(table, "PARSE_JSON", SqlType.VARIANT, "firn_parse_json({0})", Takes.TEXT);
    template(table, "TRY_PARSE_JSON", SqlType.VARIANT, "firn_try_parse_json({0})", Takes.TEXT);
    template(table, "TO_JSON", SqlType.VARCHAR, "firn_compact({0})", Takes.VARIANT);
    template(table, "OBJECT_KEYS", SqlType.VARIANT, "firn_object_keys({0})", Takes.VARIANT);
    template(
        table,
        "ARRAY_SIZE",
        SqlType.BIGINT,
        "CASE WHEN starts_with({0}, '[') THEN CAST(json_array_length({0}) AS BIGINT) END",
        Takes.VARIANT);
    table.binary("ARRAY_CONTAINS", VariantFunctions::arrayContains);
    table.binary("ARRAY_TO_STRING", VariantFunctions::arrayToString);
    table.add("ARRAY_CONSTRUCT", 0, MANY, VariantFunctions::array);
    table.add("OBJECT_CONSTRUCT", 0, MANY, VariantFunctions::object);
  }

  /** Follows a path written as it would be after a colon. */
  static Bound getPath(Bound value, String path) {
    if (path.isEmpty()) {
      return value;
    }
    List<Bound> steps =
        StatementParser.path(path)
            .orElseThrow(() -> SqlError.invalid("'" + path + "' is not a path such as a.b[0]"))
            .stream()
            .<Bound>map(Constants::of)
            .toList();
    return Variants.get(value, steps);
  }

  /** The SQL for the list of the elements of an array, which is empty for any other value. */
  private static String elements(String array) {
    Flattener.Request request =
        new Flattener.Request("", false, Flattener.Mode.ARRAY, List.of(Flattener.Field.VALUE));
    return "coalesce(string_split(firn_flatten(%s, %s), chr(%s)), [])"
        .formatted(array, Literals.text(request.encode()), (int) Flattener.ROW_SEPARATOR);
  }

  private static Bound arrayContains(Bound value, Bound array) {
    return Bound.scalar(
        SqlType.BOOLEAN,
        "CASE WHEN starts_with({1}, '[') THEN list_contains(" + elements("{1}") + ", {0}) END",
        Variants.identity(Coercions.asVariant(value)),
        Variants.identity(Coercions.asVariant(array)));
  }

  private static Bound arrayToString(Bound array, Bound separator) {
    String text = CastSql.inJava(SqlType.VARIANT, Target.of(SqlType.VARCHAR)).replace("{0}", "e");
    String separated =
        "list_transform(" + elements("{0}") + ", lambda e: {1} || coalesce(" + text + ", ''))";
    return Bound.scalar(
        SqlType.VARCHAR,
        "CASE WHEN starts_with({0}, '[') THEN substr(coalesce(list_aggr("
            + separated
            + ", 'string_agg', ''), ''), length({1}) + 1) END",
        Coercions.asVariant(array),
        Coercions.asText(separator));
  }

  private static Bound array(List<Bound> values) {
    List<Bound> elements =
        values.stream()
            .<Bound>map(
                value ->
                    Bound.scalar(
                        SqlType.VARIANT, "coalesce({0}, 'null')", Coercions.asVariant(value)))
            .toList();
    return Bound.call(
        Kind.SCALAR,
        SqlType.VARIANT,
        "('[' || " + commaList(elements.size()) + " || ']')",
        elements);
  }

  /** A pair with a NULL key or value is left out. */
  private static Bound object(List<Bound> arguments) {
    if (arguments.size() % 2 != 0) {
      throw SqlError.invalid("OBJECT_CONSTRUCT takes pairs of a key and a value");
    }
    List<Bound> members = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      members.add(
          Bound.scalar(
              SqlType.VARCHAR,
              "(to_json({0}) || ':' || {1})",
              Coercions.asText(arguments.get(i)),
              Coercions.asVariant(arguments.get(i + 1))));
    }
    return Bound.call(
        Kind.SCALAR,
        SqlType.VARIANT,
        "firn_parse_json('{' || " + commaList(members.size()) + " || '}')",
        members);
  }

  private static String commaList(int count) {
    return count == 0 ? "''" : "concat_ws(',', " + Bound.slots(0, count, ", ") + ")";
  }
}
