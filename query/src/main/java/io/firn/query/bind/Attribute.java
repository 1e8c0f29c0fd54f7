package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.sql.Identifier;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A column that a FROM clause offers.
 *
 * @param table the name that may qualify it; empty if there is none
 * @param value worked out on demand, since a table can have a thousand columns
 */
record Attribute(String table, String name, Visibility visibility, Supplier<Bound> value) {
  enum Visibility {
    EVERYWHERE,
    /** Not in {@code *}: {@code _raw} and the metadata. */
    BY_NAME,
    /** A key whose name such a column has taken. */
    STAR_ONLY,
    /** One side of a USING column. */
    QUALIFIED_ONLY
  }

  Attribute with(Visibility other) {
    return new Attribute(table, name, other, value);
  }

  boolean isIn(Optional<Identifier> qualifier) {
    return qualifier
        .map(given -> !table.isEmpty() && given.matches(table))
        .orElse(visibility != Visibility.QUALIFIED_ONLY);
  }
}
