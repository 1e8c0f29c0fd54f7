package io.firn.catalog;

/** Ids from a counter, reserved many at a time so that few of them cost a transaction. */
final class IdBlocks {
  private static final int BLOCK = 10_000;

  private final Database database;
  private final Counter counter;
  private long next;
  private long end;

  IdBlocks(Database database, Counter counter) {
    this.database = database;
    this.counter = counter;
  }

  /** The first of {@code count} consecutive ids. Not to be called inside a transaction. */
  synchronized long take(int count) {
    if (next + count > end) {
      int size = Math.max(count, BLOCK);
      next = database.write(handle -> counter.take(handle, size));
      end = next + size;
    }
    next += count;
    return next - count;
  }
}
