package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.value.Builtins;
import io.firn.query.value.RegexBuiltins;
import io.firn.query.value.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Regular expressions. The executor, which is faster, takes the usual forms and Java the rest. */
final class RegexFunctions {
  /** A call whose parameters after the text are all constant, with its position at the start. */
  private record Plain(Bound text, Bound pattern, int groups, String flags, List<Bound> arguments) {
    long integer(int index, long absent) {
      return index < arguments.size()
          ? Constants.exact(Coercions.asInteger(arguments.get(index)))
              .map(BigDecimal::longValue)
              .orElse(-1L)
          : absent;
    }

    Optional<Bound> as(SqlType type, String template) {
      return Optional.of(Bound.scalar(type, template, text, pattern));
    }
  }

  private RegexFunctions() {}

  static void define(FunctionTable<Bound> table) {
    define(
        table,
        "REGEXP_LIKE RLIKE",
        2,
        call -> call.as(SqlType.BOOLEAN, "regexp_full_match({0}, {1})"));
    define(
        table,
        "REGEXP_COUNT",
        3,
        call ->
            call.integer(2, 1) == 1
                ? call.as(SqlType.BIGINT, "len(regexp_extract_all({0}, {1}))")
                : Optional.empty());
    define(table, "REGEXP_SUBSTR", 4, RegexFunctions::substring);
    define(table, "REGEXP_REPLACE", 5, RegexFunctions::replace);
  }

  private static void define(
      FunctionTable<Bound> table,
      String names,
      int flagsAt,
      Function<Plain, Optional<Bound>> fast) {
    String builtin = names.replaceFirst(" .*", "") + "/";
    table.add(
        names,
        2,
        Builtins.named(builtin).parameters().size(),
        arguments ->
            plain(arguments, flagsAt)
                .flatMap(fast)
                .orElseGet(() -> BuiltinCalls.call(builtin, arguments)));
  }

  private static Optional<Plain> plain(List<Bound> arguments, int flagsAt) {
    Optional<String> pattern = Constant.textOf(arguments.get(1));
    Optional<String> flags =
        flagsAt < arguments.size() ? Constant.textOf(arguments.get(flagsAt)) : Optional.of("");
    if (pattern.isEmpty() || flags.isEmpty()) {
      return Optional.empty();
    }
    int groups = BuiltinCalls.located(() -> RegexBuiltins.groups(pattern.get(), flags.get()));
    return Optional.of(
        new Plain(
            Coercions.asText(arguments.get(0)),
            Constant.of(RegexBuiltins.withFlags(pattern.get(), flags.get())),
            groups,
            flags.get(),
            arguments));
  }

  private static Optional<Bound> substring(Plain call) {
    long occurrence = call.integer(3, 1);
    long group = call.integer(5, call.flags().contains("e") && call.groups() > 0 ? 1 : 0);
    return call.integer(2, 1) == 1 && occurrence > 0 && group >= 0 && group <= call.groups()
        ? call.as(
            SqlType.VARCHAR, "regexp_extract_all({0}, {1}, " + group + ")[" + occurrence + "]")
        : Optional.empty();
  }

  private static Optional<Bound> replace(Plain call) {
    Bound replacement = call.arguments().size() > 2 ? call.arguments().get(2) : Constant.of("");
    return Constant.textOf(replacement)
        .filter(
            text ->
                text.length() < 100
                    && !text.contains("\\")
                    && call.integer(3, 1) == 1
                    && call.integer(4, 0) == 0)
        .map(
            text ->
                Bound.scalar(
                    SqlType.VARCHAR,
                    "regexp_replace({0}, {1}, {2}, 'g')",
                    call.text(),
                    call.pattern(),
                    replacement));
  }
}
