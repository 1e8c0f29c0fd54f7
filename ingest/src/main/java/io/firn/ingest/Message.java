package io.firn.ingest;

import io.firn.core.MessageMetadata;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record.
 *
 * @param value backed by an array; null for a tombstone, whose row is JSON null
 */
public record Message(@Nullable ByteBuffer value, MessageMetadata metadata) {}
