package io.firn.catalog;

import io.firn.core.ZoneMap;
import java.nio.ByteBuffer;

/** A written micropartition that awaits its commit. */
public record NewPartition(
    Content content, boolean typed, long rawBytes, long storedBytes, ZoneMap zones) {
  public sealed interface Content {}

  /** Durable in the object store, under a key from {@link Writes#newPartitionKey}. */
  public record Stored(String objectKey) implements Content {}

  /** Parquet bytes that go into the transaction itself. */
  public record Inline(ByteBuffer bytes) implements Content {}
}
