package io.firn.ingest;

import io.firn.config.Settings;
import io.firn.core.NodeRole;
import io.firn.writer.Packing;
import java.util.function.BooleanSupplier;

/**
 * Chooses how hard to compress each row group of one load or pipe, by whether the cores or the
 * store hold the load up. For any thread.
 */
final class PackingChoice {
  private final int threads;
  private final BooleanSupplier mayHurry;
  private int waitingForCore;
  private int waitingForStore;

  /** In row groups. One hiccup of the store leaves a row group of each thread waiting. */
  private int storeBehindFor;

  /**
   * Starts with nothing waiting.
   *
   * @param mayHurry whether more bytes may be stored for a while to save time
   */
  PackingChoice(int threads, BooleanSupplier mayHurry) {
    this.threads = threads;
    this.mayHurry = mayHurry;
  }

  static PackingChoice of(Services services) {
    Settings settings = services.settings();
    boolean packsLater =
        settings.maintenance().merge() && settings.node().has(NodeRole.MAINTENANCE);
    return new PackingChoice(
        settings.ingest().threads(), () -> packsLater && services.store().hasRoomToSpare());
  }

  synchronized void inputRead() {
    waitingForCore++;
  }

  synchronized void inputTaken() {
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
    return storeKeepsUp && waitingForCore > 0 && mayHurry.getAsBoolean()
        ? Packing.HASTY
        : Packing.QUICK;
  }
}
