package io.firn.bench.generate;

import java.util.SplittableRandom;

/**
 * What a value may depend on.
 *
 * @param record the record's number in the file, from 0
 * @param millis the record's time; later records never have an earlier one
 */
record Draw(SplittableRandom random, long seed, long record, long millis) {

  /** The same record with randomness that depends only on the seed and the key. */
  Draw keyedBy(long key) {
    return new Draw(randomFor(seed, key), seed, record, millis);
  }

  static SplittableRandom randomFor(long seed, long key) {
    return new SplittableRandom(
        new SplittableRandom(seed).nextLong() ^ (key * 0x2545F4914F6CDD1DL));
  }

  /** A rank below the bound, about as likely as one over the rank, as in Zipf's law. */
  int rank(int bound) {
    int octaves = Integer.SIZE - Integer.numberOfLeadingZeros(bound);
    while (true) {
      int first = 1 << random.nextInt(octaves);
      int rank = first - 1 + random.nextInt(first);
      if (rank < bound) {
        return rank;
      }
    }
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }
}
