package io.firn.catalog;

import io.firn.core.ZoneMap;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A committed micropartition.
 *
 * @param id unique over all tables, and never reused
 * @param objectKey empty while the bytes are held inside the catalog
 * @param typed false if the file has only the fixed columns; its zone map is complete either way
 */
public record Partition(
    long id,
    Optional<String> objectKey,
    boolean typed,
    long rawBytes,
    long storedBytes,
    Instant createdAt,
    ZoneMap zones) {
  private static final AtomicLong LAST_UNSTORED_ID = new AtomicLong();

  /**
   * For a partition that lives only in memory. The catalog gives no id below zero, and as files are
   * cached by id, all such partitions must take theirs here.
   */
  public static long newUnstoredId() {
    return LAST_UNSTORED_ID.decrementAndGet();
  }
}
