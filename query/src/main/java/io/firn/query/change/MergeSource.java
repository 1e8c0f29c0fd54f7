package io.firn.query.change;

import com.google.common.base.Suppliers;
import io.firn.query.sql.Expr;
import io.firn.query.sql.From;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The USING clause of a MERGE. */
final class MergeSource {
  private final From from;
  private final Optional<Identifier> qualifier;
  private final List<String> targetColumns;
  private final Supplier<List<Identifier>> names;

  MergeSource(From written, ChangeContext context, Places target) {
    from = named(written);
    qualifier = qualifier(from);
    targetColumns = target.columns();
    names =
        Suppliers.memoize(
            () ->
                context.bind(Query.Select.all(from)).outputs().stream()
                    .map(output -> new Identifier(output.name(), false, from.at()))
                    .toList());
  }

  private static From named(From from) {
    if (!(from instanceof From.Derived derived) || derived.alias().name().isPresent()) {
      return from;
    }
    Identifier name = new Identifier("merge$source", false, from.at());
    return new From.Derived(
        derived.query(), false, new From.Alias(Optional.of(name), List.of()), from.at());
  }

  private static Optional<Identifier> qualifier(From from) {
    if (from instanceof From.Table table) {
      return table.alias().name().or(() -> Optional.of(table.name().get(table.name().size() - 1)));
    }
    return from instanceof From.Derived derived ? derived.alias().name() : Optional.empty();
  }

  From from() {
    return from;
  }

  List<Identifier> names() {
    return names.get();
  }

  List<Expr> columns() {
    Identifier table =
        qualifier.orElseThrow(
            () -> SqlError.invalid("ALL BY NAME needs one table or subquery after USING"));
    return names().stream().map(name -> Syntax.column(table, name.text())).toList();
  }

  /** WHEN NOT MATCHED has no row of the target, so a name that both tables have is the source's. */
  Expr own(Expr expr) {
    return qualifier.map(table -> Syntax.withNames(expr, name -> own(table, name))).orElse(expr);
  }

  private Expr own(Identifier table, Expr.Name name) {
    Identifier first = name.parts().get(0);
    boolean shared = first.matches(Places.RAW) || targetColumns.stream().anyMatch(first::matches);
    if (!shared || (name.parts().size() > 1 && first.matches(table.text()))) {
      return name;
    }
    return new Expr.Name(
        Stream.concat(Stream.of(table), name.parts().stream()).toList(), name.at());
  }
}
