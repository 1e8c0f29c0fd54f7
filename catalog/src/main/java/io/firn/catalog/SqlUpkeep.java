package io.firn.catalog;

import java.util.Set;

/** Runs the parts of collection in the order in which each makes work for the next. */
record SqlUpkeep(
    Expiry expiry,
    LoadExpiry loads,
    SurplusLoads surplus,
    DropRecords drops,
    Scrubber scrubber,
    PublishedData published,
    RetiredData retired,
    AbandonedData abandoned,
    ZoneGrouper grouper)
    implements Upkeep {
  @Override
  public boolean collectRetired() {
    boolean expiresSoon = expiry.expireData();
    expiresSoon |= published.expire();
    boolean isRead = retired.collect();
    boolean leavesTraces = scrubber.scrub();
    return expiresSoon || isRead || leavesTraces;
  }

  @Override
  public void collectAbandoned() {
    expiry.expireRecords();
    loads.expire();
    drops.expire();
    abandoned.collect();
  }

  @Override
  public void forgetSurplusLoads() {
    surplus.forget();
  }

  @Override
  public void collectOwn() {
    abandoned.collectOwn();
  }

  @Override
  public void onErasure(Runnable emptyCache) {
    scrubber.onErasure(emptyCache);
  }

  @Override
  public Set<Long> live(Set<Long> partitionIds) {
    return retired.live(partitionIds);
  }

  @Override
  public void groupZones(Table table) {
    grouper.group(table);
  }
}
