package io.firn.query.plan;

import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Converts;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Bound.Stage;
import io.firn.query.plan.Summary.Feature;
import io.firn.query.value.CastSql;
import io.firn.query.value.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites a condition so that a value which cannot convert fails the query only in a row that the
 * other terms about the same relation would keep, in whatever order they are written or evaluated.
 * That is also why pruning by one term cannot hide a failure of another.
 */
final class Guards {
  /** The executor takes seconds to plan a longer AND, unless a CASE hides it. */
  private static final int MAX_OPEN_TERMS = 200;

  private Guards() {}

  static Bound protect(Bound condition) {
    if (condition instanceof Call all
        && all.meaning() == Kind.AND
        && all.arguments().size() > MAX_OPEN_TERMS
        && onlyRelation(all).isPresent()) {
      return Bound.scalar(
          SqlType.BOOLEAN, "CASE WHEN {0} THEN true ELSE false END", reorder(condition));
    }
    return reorder(condition);
  }

  private static Bound reorder(Bound condition) {
    if (!condition.summary().has(Feature.CHECK) || !(pushNot(condition) instanceof Call call)) {
      return condition;
    }
    if (call.meaning() == Kind.OR) {
      return protectAlternatives(call);
    }
    if (call.meaning() != Kind.AND) {
      return condition;
    }
    // Terms that join relations stay as they are, or the executor could not join by hashing.
    List<Bound> result = new ArrayList<>();
    Map<Relation, List<Bound>> termsByRelation = new LinkedHashMap<>();
    for (Bound term : conjuncts(call).toList()) {
      Optional<Relation> relation = onlyRelation(term);
      relation.ifPresent(
          only -> termsByRelation.computeIfAbsent(only, absent -> new ArrayList<>()).add(term));
      if (relation.isEmpty() || !term.summary().has(Feature.CHECK)) {
        result.add(term);
      }
    }
    termsByRelation.values().forEach(terms -> guarded(terms).ifPresent(result::add));
    return Bound.logical(Kind.AND, result);
  }

  private static Stream<Bound> conjuncts(Bound condition) {
    return pushNot(condition) instanceof Call call && call.meaning() == Kind.AND
        ? call.arguments().stream().flatMap(Guards::conjuncts)
        : Stream.of(condition);
  }

  /** Moves a NOT at the top inside the AND or OR below it. */
  private static Bound pushNot(Bound condition) {
    if (!(condition instanceof Call not
        && not.meaning() == Kind.NOT
        && not.arguments().get(0) instanceof Call inner)) {
      return condition;
    }
    if (inner.meaning() == Kind.NOT) {
      return pushNot(inner.arguments().get(0));
    }
    if (inner.meaning() != Kind.AND && inner.meaning() != Kind.OR) {
      return condition;
    }
    List<Bound> negated =
        inner.arguments().stream().<Bound>map(term -> not.with(List.of(term))).toList();
    return Bound.logical(inner.meaning() == Kind.AND ? Kind.OR : Kind.AND, negated);
  }

  private static Bound protectAlternatives(Call any) {
    Map<Boolean, List<Bound>> byRisk =
        any.arguments().stream()
            .collect(Collectors.partitioningBy(term -> term.summary().has(Feature.CHECK)));
    List<Bound> risky = byRisk.getOrDefault(true, List.of()).stream().map(Guards::protect).toList();
    return Bound.scalar(
        SqlType.BOOLEAN,
        "CASE WHEN {0} THEN true ELSE {1} END",
        Bound.logical(Kind.OR, byRisk.getOrDefault(false, List.of())),
        Bound.logical(Kind.OR, risky));
  }

  private static Optional<Bound> guarded(List<Bound> terms) {
    List<Bound> risky =
        terms.stream()
            .filter(term -> term.summary().has(Feature.CHECK))
            .map(Guards::protect)
            .toList();
    if (risky.isEmpty() || terms.size() == 1) {
      return risky.stream().findFirst();
    }
    List<Bound> mayPass = new ArrayList<>();
    for (Bound term : terms) {
      if (!term.summary().has(Feature.CHECK)) {
        mayPass.add(term);
      } else if (risky.size() > 1) {
        mayPass.add(passesOrFails(term));
      }
    }
    return Optional.of(
        Bound.scalar(
            SqlType.BOOLEAN,
            "CASE WHEN {0} THEN {1} ELSE false END",
            Bound.logical(Kind.AND, mayPass),
            Bound.logical(Kind.AND, risky)));
  }

  private static Bound passesOrFails(Bound term) {
    if (pushNot(term) instanceof Call call
        && call.meaning() instanceof Kind kind
        && (kind == Kind.AND || kind == Kind.OR)) {
      return Bound.logical(kind, call.arguments().stream().map(Guards::passesOrFails).toList());
    }
    Set<Bound> alternatives = new LinkedHashSet<>(List.of(lenient(term)));
    term.walk(
        inner ->
            witness(inner)
                .ifPresent(
                    witness ->
                        alternatives.add(
                            Bound.scalar(
                                SqlType.BOOLEAN,
                                "({0} IS NULL AND {1} IS NOT NULL)",
                                lenient(inner),
                                witness))));
    return Bound.logical(Kind.OR, List.copyOf(alternatives));
  }

  static Optional<Bound> witness(Bound bound) {
    if (bound instanceof Read read && read.stage() == Stage.CHECKED) {
      return Optional.of(read.with(read.probe().as(Probe.Form.WITNESS), Stage.CONVERTED));
    }
    if (bound instanceof Call call
        && call.meaning() instanceof Converts conversion
        && conversion.checked()) {
      Bound input = lenient(call.arguments().get(0));
      return Optional.of(Bound.scalar(SqlType.VARCHAR, CastSql.witness(input.type()), input));
    }
    return Optional.empty();
  }

  static Bound lenient(Bound bound) {
    if (!bound.summary().has(Feature.CHECK)) {
      return bound;
    }
    if (bound instanceof Read read) {
      return read.with(read.probe(), Stage.CONVERTED);
    }
    Call call = (Call) bound;
    List<Bound> arguments = call.arguments().stream().map(Guards::lenient).toList();
    return call.meaning() instanceof Converts conversion
        ? Casts.convert(arguments.get(0), conversion.target(), false)
        : call.with(arguments);
  }

  private static Optional<Relation> onlyRelation(Bound term) {
    Set<Relation> relations = new HashSet<>();
    term.walk(
        inner -> {
          if (inner instanceof Bound.Leaf leaf) {
            relations.add(leaf.relation());
          }
        });
    boolean simple = relations.size() == 1 && !term.summary().has(Feature.UNREPEATABLE);
    return simple ? relations.stream().findFirst() : Optional.empty();
  }
}
