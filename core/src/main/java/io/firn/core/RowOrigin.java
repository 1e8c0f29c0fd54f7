package io.firn.core;

import org.jspecify.annotations.Nullable;

/**
 * The load that brought a row.
 *
 * @param fileName null for rows that came from no file
 */
public record RowOrigin(long loadId, long loadTimeMicros, @Nullable String fileName) {}
