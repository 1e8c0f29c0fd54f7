package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import io.firn.core.Pin;
import io.firn.core.ZoneMap;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The earlier rows of merged partitions, written as partitions that live only in memory. */
final class Cuts {
  private static final long CACHED_BYTES = 64 << 20;
  private static final Duration LIFETIME = Duration.ofSeconds(30);

  record Cut(long id, Instant createdAt, NewPartition written) {
    Partition withZones(Set<Integer> fieldIds) {
      ZoneMap all = written.zones();
      return new Partition(
          id,
          Optional.empty(),
          written.typed(),
          written.rawBytes(),
          written.storedBytes(),
          createdAt,
          new ZoneMap(all.rows(), Map.copyOf(Maps.filterKeys(all.columns(), fieldIds::contains))));
    }

    byte[] bytes() {
      ByteBuffer content = ((NewPartition.Inline) written.content()).bytes().duplicate();
      byte[] bytes = new byte[content.remaining()];
      content.get(bytes);
      return bytes;
    }
  }

  private record Key(long tableId, long partitionId, BitSet rows, List<Pin> pins) {}

  private final Cache<Key, Cut> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterAccess(LIFETIME)
          .maximumWeight(CACHED_BYTES)
          .<Key, Cut>weigher((key, cut) -> Math.toIntExact(cut.written().storedBytes()))
          .build();
  private volatile TimeTravel.@Nullable Cutter cutter;

  void use(TimeTravel.Cutter given) {
    cutter = given;
  }

  Cut of(Snapshot snapshot, Partition whole, BitSet rows) {
    return cache.get(
        new Key(snapshot.table().id(), whole.id(), rows, snapshot.table().pins()),
        key ->
            new Cut(
                Partition.newUnstoredId(),
                whole.createdAt(),
                requireNonNull(cutter, "cutWith has not been called").cut(snapshot, whole, rows)));
  }

  void forgetAll() {
    cache.invalidateAll();
  }
}
