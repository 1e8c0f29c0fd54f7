package io.firn.query.bind;

import static io.firn.query.bind.FunctionTable.MANY;
import static io.firn.query.bind.ScalarFunctions.Takes.INTEGER;
import static io.firn.query.bind.ScalarFunctions.Takes.TEXT;
import static io.firn.query.bind.ScalarFunctions.template;
import static io.firn.query.value.SqlType.BIGINT;
import static io.firn.query.value.SqlType.BOOLEAN;
import static io.firn.query.value.SqlType.VARCHAR;

import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Formula;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Functions of text. */
final class TextFunctions {
  private static final String START = "CASE WHEN {1} = 0 THEN 1 ELSE {1} END";
  private static final String LENGTH = "CASE WHEN {1} < 0 THEN 0 ELSE {1} END";

  private TextFunctions() {}

  static void define(FunctionTable<Bound> table) {
    table.add("CONCAT", 1, MANY, TextFunctions::concat);
    table.add("CONCAT_WS", 2, MANY, TextFunctions::concatWithSeparator);
    template(table, "LENGTH LEN CHAR_LENGTH", BIGINT, "length({0})", TEXT);
    template(table, "OCTET_LENGTH", BIGINT, "strlen({0})", TEXT);
    for (String name : List.of("upper", "lower", "reverse", "md5", "sha1")) {
      template(table, name.toUpperCase(Locale.ROOT), VARCHAR, name + "({0})", TEXT);
    }
    for (String name : List.of("trim", "ltrim", "rtrim")) {
      template(table, name.toUpperCase(Locale.ROOT), VARCHAR, name + "({0}, ' ')", TEXT);
      template(table, name.toUpperCase(Locale.ROOT), VARCHAR, name + "({0}, {1})", TEXT, TEXT);
    }
    for (String name : List.of("lpad", "rpad")) {
      Growth.template(
          table,
          name.toUpperCase(Locale.ROOT),
          name + "({0}, CAST({1} AS INTEGER), ' ')",
          "strlen({0}) + {1}",
          Growth.shortAt(1),
          TEXT,
          INTEGER);
      Growth.template(
          table,
          name.toUpperCase(Locale.ROOT),
          "CASE WHEN {2} = '' THEN left({0}, "
              + LENGTH
              + ") ELSE "
              + name
              + "({0}, CAST({1} AS INTEGER), {2}) END",
          "strlen({0}) + strlen({2}) + {1}",
          Growth.shortAt(1),
          TEXT,
          INTEGER,
          TEXT);
    }
    template(table, "MD5_HEX", VARCHAR, "md5({0})", TEXT);
    template(table, "SHA1_HEX", VARCHAR, "sha1({0})", TEXT);
    template(table, "SHA2 SHA2_HEX", VARCHAR, "sha256({0})", TEXT);
    template(table, "SUBSTR SUBSTRING", VARCHAR, "substr({0}, " + START + ")", TEXT, INTEGER);
    table.add("SUBSTR SUBSTRING", 3, 3, TextFunctions::substring);
    table.binary("LEFT", TextFunctions::left);
    template(table, "RIGHT", VARCHAR, "right({0}, " + LENGTH + ")", TEXT, INTEGER);
    Growth.template(
        table,
        "REPEAT",
        "repeat({0}, {1})",
        "strlen({0}) * CAST({1} AS DOUBLE)",
        Growth::repeatsLittle,
        TEXT,
        INTEGER);
    template(table, "REPLACE", VARCHAR, "replace({0}, {1}, '')", TEXT, TEXT);
    Growth.template(
        table,
        "REPLACE",
        "replace({0}, {1}, {2})",
        "(strlen({0}) - strlen(replace({0}, {1}, ''))) / greatest(strlen({1}), 1) * strlen({2})",
        Growth::replacesLittle,
        TEXT,
        TEXT,
        TEXT);
    template(table, "TRANSLATE", VARCHAR, "translate({0}, {1}, {2})", TEXT, TEXT, TEXT);
    template(table, "POSITION CHARINDEX", BIGINT, "strpos({1}, {0})", TEXT, TEXT);
    template(table, "CONTAINS", BOOLEAN, "contains({0}, {1})", TEXT, TEXT);
    table.binary(
        "STARTSWITH STARTS_WITH",
        (text, start) ->
            Bound.scalar(BOOLEAN, "starts_with({0}, {1})", TEXT.convert(text), TEXT.convert(start))
                .computing(Formula.Plain.STARTS_WITH));
    template(table, "ENDSWITH ENDS_WITH", BOOLEAN, "ends_with({0}, {1})", TEXT, TEXT);
    template(
        table, "SPLIT", SqlType.VARIANT, "CAST(to_json(" + split() + ") AS VARCHAR)", TEXT, TEXT);
    template(
        table,
        "SPLIT_PART",
        VARCHAR,
        "CASE WHEN {0} || {1} || {2} IS NOT NULL THEN coalesce(("
            + split()
            + ")[CASE WHEN {2} = 0 THEN 1 ELSE {2} END], '') END",
        TEXT,
        TEXT,
        INTEGER);
    template(table, "UNICODE", BIGINT, "CAST(ascii({0}) AS BIGINT)", TEXT);
    template(table, "CHR CHAR", VARCHAR, "chr(CAST({0} AS INTEGER))", INTEGER);
    template(
        table,
        "ASCII",
        BIGINT,
        "CASE WHEN {0} = '' THEN 0 ELSE CAST('0x' || left(hex(left({0}, 1)), 2) AS BIGINT) END",
        TEXT);
    Growth.template(table, "SPACE", "repeat(' ', {0})", "{0}", Growth.shortAt(0), INTEGER);
    template(table, "BIT_LENGTH", BIGINT, "(8 * strlen({0}))", TEXT);
    template(table, "RTRIMMED_LENGTH", BIGINT, "length(rtrim({0}, ' '))", TEXT);
    template(
        table,
        "INSERT",
        VARCHAR,
        "(left({0}, greatest({1} - 1, 0)) || {3} || substr({0}, {1} + {2}))",
        TEXT,
        INTEGER,
        INTEGER,
        TEXT);
    template(table, "LIKE", BOOLEAN, "({0} LIKE {1})", TEXT, TEXT);
    template(table, "ILIKE", BOOLEAN, "({0} ILIKE {1})", TEXT, TEXT);
    template(
        table,
        "POSITION CHARINDEX",
        BIGINT,
        "CASE WHEN strpos(substr({1}, greatest({2}, 1)), {0}) = 0 THEN 0 * {2} ELSE strpos(substr({1}, greatest({2}, 1)), {0}) + greatest({2}, 1) - 1 + 0 * {2} END",
        TEXT,
        TEXT,
        INTEGER);
    table.add("SHA2 SHA2_HEX", 2, 2, arguments -> BuiltinCalls.call("SHA2/", arguments));
    table.add("HASH", 1, MANY, TextFunctions::hash);
    table.add("UUID_STRING", 2, 2, arguments -> BuiltinCalls.call("UUID_STRING/", arguments));
    table.add(
        "UUID_STRING",
        0,
        0,
        none -> Bound.call(Bound.Kind.VOLATILE, VARCHAR, "CAST(uuid() AS VARCHAR)", none));
  }

