package io.firn.query;

import java.math.BigDecimal;

/** The value of one {@code ?} in a statement. It is never read as SQL. */
public sealed interface Parameter {
  record Null() implements Parameter {}

  record Bool(boolean value) implements Parameter {}

  record Numeric(BigDecimal value) implements Parameter {}

  /** Like a string literal, it converts to the number or time that it is compared with. */
  record Text(String value) implements Parameter {}

  /** An array or object as JSON text, which becomes a VARIANT. */
  record Json(String text) implements Parameter {}
}
