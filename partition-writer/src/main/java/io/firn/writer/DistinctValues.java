package io.firn.writer;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * An estimate of a column's distinct values that costs no hashing beyond the dictionary's.
 *
 * @param sketch the values that were looked at
 * @param seen how many different ones those were
 * @param unseen how many more the rest of the column is likely to hold
 */
record DistinctValues(UltraLogLog sketch, long seen, long unseen) {
  private static final int PRECISION = 7;
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  static UltraLogLog newSketch() {
    return UltraLogLog.create(PRECISION);
  }

  static long hash(long key) {
    return HASHER.hashLongToLong(key);
  }

  /** For a column that was not looked at: every value is taken to be different. */
  static DistinctValues all(long count) {
    return new DistinctValues(newSketch(), 0, count);
  }

  /** For markers and booleans, whose one or two values are the same in every row group. */
  static DistinctValues firstIntegers(long count) {
    UltraLogLog sketch = newSketch();
    for (long value = 0; value < count; value++) {
      sketch.add(hash(value));
    }
    return new DistinctValues(sketch, count, 0);
  }

  /**
   * Extrapolates as if values were drawn evenly from a set whose size explains the repeats seen.
   */
  static DistinctValues ofSample(UltraLogLog sketch, int distinct, int sampled, int count) {
    int repeats = sampled - distinct;
    double setSize = (double) sampled * distinct / (2.0 * Math.max(repeats, 1));
    double expected = repeats <= 0 ? count : -setSize * Math.expm1(-count / setSize);
    return new DistinctValues(
        sketch, distinct, sampled == count ? 0 : Math.max(0, Math.round(expected) - distinct));
  }

  DistinctValues union(DistinctValues other) {
    UltraLogLog both = UltraLogLog.merge(sketch, other.sketch);
    return new DistinctValues(
        both, Math.round(both.getDistinctCountEstimate()), unseen + other.unseen);
  }

  long estimate(long count) {
    return Math.max(1, Math.min(count, seen + unseen));
  }
}
