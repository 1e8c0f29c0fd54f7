package io.firn.catalog;

/** The catalog's share of background work. Each call can be interrupted by a crash and repeated. */
public interface Upkeep {
  /**
   * Deletes the replaced partitions and dropped tables that no snapshot can read.
   *
   * @return whether some are left for a later call
   */
  boolean collectRetired();

  /**
   * Revokes the leases of silent processes, and deletes what ended leases left uncommitted: files
   * and field ids. Also forgets expired idempotency keys and commit ids.
   */
  void collectAbandoned();

  /** Groups the zone maps of a large table's older partitions, so that pruning reads few. */
  void groupZones(Table table);
}
