package io.firn.writer;

import io.firn.typeinfer.column.RowRuns;
import java.util.Arrays;
import java.util.BitSet;

/** Walks a column's rows page by page, and writes which of them have a value. */
final class DefinitionLevels {
  /** Roughly what a run and the gap before it cost when written as two repeats. */
  private static final int BITS_PER_RUN = 40;

  private final RowRuns runs;
  private final int totalRows;
  private int run;
  private int row;

  DefinitionLevels(RowRuns runs, int totalRows) {
    this.runs = runs;
    this.totalRows = totalRows;
  }

  /** Writes the levels of the page that holds the next {@code values}, and returns its rows. */
  int writePage(int values, ByteWriter out) {
    int firstRun = run;
    int firstRow = row;
    advance(values);
    int endRun = Math.min(run + 1, runs.runs());
    int lengthAt = out.extend(Integer.BYTES);
    if ((long) (endRun - firstRun) * BITS_PER_RUN <= row - firstRow) {
      writeRepeats(firstRun, endRun, firstRow, out);
    } else {
      writeBitmap(firstRun, endRun, firstRow, out);
    }
    out.setInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
    return row - firstRow;
  }

  /** Moves to the row of the value that follows the next {@code values}, or past the last row. */
  private void advance(int values) {
    int remaining = values;
    for (; run < runs.runs(); run++) {
      int start = Math.max(runs.start(run), row);
      if (remaining < runs.end(run) - start) {
        row = start + remaining;
        return;
      }
      remaining -= runs.end(run) - start;
    }
    row = totalRows;
  }

  private void writeRepeats(int firstRun, int endRun, int firstRow, ByteWriter out) {
    int written = firstRow;
    for (int i = firstRun; i < endRun; i++) {
      int start = Math.max(runs.start(i), firstRow);
      int end = Math.min(runs.end(i), row);
      IntegerEncodings.repeatedRun(0, start - written, 1, out);
      IntegerEncodings.repeatedRun(1, end - start, 1, out);
      written = end;
    }
    IntegerEncodings.repeatedRun(0, row - written, 1, out);
  }

  private void writeBitmap(int firstRun, int endRun, int firstRow, ByteWriter out) {
    BitSet present = new BitSet(row - firstRow);
    for (int i = firstRun; i < endRun; i++) {
      present.set(
          Math.max(runs.start(i), firstRow) - firstRow, Math.min(runs.end(i), row) - firstRow);
    }
    int groups = (row - firstRow + Byte.SIZE - 1) / Byte.SIZE;
    IntegerEncodings.packedRunHeader(groups, out);
    out.write(Arrays.copyOf(present.toByteArray(), groups), 0, groups);
  }
}
