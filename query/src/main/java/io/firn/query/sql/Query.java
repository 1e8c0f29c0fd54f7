package io.firn.query.sql;

import io.firn.query.sql.Expr.SortKey;
import java.util.List;
import java.util.Optional;

/** A query as it was written. */
public sealed interface Query {
  int at();

  record Select(
      boolean distinct,
      List<Item> items,
      Optional<From> from,
      Optional<Expr> where,
      Optional<GroupBy> groupBy,
      Optional<Expr> having,
      List<NamedWindow> windows,
      Optional<Expr> qualify,
      int at)
      implements Query {

    /** {@code SELECT * FROM from}. */
    public static Select all(From from) {
      return of(false, new Star(Optional.empty(), List.of(), from.at()), from);
    }

    public static Select of(boolean distinct, Item item, From from) {
      return of(distinct, List.of(item), from);
    }

    /** With no clause but FROM. */
    public static Select of(boolean distinct, List<Item> items, From from) {
      return new Select(
          distinct,
          items,
          Optional.of(from),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          List.of(),
          Optional.empty(),
          from.at());
    }
  }

  record Values(List<List<Expr>> rows, int at) implements Query {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** A run of one operator, kept flat so that its length costs no stack. */
  record SetOperation(SetOperator operator, boolean all, boolean byName, List<Query> inputs, int at)
      implements Query {}

  record Ordered(
      Query input, List<SortKey> orderBy, Optional<Expr> limit, Optional<Expr> offset, int at)
      implements Query {}

  record With(List<CommonTable> tables, boolean recursive, Query body, int at) implements Query {}

  /** {@code namesItself} if its query reads a table that has its name. */
  record CommonTable(Identifier name, List<Identifier> columns, Query query, boolean namesItself) {}

  sealed interface Item {}

  /** {@code text} names the column when nothing else does. */
  record Single(Expr value, Optional<Identifier> alias, String text) implements Item {}

  record Star(Optional<Identifier> table, List<Identifier> excluded, StarOptions options, int at)
      implements Item {
    public Star(Optional<Identifier> table, List<Identifier> excluded, int at) {
      this(table, excluded, new StarOptions(List.of(), Optional.empty(), List.of(), List.of()), at);
    }
  }

  /** The database and schema before the table, and ILIKE, REPLACE and RENAME. */
  record StarOptions(
      List<Identifier> place,
      Optional<String> like,
      List<Replaced> replaced,
      List<Renamed> renamed) {}

  record Replaced(Expr value, Identifier column) {}

  record Renamed(Identifier from, Identifier to) {}

  record NamedWindow(Identifier name, Expr.Window window) {}

  /** No elements means GROUP BY ALL. */
  record GroupBy(List<GroupElement> elements) {}

  enum GroupKind {
    SETS,
    ROLLUP,
    CUBE
  }

  /** A plain key is one set with one expression. */
  record GroupElement(GroupKind kind, List<List<Expr>> sets) {}
}
