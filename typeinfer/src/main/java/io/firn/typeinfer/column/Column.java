package io.firn.typeinfer.column;

import io.firn.core.Digits;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The values of one type at one path. As in an Arrow dense union, the buffers hold only the values
 * that are present, and {@link #rows} says where they belong.
 */
public abstract sealed class Column implements AutoCloseable
    permits MarkerColumn, WordColumn, BytesColumn {
  private static final List<Trait> TRAITS = List.of(Trait.values());
  private static final int NEVER = Integer.MAX_VALUE;

  private final ValueType type;
  private final RowRuns rows = new RowRuns();
  private final int[] firstRowByTrait = new int[TRAITS.size()];
  private int count;
  private Optional<Digits> digits = Optional.empty();
  private boolean closed;

  Column(ValueType type) {
    this.type = type;
    Arrays.fill(firstRowByTrait, NEVER);
  }

  public static Column of(ValueType type, BufferPool pool) {
    return switch (type) {
      case NULL, HUGE_INTEGER, OBJECT -> new MarkerColumn(type);
      case BOOLEAN, BIGINT, DOUBLE, DATE, TIMESTAMP, TIMESTAMP_TZ -> new WordColumn(type, pool);
      case DECIMAL, VARCHAR, ARRAY -> new BytesColumn(type, pool, 0);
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
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    for (int i = 0; i < firstRowByTrait.length; i++) {
      if (firstRowByTrait[i] != NEVER) {
        traits.add(TRAITS.get(i));
      }
    }
    return traits;
  }

  @SuppressWarnings("EnumOrdinal") // this runs for every value that has the trait
  public final void mark(Trait trait, int row) {
    firstRowByTrait[trait.ordinal()] = Math.min(firstRowByTrait[trait.ordinal()], row);
  }

  /** See {@link io.firn.core.ColumnZone#digits}. */
  public final Optional<Digits> digits() {
    return digits;
  }

  public final void setDigits(Digits size) {
    digits = Optional.of(size);
  }

  /** Forgets all that came from {@code firstRow} and later rows. */
  public void truncate(int firstRow) {
    count -= rows.truncate(firstRow);
    for (int i = 0; i < firstRowByTrait.length; i++) {
      firstRowByTrait[i] = firstRowByTrait[i] < firstRow ? firstRowByTrait[i] : NEVER;
    }
  }

  /** Takes the next position in the buffers for {@code row}. */
  final int claim(int row) {
    rows.add(row, 1);
    return count++;
  }

  /** Makes room at once for so many times what the column holds, to save growing step by step. */
  public void expectGrowth(double factor) {}

  abstract void release();

  @Override
  public final void close() {
    if (!closed) {
      closed = true;
      release();
    }
  }
}
