package io.firn.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.function.LongPredicate;

/**
 * The snapshots that this process has open. Each holds the epoch known when it was opened, and can
 * read nothing that was retired in or before that epoch.
 */
final class Readers {
  record Pin(long tableId, long epoch) {}

  private final Multiset<Pin> open = HashMultiset.create();
  private long knownEpoch;

  /** Must come before the table's version is read. */
  synchronized Pin pin(long tableId) {
    Pin pin = new Pin(tableId, knownEpoch);
    open.add(pin);
    return pin;
  }

  synchronized void release(Pin pin) {
    open.remove(pin);
  }

  /** Notes an epoch whose transaction has committed. */
  synchronized void advance(long epoch) {
    knownEpoch = Math.max(knownEpoch, epoch);
  }

  /** The last epoch whose retired data no present or future snapshot of the tables reads. */
  synchronized long horizon(LongPredicate tableIds) {
    return open.elementSet().stream()
        .filter(pin -> tableIds.test(pin.tableId()))
        .mapToLong(Pin::epoch)
        .min()
        .orElse(knownEpoch);
  }
}
