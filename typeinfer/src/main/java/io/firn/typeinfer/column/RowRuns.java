package io.firn.typeinfer.column;

import java.util.Arrays;

/** The rows in which a column has a value, as runs, so that absent rows cost nothing. */
public final class RowRuns {
  /** The start and the end of each run, side by side. */
  private int[] edges = new int[4];

  private int runs;

  // The last run's end is kept here until another run starts: extending it is the common case.
  private int lastEnd = -1;

  public int runs() {
    return runs;
  }

  public int start(int run) {
    return edges[2 * run];
  }

  /** The row after the run's last. */
  public int end(int run) {
    return run == runs - 1 ? lastEnd : edges[2 * run + 1];
  }

  public void add(int row, int length) {
    if (row != lastEnd) {
      startRun(row);
    }
    lastEnd = row + length;
  }

  private void startRun(int row) {
    if (2 * runs == edges.length) {
      edges = Arrays.copyOf(edges, edges.length * (runs < 4096 ? 4 : 2));
    }
    if (runs > 0) {
      edges[2 * runs - 1] = lastEnd;
    }
    edges[2 * runs++] = row;
  }

  /** Forgets the rows from {@code rows} on, and returns how many there were. */
  int truncate(int rows) {
    int removed = 0;
    while (lastEnd > rows) {
      int start = start(runs - 1);
      removed += lastEnd - Math.max(start, rows);
      if (start < rows) {
        lastEnd = rows;
      } else {
        runs--;
        lastEnd = runs == 0 ? -1 : edges[2 * runs - 1];
      }
    }
    return removed;
  }
}
