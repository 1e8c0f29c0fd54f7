package io.firn.writer;

/**
 * How a row group trades the time of writing for size and for the cost of reading one record.
 *
 * @param recordPageBytes how much raw text goes into one page
 */
public record Packing(int zstdLevel, int recordPageBytes) {
  /** Larger pages would be a tenth smaller, but slower to take one record from. */
  private static final int PAGE_BYTES = 256 << 10;

  private static final int LOOKUP_PAGE_BYTES = 16 << 10;

  /** For loads that wait for a core: only what shrinks to a sixth or less is compressed at all. */
  public static final Packing HASTY = new Packing(-4, PAGE_BYTES);

  /** For loads: faster than level 1, and larger. */
  public static final Packing QUICK = new Packing(-3, PAGE_BYTES);

  /** For merges, whose results may be merged again. */
  public static final Packing USUAL = new Packing(1, PAGE_BYTES);

  /** For partitions that will stay. Higher levels take much longer to save a few percent more. */
  public static final Packing DENSE = new Packing(6, PAGE_BYTES);

  boolean isFast() {
    return zstdLevel < 0;
  }

  boolean isHasty() {
    return zstdLevel <= HASTY.zstdLevel;
  }

  boolean isDense() {
    return zstdLevel >= DENSE.zstdLevel;
  }

  /** The same, for rows that are read one at a time if {@code lookedUp}. */
  public Packing forLookups(boolean lookedUp) {
    return lookedUp ? new Packing(zstdLevel, LOOKUP_PAGE_BYTES) : this;
  }
}