  private static Bound left(Bound text, Bound count) {
    return Bound.scalar(
            VARCHAR, "left({0}, " + LENGTH + ")", TEXT.convert(text), INTEGER.convert(count))
        .computing(Formula.Plain.LEFT);
  }

  private static Bound substring(List<Bound> arguments) {
    if (arguments.get(1).equals(Constant.of(1))) {
      return left(arguments.get(0), arguments.get(2));
    }
    return Bound.scalar(
        VARCHAR,
        "substr({0}, " + START + ", " + LENGTH.replace('1', '2') + ")",
        TEXT.convert(arguments.get(0)),
        INTEGER.convert(arguments.get(1)),
        INTEGER.convert(arguments.get(2)));
  }

  /** The same for equal values of any types, and never NULL. */
  static Bound hash(List<Bound> values) {
    return Casts.convert(BuiltinCalls.call("HASH/", values), Target.of(BIGINT), false);
  }

  /** An empty separator leaves the text whole, where the executor would split it everywhere. */
  private static String split() {
    return "CASE WHEN {1} <> '' THEN string_split({0}, {1}) WHEN {0} || {1} IS NOT NULL THEN [{0}] END";
  }

  /** NULL if any part is. Halving keeps a long list shallow. */
  static Bound concat(List<Bound> parts) {
    if (parts.size() == 1) {
      return Coercions.asText(parts.get(0));
    }
    Bound left = concat(parts.subList(0, parts.size() / 2));
    Bound right = concat(parts.subList(parts.size() / 2, parts.size()));
    return Constant.textOf(left)
        .flatMap(start -> Constant.textOf(right).map(end -> start + end))
        .filter(text -> text.length() < 10_000)
        .<Bound>map(Constant::of)
        .orElseGet(() -> Bound.scalar(VARCHAR, "({0} || {1})", left, right));
  }

  private static Bound concatWithSeparator(List<Bound> arguments) {
    return concat(
        arguments.stream()
            .skip(1)
            .flatMap(part -> Stream.of(arguments.get(0), part))
            .skip(1)
            .toList());
  }
}
