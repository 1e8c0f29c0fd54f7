package io.firn.core;

/** One type at one path: what a typed column holds. */
public record FieldKey(KeyPath path, ValueType type) {}
