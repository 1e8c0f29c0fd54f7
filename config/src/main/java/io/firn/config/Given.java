package io.firn.config;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;

/**
 * One setting as it was written.
 *
 * @param name the dotted name
 * @param origin where it was written, for messages
 */
record Given(String name, String text, String origin) {

  FirnException refuse(String advice) {
    return invalid("%s cannot be '%s' (%s); use %s".formatted(name, text, origin, advice));
  }

  static FirnException invalid(String message) {
    return new FirnException(ErrorCode.INVALID_SETTING, message.replaceAll("\\R", " "));
  }
}
