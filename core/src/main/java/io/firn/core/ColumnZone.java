package io.firn.core;

import java.util.HashSet;
import java.util.Set;

/**
 * What is known about one column of a partition without reading it.
 *
 * @param count the rows that have a value; the rest are NULL
 * @param distinct an estimate of the number of different values
 * @param storedBytes the compressed size, which is what a scan of the column reads
 */
public record ColumnZone(
    long count, long distinct, long storedBytes, Bounds bounds, Set<Trait> traits) {
  public ColumnZone {
    traits = Set.copyOf(traits);
  }

  /** The zone of both sets of rows. Values the two share are counted as distinct twice. */
  public ColumnZone union(ColumnZone other) {
    Set<Trait> allTraits = new HashSet<>(traits);
    allTraits.addAll(other.traits);
    return new ColumnZone(
        count + other.count,
        distinct + other.distinct,
        storedBytes + other.storedBytes,
        bounds.union(other.bounds),
        allTraits);
  }
}
