package io.firn.ingest;

import io.firn.writer.Packing;

/**
 * Chooses how hard to compress each row group of one load, by whether the cores or the store hold
 * the load up. For any thread.
 */
final class PackingChoice {
  private final int threads;
  private final boolean mayHurry;
  private int waitingForCore;
  private int waitingForStore;

  /** In row groups. One hiccup of the store leaves a row group of each thread waiting. */
  private int storeBehindFor;

  /**
   * Starts with nothing waiting.
   *
   * @param mayHurry whether more bytes may be stored for a while to save time
   */
  PackingChoice(int threads, boolean mayHurry) {
    this.threads = threads;
    this.mayHurry = mayHurry;
  }

  synchronized void segmentRead() {
    waitingForCore++;
  }

  synchronized void segmentTaken() {
    waitingForCore--;
  }

  synchronized void rowGroupEncoded() {
    waitingForStore++;
  }

  synchronized void rowGroupWritten() {
    waitingForStore--;
  }

  /** For a row group that is about to be encoded. */
  synchronized Packing packing() {
    boolean storeKeepsUp = waitingForStore <= threads / 2;
    storeBehindFor = waitingForStore > threads ? storeBehindFor + 1 : 0;
    if (storeBehindFor > threads) {
      return Packing.USUAL;
    }
    return mayHurry && storeKeepsUp && waitingForCore > 0 ? Packing.HASTY : Packing.QUICK;
  }
}
