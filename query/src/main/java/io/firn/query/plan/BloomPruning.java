package io.firn.query.plan;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.firn.catalog.Partition;
import io.firn.core.BloomFilter;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.plan.Bound.Read;
import io.firn.query.sql.Comparison;
import io.firn.query.value.SqlType;
import io.firn.reader.BloomProbe;
import io.firn.reader.PartitionFiles;
import io.firn.reader.PartitionFiles.Columns;
import io.firn.storage.TableStore;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drops the partitions whose Bloom filters lack every value that a filter asks for. */
final class BloomPruning {
  private static final long CACHED_FILTERS = 100_000;

  /** Asking the catalog would take as long as the rest of a lookup. */
  private static final Cache<StoredFile, Map<Integer, List<BloomFilter>>> PLACES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_FILTERS)
          .<StoredFile, Map<Integer, List<BloomFilter>>>weigher(
              (file, filters) -> 4 + filters.values().stream().mapToInt(List::size).sum())
          .build();

  /** Tells partitions apart even between catalogs. */
  private record StoredFile(long id, Optional<String> objectKey, long bytes, Instant createdAt) {}

  private BloomPruning() {}

  private static Map<StoredFile, Map<Integer, List<BloomFilter>>> places(
      TableScan scan, List<Partition> partitions) {
    Map<StoredFile, Partition> files =
        Maps.uniqueIndex(
            partitions,
            each ->
                new StoredFile(each.id(), each.objectKey(), each.storedBytes(), each.createdAt()));
    return PLACES.getAll(
        files.keySet(),
        missing -> {
          var found =
              scan.snapshot()
                  .bloomFilters(List.copyOf(Maps.filterKeys(files, missing::contains).values()));
          return Maps.toMap(
              Set.<StoredFile>copyOf(missing), file -> found.getOrDefault(file.id(), Map.of()));
        });
  }

  /** Whether the oldest or the middle partition has a filter for the operand. */
  static boolean mayAsk(TableScan scan, List<Partition> partitions, Bound operand) {
    Set<Integer> fieldIds = scan.fieldIds(Operands.parts(operand, Leaf.class).stream());
    return places(scan, List.of(partitions.get(0), partitions.get(partitions.size() / 2)))
        .values()
        .stream()
        .anyMatch(filters -> !Collections.disjoint(filters.keySet(), fieldIds));
  }

  static List<Partition> apply(
      TableScan scan, List<Partition> partitions, Filter filter, Map<Bound, Range> foreign) {
    Set<Integer> fieldIds = scan.fieldIds(filter.tests().flatMap(test -> lookedUp(test, foreign)));
    if (fieldIds.isEmpty()) {
      return partitions;
    }
    Map<Long, Map<Integer, List<BloomFilter>>> filters = new HashMap<>();
    for (List<Partition> batch : Lists.partition(partitions, 1000)) {
      places(scan, batch)
          .forEach(
              (file, all) ->
                  filters.put(file.id(), Map.copyOf(Maps.filterKeys(all, fieldIds::contains))));
    }
    filters.values().removeIf(Map::isEmpty);
    Set<Integer> wanted =
        fieldIds.stream().map(TableStore.Need::bloomFiltersOf).collect(Collectors.toSet());
    Set<Long> lacking = new HashSet<>();
    List<Partition> rest =
        partitions.stream().filter(partition -> filters.containsKey(partition.id())).toList();
    while (!rest.isEmpty()) {
      try (PartitionFiles.Pinned wave =
          scan.storage()
              .files()
              .pin(scan.snapshot(), new Columns(rest, wanted), scan.storage()::check)) {
        for (int i = 0; i < wave.paths().size(); i++) {
          scan.storage().check();
          Partition partition = rest.get(i);
          try (BloomProbe probe =
              new BloomProbe(wave.paths().get(i), requireNonNull(filters.get(partition.id())))) {
            if (!new Ranges(scan, partition.zones(), foreign).mayMatch(filter, probe)) {
              lacking.add(partition.id());
            }
          }
        }
        rest = rest.subList(wave.paths().size(), rest.size());
      }
    }
    return partitions.stream().filter(partition -> !lacking.contains(partition.id())).toList();
  }

  private static Stream<Leaf> lookedUp(Filter test, Map<Bound, Range> foreign) {
    boolean isLookup =
        test instanceof Filter.Joined joined
            ? joined.comparison() == Comparison.EQUAL && foreign.containsKey(joined.key())
            : test instanceof Filter.Compare compare
                && compare.comparison() == Comparison.EQUAL
                && test.operands()
                    .anyMatch(
                        operand -> operand instanceof Constant || foreign.containsKey(operand));
    return test.operands()
        .filter(operand -> isLookup && operand instanceof Read)
        .filter(operand -> operand.type() == SqlType.VARCHAR || operand.type().isNumeric())
        .map(Leaf.class::cast);
  }
}
