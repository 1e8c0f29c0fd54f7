package io.firn.ingest;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * A hash of a sequence of records, whatever stands between them. It is a polynomial modulo a prime,
 * so segments can be hashed side by side and joined. The ledger stores it: it must never change.
 */
final class Fingerprint {
  private static final Hasher64 RECORD_HASH = Hashing.komihash5_0();
  private static final long PRIME = (1L << 61) - 1;
  private static final long BASE = 0x0f1e2d3c4b5a6978L;

  private long records;
  private long value;
  private long firstRecordHash;

  static long hash(byte[] text, int start, int end) {
    return RECORD_HASH.hashBytesToLong(text, start, end - start);
  }

  /** A term for a sum that identifies a set of numbered records in any order. */
  static long numbered(long recordHash, long number) {
    return RECORD_HASH.hashLongLongToLong(recordHash, number);
  }

  void add(long recordHash) {
    if (records++ == 0) {
      firstRecordHash = recordHash;
    }
    value = reduce(multiply(value, BASE) + (recordHash >>> 3));
  }

  void addAll(Fingerprint later) {
    if (records == 0) {
      firstRecordHash = later.firstRecordHash;
    }
    long power = BASE;
    for (long exponent = later.records; exponent > 0; exponent >>>= 1) {
      value = (exponent & 1) == 0 ? value : multiply(value, power);
      power = multiply(power, power);
    }
    value = reduce(value + later.value);
    records += later.records;
  }

  long records() {
    return records;
  }

  long value() {
    return value;
  }

  long firstRecordHash() {
    return firstRecordHash;
  }

  /** Identifies a request's body, however it was compressed. */
  String bodyHash() {
    return records + ":" + Long.toHexString(value);
  }

  private static long multiply(long left, long right) {
    long low = left * right;
    return reduce((low & PRIME) + (low >>> 61 | Math.multiplyHigh(left, right) << 3));
  }

  private static long reduce(long belowTwicePrime) {
    return belowTwicePrime >= PRIME ? belowTwicePrime - PRIME : belowTwicePrime;
  }
}
