package io.firn.core;

import java.util.Set;

/**
 * A typed column of a table.
 *
 * @param id the Parquet field id, the same in every partition of the table
 * @param count how many rows of the table hold such a value
 */
public record Field(int id, FieldKey key, long count, Set<Trait> traits) {
  public Field {
    traits = Set.copyOf(traits);
  }

  public KeyPath path() {
    return key.path();
  }

  public ValueType type() {
    return key.type();
  }
}
