package io.firn.query.shape;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.core.KeyPath;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The case in which an evolving table first met each key, so that other cases join its column. */
final class Spellings {
  /** Several times the keys that can get a column; the rest keep their own case. */
  private static final int MAX_KEYS = 4096;

  private final LoadingCache<Table, Map<String, String>> byTable;

  Spellings(Tables tables) {
    byTable = Caffeine.newBuilder().maximumSize(128).build(table -> inSchema(tables, table));
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  UnaryOperator<String> of(Table table) {
    Map<String, String> byFolded = byTable.get(table);
    return key ->
        byFolded.size() < MAX_KEYS
            ? byFolded.computeIfAbsent(fold(key), folded -> key)
            : byFolded.getOrDefault(fold(key), key);
  }

  private static Map<String, String> inSchema(Tables tables, Table table) {
    Map<String, String> byFolded = new ConcurrentHashMap<>();
    try (Snapshot snapshot = tables.snapshot(table)) {
      snapshot
          .schema()
          .children(KeyPath.ROOT)
          .forEach(path -> byFolded.putIfAbsent(fold(path.lastKey()), path.lastKey()));
    }
    return byFolded;
  }
}
