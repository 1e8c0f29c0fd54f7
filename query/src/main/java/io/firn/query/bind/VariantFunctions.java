package io.firn.query.bind;

import static io.firn.query.bind.FunctionTable.MANY;
import static io.firn.query.bind.ScalarFunctions.template;

import io.firn.core.Field;
import io.firn.core.ValueType;
import io.firn.query.bind.ScalarFunctions.Takes;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.sql.Fragments;
import io.firn.query.sql.SqlError;
import io.firn.query.value.Flattener;
import io.firn.query.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Functions of semi-structured values. */
final class VariantFunctions {
  /** A kind of value that has an IS_ and an AS_ function under each of its names. */
  private record ValueKind(List<String> names, String castTo, List<String> typeNames) {}

  private static final List<String> NUMBERS = List.of("INTEGER", "DOUBLE");
  private static final List<ValueKind> KINDS =
      List.of(
          new ValueKind(List.of("BOOLEAN"), "BOOLEAN", List.of("BOOLEAN")),
          new ValueKind(List.of("INTEGER"), "INTEGER", List.of("INTEGER")),
          new ValueKind(List.of("DOUBLE", "REAL"), "DOUBLE", NUMBERS),
          new ValueKind(List.of("VARCHAR", "CHAR"), "VARCHAR", List.of("VARCHAR")),
          new ValueKind(List.of("ARRAY"), "ARRAY", List.of("ARRAY")),
          new ValueKind(List.of("OBJECT"), "OBJECT", List.of("OBJECT")));

  private VariantFunctions() {}

  static void define(FunctionTable<Bound> table) {
    defineTypeTests(table);
    table.binary("GET", (value, step) -> Variants.get(value, List.of(step)));
    table.binary("GET_PATH", VariantFunctions::getPath);
    table.binary(
        "JSON_EXTRACT_PATH_TEXT",
        (json, path) ->
            Coercions.asText(
                getPath(json.type() == SqlType.VARIANT ? json : parse(json, ""), path)));
    table.unary("STRIP_NULL_VALUE", value -> Variants.withoutJsonNull(Coercions.asVariant(value)));
    table.unary("PARSE_JSON", text -> parse(text, ""));
    table.unary("TRY_PARSE_JSON", text -> parse(text, "try_"));
    template(table, "TO_JSON", SqlType.VARCHAR, "firn_compact({0})", Takes.VARIANT);
    template(table, "OBJECT_KEYS", SqlType.VARIANT, "firn_object_keys({0})", Takes.VARIANT);
    template(
        table,
        "ARRAY_SIZE",
        SqlType.BIGINT,
        "CASE WHEN starts_with({0}, '[') THEN CAST(json_array_length({0}) AS BIGINT) END",
        Takes.VARIANT);
    table.binary("ARRAY_CONTAINS", VariantFunctions::arrayContains);
    table.add("ARRAY_CONSTRUCT", 0, MANY, VariantFunctions::array);
    table.add(
        "ARRAY_CONSTRUCT_COMPACT",
        0,
        MANY,
        values -> joined(values.stream().map(Coercions::asVariant).toList()));
    table.add(
        "OBJECT_CONSTRUCT",
        0,
        MANY,
        pairs -> object("OBJECT_CONSTRUCT", pairs, Coercions::asVariant));
    table.add(
        "OBJECT_CONSTRUCT_KEEP_NULL",
        0,
        MANY,
        pairs -> object("OBJECT_CONSTRUCT_KEEP_NULL", pairs, VariantFunctions::element));
    table.add("OBJECT_INSERT", 3, 4, VariantFunctions::insert);
  }

  private static void defineTypeTests(FunctionTable<Bound> table) {
    table.unary("TYPEOF", VariantFunctions::typeOf);
    table.unary("IS_NULL_VALUE", value -> is(Variants.typeName(value), List.of("NULL_VALUE")));
    table.unary("IS_DECIMAL", VariantFunctions::isDecimal);
    table.add(
        "AS_DECIMAL AS_NUMBER",
        1,
        3,
        arguments -> {
          Bound value = arguments.get(0);
          return only(isDecimal(value), ConversionFunctions.toNumber(arguments, true));
        });
    for (ValueKind kind : KINDS) {
      UnaryOperator<Bound> test = value -> is(Variants.typeName(value), kind.typeNames());
      for (String name : kind.names()) {
        table.unary("IS_" + name, test);
        table.unary(
            "AS_" + name,
            value ->
                only(
                    test.apply(value),
                    ConversionFunctions.cast(Coercions.asVariant(value), kind.castTo(), true)));
      }
    }
  }

