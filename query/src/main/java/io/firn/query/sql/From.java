package io.firn.query.sql;

import java.util.List;
import java.util.Optional;

/** A FROM clause as it was written. */
public sealed interface From {
  int at();

  record Alias(Optional<Identifier> name, List<Identifier> columns) {}

  record Table(List<Identifier> name, Alias alias, int at) implements From {}

  record Derived(Query query, boolean lateral, Alias alias, int at) implements From {}

  record Argument(Optional<Identifier> name, Expr value) {}

  record Flatten(List<Argument> arguments, Alias alias, int at) implements From {}

  record CopyHistory(List<Argument> arguments, Alias alias, int at) implements From {}

  /** The records that a COPY is loading. */
  record Stage(StageReference reference, Alias alias, int at) implements From {}

  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** A comma or CROSS JOIN is an inner join with no condition. */
  record Join(
      JoinKind kind,
      From left,
      From right,
      Optional<Expr> on,
      List<Identifier> using,
      boolean natural,
      int at)
      implements From {}
}
