package io.firn.query.plan;

import com.google.common.collect.Sets;
import io.firn.core.ErrorCode;
import io.firn.query.sql.Nesting;
import io.firn.query.sql.SqlError;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Facts about a whole expression, kept at its top. Reused aliases share subexpressions, so without
 * a running size a short statement could stand for an astronomical one.
 */
public record Summary(long size, int depth, Set<Feature> features) {
  static final Summary LEAF = new Summary(1, 1, Set.of());
  private static final long MAX_SIZE = 1_000_000;

  public enum Feature {
    AGGREGATE,
    WINDOW,
    /** A conversion that can fail. */
    CHECK,
    /** Wrong or too costly to evaluate twice. */
    UNREPEATABLE
  }

  static Summary of(Feature feature) {
    return new Summary(1, 1, Set.of(feature));
  }

  static Summary of(Bound.Meaning meaning, List<Bound> arguments) {
    long size = 1;
    int depth = 0;
    Set<Feature> features = EnumSet.noneOf(Feature.class);
    for (Bound argument : arguments) {
      Summary inner = argument.summary();
      size += inner.size;
      depth = Math.max(depth, inner.depth);
      features.addAll(inner.features);
    }
    if (depth >= Nesting.LIMIT) {
      throw Nesting.tooDeep();
    }
    if (size > MAX_SIZE) {
      throw tooLarge();
    }
    if (meaning == Bound.Kind.AGGREGATE) {
      features.add(Feature.AGGREGATE);
    } else if (meaning == Bound.Kind.WINDOW) {
      features.add(Feature.WINDOW);
    } else if (meaning == Bound.Kind.VOLATILE) {
      features.add(Feature.UNREPEATABLE);
    } else if (meaning instanceof Bound.Converts conversion && conversion.checked()) {
      features.add(Feature.CHECK);
    }
    return new Summary(size, depth + 1, Sets.immutableEnumSet(features));
  }

  static SqlError tooLarge() {
    return new SqlError(
        ErrorCode.LIMIT_EXCEEDED,
        "The statement is too large once its aliases are written out; move them into a subquery");
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }
}
