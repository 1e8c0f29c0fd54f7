package io.firn.typeinfer.column;

import io.firn.core.Trait;
import io.firn.core.ValueType;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The values of one type at one path. As in an Arrow dense union, the vector holds only the values
 * that are present, and {@link #rows} says where they belong.
 */
public abstract sealed class Column implements AutoCloseable
    permits MarkerColumn, WordColumn, BytesColumn {
  private final ValueType type;
  private final RowRuns rows = new RowRuns();
  private final Map<Trait, Integer> firstRowWithTrait = new EnumMap<>(Trait.class);
  private int count;
  private @Nullable Trait lastMarked;

  Column(ValueType type) {
    this.type = type;
  }

  public static Column of(ValueType type, BufferAllocator allocator) {
    return switch (type) {
      case NULL, HUGE_INTEGER, OBJECT -> new MarkerColumn(type);
      case BOOLEAN, BIGINT, DOUBLE, DATE, TIMESTAMP, TIMESTAMP_TZ ->
          new WordColumn(type, allocator);
      case DECIMAL, VARCHAR, ARRAY -> new BytesColumn(type, allocator, 0);
    };
  }

  public final ValueType type() {
    return type;
  }

  public final int count() {
    return count;
  }

  public final RowRuns rows() {
    return rows;
  }

  /** The traits that were marked. Those that follow from the values are the zone map's to add. */
  public final Set<Trait> traits() {
    return Collections.unmodifiableSet(firstRowWithTrait.keySet());
  }

  public final void mark(Trait trait, int row) {
    if (trait != lastMarked) {
      firstRowWithTrait.putIfAbsent(trait, row);
      lastMarked = trait;
    }
  }

  /** Forgets all that came from {@code firstRow} and later rows. */
  public final void truncate(int firstRow) {
    count -= rows.truncate(firstRow);
    if (!firstRowWithTrait.isEmpty()) {
      firstRowWithTrait.values().removeIf(row -> row >= firstRow);
      lastMarked = null;
    }
  }

  /** Takes the next position in the vector for {@code row}. */
  final int claim(int row) {
    rows.add(row, 1);
    return count++;
  }

  @Override
  public abstract void close();
}
