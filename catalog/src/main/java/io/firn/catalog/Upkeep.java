package io.firn.catalog;

import java.util.Set;

/** The catalog's share of background work. Each call can be interrupted by a crash and repeated. */
public interface Upkeep {
  /**
   * Deletes the replaced partitions and dropped tables that are past their retention and that no
   * snapshot can read.
   *
   * @return whether some are left for a call within the next few minutes
   */
  boolean collectRetired();

  /**
   * Revokes the leases of silent processes, and deletes what ended leases left uncommitted: files
   * and field ids. Also forgets the records that have served their time.
   */
  void collectAbandoned();

  /** The part of {@link #collectAbandoned} that no other node can do for this one. */
  void collectOwn();

  /** Forgets, soon after this process has added to it, the load history that is past its limit. */
  void forgetSurplusLoads();

  /** Calls the listener once rows that a user removed have been collected. */
  void onErasure(Runnable emptyCache);

  /** Those of the partitions that some table still has. */
  Set<Long> live(Set<Long> partitionIds);

  /** Groups the zone maps of a large table's older partitions, so that pruning reads few. */
  void groupZones(Table table);
}
