package io.firn.typeinfer.column;

import java.util.Arrays;

/** The rows in which a column has a value, as runs, so that absent rows cost nothing. */
public final class RowRuns {
  private int[] starts = new int[2];
  private int[] ends = new int[2];
  private int runs;

  // The last run's end is kept here until another run starts: extending it is the common case.
  private int lastEnd = -1;

  public int runs() {
    return runs;
  }

  public int start(int run) {
    return starts[run];
  }

  /** The row after the run's last. */
  public int end(int run) {
    return run == runs - 1 ? lastEnd : ends[run];
  }

  public void add(int row, int length) {
    if (row != lastEnd) {
      startRun(row);
    }
    lastEnd = row + length;
  }

  private void startRun(int row) {
    if (runs == starts.length) {
      starts = Arrays.copyOf(starts, runs * 2);
      ends = Arrays.copyOf(ends, runs * 2);
    }
    if (runs > 0) {
      ends[runs - 1] = lastEnd;
    }
    starts[runs++] = row;
  }

  /** Forgets the rows from {@code rows} on, and returns how many there were. */
  int truncate(int rows) {
    int removed = 0;
    while (lastEnd > rows) {
      int start = starts[runs - 1];
      removed += lastEnd - Math.max(start, rows);
      if (start < rows) {
        lastEnd = rows;
      } else {
        runs--;
        lastEnd = runs == 0 ? -1 : ends[runs - 1];
      }
    }
    return removed;
  }
}
