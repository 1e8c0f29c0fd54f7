package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.value.SqlType;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Calls whose text can be far longer than their arguments. They ask for room before they run. */
final class Growth {
  /** A length that is known to be no more than this needs no asking. */
  private static final int HARMLESS_LENGTH = 256;

  /** Nor does text that is made this many times as long, unless it has been already. */
  private static final int HARMLESS_TIMES = 8;

  private Growth() {}

  /**
   * Defines a function that gives text.
   *
   * @param bytes SQL for about how long the result is
   * @param harmless whether the arguments show that it stays short
   */
  static void template(
      FunctionTable<Bound> table,
      String names,
      String template,
      String bytes,
      Predicate<List<Bound>> harmless,
      ScalarFunctions.Takes... parameters) {
    String asking = "CASE WHEN firn_room(" + bytes + ") THEN " + template + " END";
    table.add(
        names,
        parameters.length,
        parameters.length,
        given -> {
          List<Bound> arguments =
              IntStream.range(0, parameters.length)
                  .mapToObj(i -> parameters[i].convert(given.get(i)))
                  .toList();
          return Bound.call(
              Bound.Kind.SCALAR,
              SqlType.VARCHAR,
              harmless.test(arguments) ? template : asking,
              arguments);
        });
  }

  /** For a function that takes a length at this position. */
  static Predicate<List<Bound>> shortAt(int position) {
    return arguments -> isAtMost(arguments.get(position), HARMLESS_LENGTH);
  }

  static boolean repeatsLittle(List<Bound> arguments) {
    Bound text = arguments.get(0);
    return Bound.Constant.textOf(text).filter(known -> known.length() <= HARMLESS_TIMES).isPresent()
        ? isAtMost(arguments.get(1), HARMLESS_LENGTH)
        : isAtMost(arguments.get(1), HARMLESS_TIMES) && !mayHaveGrown(text);
  }

  static boolean replacesLittle(List<Bound> arguments) {
    int before = Math.max(1, Bound.Constant.textOf(arguments.get(1)).orElse("").length());
    int after =
        Bound.Constant.textOf(arguments.get(2)).map(String::length).orElse(Integer.MAX_VALUE);
    return after <= before || (after / before <= HARMLESS_TIMES && !mayHaveGrown(arguments.get(0)));
  }

  private static boolean isAtMost(Bound value, int most) {
    return Constants.exact(value).filter(number -> number.doubleValue() <= most).isPresent();
  }

  private static boolean mayHaveGrown(Bound text) {
    return text instanceof Bound.Call call
        && (call.template().contains("repeat(")
            || call.template().contains("replace(")
            || call.arguments().stream().anyMatch(Growth::mayHaveGrown));
  }
}
