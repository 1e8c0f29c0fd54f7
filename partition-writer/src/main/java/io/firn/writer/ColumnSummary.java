package io.firn.writer;

import com.google.common.collect.Sets;
import io.firn.core.Bounds;
import io.firn.core.ColumnZone;
import io.firn.core.Trait;
import java.util.Set;

/** What a column's values are like, over one row group or several. */
record ColumnSummary(
    long count, DistinctValues distinct, long storedBytes, Bounds bounds, Set<Trait> traits) {
  ColumnSummary union(ColumnSummary other) {
    return new ColumnSummary(
        count + other.count,
        distinct.union(other.distinct),
        storedBytes + other.storedBytes,
        bounds.union(other.bounds),
        Sets.union(traits, other.traits).immutableCopy());
  }

  ColumnZone zone() {
    return new ColumnZone(count, distinct.estimate(count), storedBytes, bounds, traits);
  }
}
