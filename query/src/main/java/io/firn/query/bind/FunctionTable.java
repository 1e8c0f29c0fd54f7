package io.firn.query.bind;

import com.google.common.base.Splitter;
import io.firn.query.plan.Bound;
import io.firn.query.sql.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Functions by name and number of arguments. A query can call nothing that is not in one. */
final class FunctionTable<T> {
  static final int MANY = Integer.MAX_VALUE;

  private record Overload<T>(int least, int most, Function<List<Bound>, T> binding) {
    String arity() {
      return least == most
          ? Integer.toString(least)
          : least + (most == MANY ? " or more" : " to " + most);
    }
  }

  private final Map<String, List<Overload<T>>> overloads = new TreeMap<>();

  /**
   * @param names the function's names, separated by spaces
   */
  void add(String names, int least, int most, Function<List<Bound>, T> binding) {
    for (String name : Splitter.on(' ').split(names)) {
      overloads
          .computeIfAbsent(name, absent -> new ArrayList<>())
          .add(new Overload<>(least, most, binding));
    }
  }

  void unary(String names, Function<Bound, T> binding) {
    add(names, 1, 1, arguments -> binding.apply(arguments.get(0)));
  }

  void binary(String names, BiFunction<Bound, Bound, T> binding) {
    add(names, 2, 2, arguments -> binding.apply(arguments.get(0), arguments.get(1)));
  }

  Optional<Function<List<Bound>, T>> find(String name, int arity) {
    List<Overload<T>> named = overloads.getOrDefault(name, List.of());
    for (Overload<T> overload : named) {
      if (overload.least <= arity && arity <= overload.most) {
        return Optional.of(overload.binding);
      }
    }
    if (named.isEmpty()) {
      return Optional.empty();
    }
    String arities = named.stream().map(Overload::arity).collect(Collectors.joining(" or "));
    throw SqlError.invalid(name + " takes " + arities + " argument(s), not " + arity);
  }

  Stream<String> names() {
    return overloads.keySet().stream();
  }
}
