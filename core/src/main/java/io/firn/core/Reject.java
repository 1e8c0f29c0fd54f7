package io.firn.core;

/**
 * A record that did not become a row.
 *
 * @param line the line of the fault in the decompressed input, from 1
 * @param column the character of the fault in that line, from 1
 * @param record the record's text; a byte that is not UTF-8 is written {@code \xNN}
 */
public record Reject(long line, long column, String error, String record) {
  /** The cause with its place. */
  public String describe() {
    return "line " + line + ", column " + column + ": " + error;
  }
}
