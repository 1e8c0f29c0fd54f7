package io.firn.query.sql;

import java.util.Arrays;
import java.util.Optional;

/** The comparison operators. */
public enum Comparison {
  EQUAL("="),
  NOT_EQUAL("<>"),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">="),
  DISTINCT("IS DISTINCT FROM"),
  NOT_DISTINCT("IS NOT DISTINCT FROM");

  private final String symbol;

  Comparison(String symbol) {
    this.symbol = symbol;
  }

  static Optional<Comparison> ofSymbol(String symbol) {
    String standard = symbol.equals("!=") ? "<>" : symbol;
    return Arrays.stream(values()).filter(each -> each.symbol.equals(standard)).findFirst();
  }

  public String symbol() {
    return symbol;
  }

  /** Whether it asks only if two values are the same, and not which is the larger. */
  public boolean isEquality() {
    return this == EQUAL || this == NOT_EQUAL || this == DISTINCT || this == NOT_DISTINCT;
  }

  public Comparison negated() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      case DISTINCT -> NOT_DISTINCT;
      case NOT_DISTINCT -> DISTINCT;
    };
  }
}
