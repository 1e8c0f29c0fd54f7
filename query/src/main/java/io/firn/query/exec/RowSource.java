package io.firn.query.exec;

import org.jspecify.annotations.Nullable;

/** Rows that Java produces: the answer to a command, or the content of a system table. */
@FunctionalInterface
public interface RowSource {
  /** Takes one row, whose values have the classes that {@link ResultType} names. */
  @FunctionalInterface
  interface Sink {
    void row(@Nullable Object... values);
  }

  void sendTo(Sink sink);
}
