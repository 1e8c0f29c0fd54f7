package io.firn.storage;

/** The bytes from {@code start} up to, and without, {@code end}. */
record ByteRange(long start, long end) {
  private static final int BLOCK_BYTES = 4096;

  /** The size of the disk blocks that it touches. */
  long diskBytes() {
    return ((end + BLOCK_BYTES - 1) / BLOCK_BYTES - start / BLOCK_BYTES) * BLOCK_BYTES;
  }
}
