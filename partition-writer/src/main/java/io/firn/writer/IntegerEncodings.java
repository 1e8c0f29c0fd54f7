package io.firn.writer;

import java.util.Arrays;

/** Parquet's two encodings of integer sequences. */
final class IntegerEncodings {
  private static final int GROUP = 8;

  /** A shorter run of equal values saves too little to be worth interrupting the packed ones. */
  private static final int MIN_RUN = 24;

  private static final int BLOCK = 128;
  private static final int MINIBLOCK = 32;

  private IntegerEncodings() {}

  static int bitWidth(long largest) {
    return Long.SIZE - Long.numberOfLeadingZeros(largest);
  }

  /**
   * RLE / bit-packing hybrid. {@code values} has room for, and loses, seven more than {@code
   * count}.
   */
  static void hybrid(long[] values, int count, int width, ByteWriter out) {
    int unwritten = 0;
    int at = 0;
    while (at + MIN_RUN <= count) {
      int runEnd = at;
      if (values[at] == values[at + MIN_RUN - 1]) {
        while (runEnd < count && values[runEnd] == values[at]) {
          runEnd++;
        }
      }
      if (runEnd - at < MIN_RUN) {
        at += GROUP;
      } else {
        packedRun(values, unwritten, at - unwritten, width, out);
        repeatedRun(values[at], runEnd - at, width, out);
        unwritten = runEnd;
        at = runEnd;
      }
    }
    int padded = (count - unwritten + GROUP - 1) / GROUP * GROUP;
    Arrays.fill(values, count, unwritten + padded, 0);
    packedRun(values, unwritten, padded, width, out);
  }

  static void repeatedRun(long value, int count, int width, ByteWriter out) {
    if (count > 0) {
      out.varint((long) count << 1);
      out.littleEndian(value, (width + 7) / Byte.SIZE);
    }
  }

  static void packedRunHeader(int groups, ByteWriter out) {
    out.varint((long) groups << 1 | 1);
  }

  private static void packedRun(long[] values, int from, int count, int width, ByteWriter out) {
    if (count > 0) {
      packedRunHeader(count / GROUP, out);
      out.pack(values, from, count, width);
    }
  }

  /** DELTA_BINARY_PACKED, of at least one value. Differences wrap around, as readers expect. */
  static void delta(long[] values, int count, ByteWriter out) {
    out.varint(BLOCK);
    out.varint(BLOCK / MINIBLOCK);
    out.varint(count);
    out.zigzag(values[0]);
    long[] deltas = new long[BLOCK];
    for (int first = 1; first < count; first += BLOCK) {
      int length = Math.min(BLOCK, count - first);
      long smallest = Long.MAX_VALUE;
      for (int i = 0; i < length; i++) {
        deltas[i] = values[first + i] - values[first + i - 1];
        smallest = Math.min(smallest, deltas[i]);
      }
      Arrays.fill(deltas, length, BLOCK, smallest);
      out.zigzag(smallest);
      int widths = out.extend(BLOCK / MINIBLOCK);
      for (int start = 0; start < BLOCK; start += MINIBLOCK) {
        long bits = 0;
        for (int i = start; i < start + MINIBLOCK; i++) {
          deltas[i] -= smallest;
          bits |= deltas[i];
        }
        out.array()[widths++] = (byte) bitWidth(bits);
        out.pack(deltas, start, MINIBLOCK, bitWidth(bits));
      }
    }
  }
}
