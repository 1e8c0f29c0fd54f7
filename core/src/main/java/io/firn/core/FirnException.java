package io.firn.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show a user: what failed, where, and what to do next. */
public final class FirnException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public FirnException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public FirnException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
