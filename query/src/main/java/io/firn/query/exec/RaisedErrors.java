package io.firn.query.exec;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets Java functions fail a query with a code and message of their choice. */
public final class RaisedErrors {
  /** Anchored, because other errors quote users' values and the generated SQL. */
  private static final Pattern MARKED =
      Pattern.compile(
          "Invalid Input Error: (?:[\\w.]+: )?<firn ([A-Z_]+)>(.*?)</firn>", Pattern.DOTALL);

  private RaisedErrors() {}

  /** For a Java function to throw; only the text of an exception passes through the executor. */
  public static RuntimeException exception(ErrorCode code, String message) {
    return new IllegalArgumentException("<firn " + code + ">" + message + "</firn>");
  }

  static Optional<FirnException> find(String executorMessage) {
    Matcher marked = MARKED.matcher(executorMessage);
    if (!marked.lookingAt()) {
      return Optional.empty();
    }
    return Optional.of(new FirnException(ErrorCode.valueOf(marked.group(1)), marked.group(2)));
  }
}
