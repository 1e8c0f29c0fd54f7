package io.firn.query.exec;

import java.util.List;

/** The answer to a statement that needs no executor. */
public record Answer(List<ResultColumn> columns, RowSource rows) {
  public static Answer status(String text) {
    return new Answer(List.of(text("status")), sink -> sink.row(text));
  }

  public static ResultColumn text(String name) {
    return new ResultColumn(name, ResultType.VARCHAR);
  }

  public static ResultColumn integer(String name) {
    return new ResultColumn(name, ResultType.BIGINT);
  }

  public static ResultColumn flag(String name) {
    return new ResultColumn(name, ResultType.BOOLEAN);
  }

  public static ResultColumn time(String name) {
    return new ResultColumn(name, ResultType.TIMESTAMP_TZ);
  }
}
