package io.firn.query.plan;

/** A FROM clause or a part of one. */
public interface Input {
  /**
   * Writes the input with the columns asked of it so far, so whatever uses it is written first. All
   * column names are unique in the statement, and none is qualified.
   *
   * @param filter rows that fail it will be dropped, so they may be left out
   */
  String sql(SqlWriter writer, Filter filter);
}
