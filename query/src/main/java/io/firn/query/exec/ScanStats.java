package io.firn.query.exec;

/** How much of its tables a query reads. */
public record ScanStats(long partitionsTotal, long partitionsScanned, long bytesScanned) {
  public static final ScanStats NONE = new ScanStats(0, 0, 0);

  public ScanStats plus(ScanStats other) {
    return new ScanStats(
        partitionsTotal + other.partitionsTotal,
        partitionsScanned + other.partitionsScanned,
        bytesScanned + other.bytesScanned);
  }
}
