package io.firn.core;

import org.jspecify.annotations.Nullable;

/**
 * Where a Kafka record came from: what RECORD_METADATA shows.
 *
 * @param timeMillis negative if the record has no time
 * @param appendTime whether the broker set the time (LogAppendTime), not the producer (CreateTime)
 * @param key as JSON: a string, or an object with the key {@code base64} if it is not UTF-8
 * @param headers a JSON object of values written like the key; a repeated header has an array
 */
public record MessageMetadata(
    String topic,
    int partition,
    long offset,
    long timeMillis,
    boolean appendTime,
    @Nullable String key,
    @Nullable String headers) {}
