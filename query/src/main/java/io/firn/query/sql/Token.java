package io.firn.query.sql;

/**
 * @param text the value of a string or quoted name, and otherwise the text as written
 * @param keyword a word in upper case or a symbol; empty for anything that is never syntax
 */
record Token(Kind kind, String text, String keyword, int start, int end) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** {@code @name/path}, as written. */
    STAGE,
    SYMBOL,
    END
  }

  boolean is(String wordOrSymbol) {
    return keyword.equals(wordOrSymbol);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
