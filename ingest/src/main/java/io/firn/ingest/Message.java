package io.firn.ingest;

import io.firn.core.MessageMetadata;
import io.firn.typeinfer.typed.Decoded;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record.
 *
 * @param value backed by an array; null for a tombstone, whose row is JSON null
 * @param decoded null unless the source has decoded the value, or failed to
 */
public record Message(
    @Nullable ByteBuffer value, MessageMetadata metadata, @Nullable Decoded decoded) {}
