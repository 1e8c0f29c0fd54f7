package io.firn.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import io.firn.core.ColumnZone;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.ZoneMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Prunes partitions by their zones, which it reads through a bounded cache. A segment is judged as
 * a whole first, and then only the wanted columns of it are read.
 */
final class ZoneReader {
  private static final long CACHED_BYTES = 64 << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 200;

  /** How many partitions' zone maps are held at once beside the cache. */
  private static final int BATCH = 128;

  private sealed interface Key {}

  private record OfPartition(long partitionId) implements Key {}

  private record OfSegment(long segmentId) implements Key {}

  private record OfColumn(long segmentId, int fieldId) implements Key {}

  /** Only a segment's union needs its rows. */
  private record Zones(ZoneBlock block, long rows) {}

  private final Database database;
  private final Cache<Key, Zones> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_BYTES)
          .<Key, Zones>weigher((key, zones) -> ENTRY_OVERHEAD_BYTES + zones.block().sizeInBytes())
          .build();

  ZoneReader(Database database) {
    this.database = database;
  }

  List<Partition> matching(
      List<PartitionEntry> entries, Set<Integer> fieldIds, Predicate<ZoneMap> mayMatch) {
    List<Partition> matching = new ArrayList<>();
    Map<Long, Boolean> segmentMayMatch = new HashMap<>();
    for (List<PartitionEntry> batch : Lists.partition(entries, BATCH)) {
      Map<Key, Zones> ungrouped = fieldIds.isEmpty() ? Map.of() : ungrouped(batch);
      for (PartitionEntry entry : batch) {
        long segmentId = entry.segmentId();
        ZoneMap zones;
        if (fieldIds.isEmpty()) {
          zones = new ZoneMap(entry.rows(), Map.of());
        } else if (segmentId == PartitionEntry.UNGROUPED) {
          Zones own = ungrouped.get(new OfPartition(entry.id()));
          if (own == null) {
            throw gone("partition " + entry.id());
          }
          zones = select(entry.rows(), fieldIds, own.block()::zone);
        } else if (segmentMayMatch.computeIfAbsent(
            segmentId, id -> mayMatch.test(union(id, fieldIds)))) {
          zones =
              select(
                  entry.rows(),
                  fieldIds,
                  fieldId -> column(segmentId, fieldId).zone(entry.segmentSlot()));
        } else {
          continue;
        }
        if (mayMatch.test(zones)) {
          matching.add(entry.withZones(zones));
        }
      }
    }
    return matching;
  }

  static Map<Long, ZoneBlock> readPartitions(Handle handle, List<Long> ids) {
    return handle
        .createQuery(
            "SELECT partition_id, zones FROM partition_contents WHERE partition_id IN (<ids>)")
        .bindList("ids", ids)
        .map((row, context) -> Map.entry(row.getLong(1), new ZoneBlock(row.getBytes(2))))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  static FirnException gone(String what) {
    return new FirnException(
        ErrorCode.CONCURRENT_CHANGE,
        "The catalog no longer has " + what + "; run the statement again");
  }

  private interface ZoneByField {
    @Nullable ColumnZone zone(int fieldId);
  }

  private static ZoneMap select(long rows, Set<Integer> fieldIds, ZoneByField source) {
    Map<Integer, ColumnZone> columns = new HashMap<>();
    for (Integer fieldId : fieldIds) {
      ColumnZone zone = source.zone(fieldId);
      if (zone != null) {
        columns.put(fieldId, zone);
      }
    }
    return new ZoneMap(rows, columns);
  }

  private Map<Key, Zones> ungrouped(List<PartitionEntry> batch) {
    List<OfPartition> keys =
        batch.stream()
            .filter(entry -> entry.segmentId() == PartitionEntry.UNGROUPED)
            .map(entry -> new OfPartition(entry.id()))
            .toList();
    return cache.getAll(
        keys,
        missing -> {
          List<Long> ids =
              keys.stream().filter(missing::contains).map(OfPartition::partitionId).toList();
          Map<Key, Zones> loaded = new HashMap<>();
          database
              .read(handle -> readPartitions(handle, ids))
              .forEach((id, block) -> loaded.put(new OfPartition(id), new Zones(block, 0)));
          return loaded;
        });
  }

  private ZoneMap union(long segmentId, Set<Integer> fieldIds) {
    Zones union = segment(segmentId);
    return select(union.rows(), fieldIds, union.block()::zone);
  }

  private Zones segment(long segmentId) {
    return cache.get(
        new OfSegment(segmentId),
        key ->
            database
                .readRow(
                    "SELECT zones, row_count FROM zone_segments WHERE id = ?",
                    segmentId,
                    row -> new Zones(new ZoneBlock(row.getBytes(1)), row.getLong(2)))
                .orElseThrow(() -> gone("zone segment " + segmentId)));
  }

  private ZoneBlock column(long segmentId, int fieldId) {
    Key key = new OfColumn(segmentId, fieldId);
    Zones column = cache.getIfPresent(key);
    if (column == null) {
      // An absent zone prunes, so the union must vouch for it: a missing row is not enough.
      boolean absent = segment(segmentId).block().zone(fieldId) == null;
      column = new Zones(absent ? ZoneBlock.EMPTY : readColumn(segmentId, fieldId), 0);
      cache.put(key, column);
    }
    return column.block();
  }

  private ZoneBlock readColumn(long segmentId, int fieldId) {
    String sql = "SELECT zones FROM zone_segment_columns WHERE segment_id = ? AND field_id = ?";
    return database
        .read(handle -> handle.select(sql, segmentId, fieldId).mapTo(byte[].class).findOne())
        .map(ZoneBlock::new)
        .orElseThrow(() -> gone("zone segment " + segmentId));
  }
}
