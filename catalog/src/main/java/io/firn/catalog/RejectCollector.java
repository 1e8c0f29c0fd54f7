package io.firn.catalog;

import io.firn.core.Reject;

/** The rejects of one load on their way to a commit, in bounded memory. For one thread. */
public interface RejectCollector {
  void add(Reject reject);

  /** Makes what went to the object store durable. */
  RejectSet finish();

  /** Deletes what went to the object store. Only for rejects known not to be committed. */
  void discard();
}