  /** Only its spelling tells a DECIMAL from a DOUBLE, so that is read only where there are any. */
  private static Bound typeOf(Bound value) {
    List<Field> fields = Variants.fields(value);
    boolean plain =
        fields.isEmpty()
            ? value.type() == SqlType.DOUBLE
            : fields.stream().noneMatch(field -> field.type() == ValueType.DOUBLE);
    if (plain && fields.isEmpty()) {
      return only(Comparisons.isNotNull(value), Constant.of("DOUBLE"));
    }
    return plain ? Variants.typeName(value) : BuiltinCalls.call("TYPEOF/", value);
  }

  private static Bound isDecimal(Bound value) {
    return is(typeOf(value), List.of("INTEGER", "DECIMAL"));
  }

  private static Bound is(Bound typeName, List<String> names) {
    return Comparisons.in(typeName, names.stream().<Bound>map(Constant::of).toList());
  }

  private static Bound only(Bound condition, Bound value) {
    return ConditionalFunctions.choose(List.of(condition), List.of(value, Constant.NULL));
  }

  private static Bound parse(Bound text, String prefix) {
    return Bound.scalar(
        SqlType.VARIANT, "firn_" + prefix + "parse_json({0})", Coercions.asText(text));
  }

  /** Follows a path written as it would be after a colon. */
  static Bound getPath(Bound value, Bound written) {
    String path = Constant.textOf(written).orElse(null);
    if (path == null) {
      return BuiltinCalls.call("GET_PATH/", Variants.get(value, List.of()), written);
    }
    if (path.isEmpty()) {
      return value;
    }
    List<Bound> steps =
        Fragments.path(path)
            .orElseThrow(() -> SqlError.invalid("'" + path + "' is not a path such as a.b[0]"))
            .stream()
            .<Bound>map(Constants::of)
            .toList();
    return Variants.get(value, steps);
  }

  /** The SQL for the list of the elements of an array, which is empty for any other value. */
  static String elements(String array) {
    Flattener.Request request =
        new Flattener.Request("", false, Flattener.Mode.ARRAY, List.of(Flattener.Field.VALUE));
    return "coalesce(string_split(%s, chr(%s)), [])"
        .formatted(request.sql(array), (int) Flattener.ROW_SEPARATOR);
  }

  /** Looking for SQL NULL gives true if there is a null, and otherwise NULL. */
  private static Bound arrayContains(Bound value, Bound array) {
    return Bound.scalar(
        SqlType.BOOLEAN,
        "CASE WHEN NOT starts_with({1}, '[') OR {1} IS NULL THEN NULL WHEN list_contains("
            + elements("{1}")
            + ", coalesce({0}, 'null')) THEN true WHEN {0} IS NOT NULL THEN false END",
        Variants.identity(Coercions.asVariant(value)),
        Variants.identity(Variants.container(array, "ARRAY")));
  }

  /** A value as an array holds it. */
  static Bound element(Bound value) {
    return Bound.scalar(SqlType.VARIANT, "coalesce({0}, 'null')", Coercions.asVariant(value));
  }

  static Bound array(List<Bound> values) {
    return joined(values.stream().map(VariantFunctions::element).toList());
  }

  /** An array of the texts that are not NULL. */
  private static Bound joined(List<Bound> texts) {
    String list =
        texts.isEmpty() ? "''" : "concat_ws(',', " + Bound.slots(0, texts.size(), ", ") + ")";
    return Bound.call(Kind.SCALAR, SqlType.VARIANT, "('[' || " + list + " || ']')", texts);
  }

  /** A key and its value as two elements of an array; NULL if either is. */
  static Bound pair(Bound key, Bound variant) {
    return Bound.scalar(
        SqlType.VARCHAR, "(to_json({0}) || ',' || {1})", Coercions.asText(key), variant);
  }

  private static Bound object(String name, List<Bound> arguments, UnaryOperator<Bound> value) {
    if (arguments.size() % 2 != 0) {
      throw SqlError.invalid(name + " takes pairs of a key and a value");
    }
    List<Bound> pairs = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      pairs.add(pair(arguments.get(i), value.apply(arguments.get(i + 1))));
    }
    return BuiltinCalls.call(name + "/", joined(pairs));
  }

  /** A NULL key or value adds nothing. */
  private static Bound insert(List<Bound> given) {
    List<Bound> arguments = new ArrayList<>(given);
    Bound key = Coercions.asText(given.get(1));
    arguments.set(
        2, Bound.scalar(SqlType.VARCHAR, "coalesce({0}, '')", Coercions.asVariant(given.get(2))));
    Bound inserted = BuiltinCalls.call("OBJECT_INSERT/", arguments);
    return Constant.textOf(key).isPresent()
        ? inserted
        : ConditionalFunctions.choose(
            List.of(Comparisons.isNull(key)), List.of(given.get(0), inserted));
  }
}
