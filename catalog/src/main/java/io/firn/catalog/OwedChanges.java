package io.firn.catalog;

import io.firn.core.FirnException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Changes that give something up, such as a claim, and failed. Nobody else would make them while
 * the lease lives, so they are made again later. Each must be harmless to repeat.
 */
final class OwedChanges {
  private final Database database;
  private final Queue<Consumer<Handle>> owed = new ConcurrentLinkedQueue<>();

  OwedChanges(Database database) {
    this.database = database;
  }

  /** Makes the change now, or else fails and owes it. */
  void make(Consumer<Handle> change) {
    try {
      database.change(change);
    } catch (FirnException e) {
      owe(change);
      throw e;
    }
  }

  void owe(Consumer<Handle> change) {
    owed.add(change);
  }

  /** Fails if the catalog is still unavailable. */
  void settle() {
    for (Consumer<Handle> change = owed.poll(); change != null; change = owed.poll()) {
      make(change);
    }
  }
}
