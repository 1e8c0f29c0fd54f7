package io.firn.core;

/**
 * A column of a declared table. Such a table stores each row as a JSON object with a key per column
 * that is not SQL NULL, and so is typed, pruned and merged like any other.
 *
 * @param name the key, in the case in which it was declared
 * @param type as SQL shows it, such as {@code DECIMAL(10,2)} or {@code VARIANT}
 */
public record DeclaredColumn(String name, String type, boolean nullable) {}
