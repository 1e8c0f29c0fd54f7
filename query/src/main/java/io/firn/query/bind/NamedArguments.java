package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The arguments of a table function, which may be given by position or by name. */
final class NamedArguments {
  private NamedArguments() {}

  /** The value of each parameter that was given. */
  static Map<String, Bound> bind(
      ExprBinder binder, String function, List<String> parameters, List<From.Argument> arguments) {
    Map<String, Bound> given = new HashMap<>();
    for (From.Argument argument : arguments) {
      int position =
          argument
              .name()
              .map(name -> parameters.indexOf(name.text().toUpperCase(Locale.ROOT)))
              .orElse(given.size());
      int at = argument.name().map(Identifier::at).orElse(argument.value().at());
      if (position < 0
          || position >= parameters.size()
          || given.containsKey(parameters.get(position))) {
        throw SqlError.invalid(
                "%s takes each of %s once, and nothing else"
                    .formatted(function, String.join(", ", parameters)))
            .at(at);
      }
      given.put(
          parameters.get(position), ExprBinder.perRow(binder.bind(argument.value()), function, at));
    }
    return given;
  }
}
