package io.firn.writer;

import io.firn.core.Bounds;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.RowRuns;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.format.Encoding;

/** Turns the columns of one row group into pages, and summarises their values on the way. */
final class ChunkEncoder implements AutoCloseable {
  private static final int PAGE_BYTES = 1 << 20;

  /** At the fast levels a page is a trial of how to compress the next ones, so it is short. */
  private static final int FAST_PAGE_BYTES = 128 << 10;

  /** What is known of a column before any of it is written. */
  private record Analysis(DistinctValues distinct, Bounds bounds, Encoding encoding) {}

  private final int rows;
  private final Packing packing;
  private final PageWriter pages;
  private final ValueEncoder values;
  private final Dictionary dictionary = new Dictionary();

  private int chunkStart;
  private long uncompressedAtStart;

  ChunkEncoder(int rows, Packing packing, BufferPool pool, OutputBlocks output) {
    this.packing = packing;
    this.rows = rows;
    this.pages = new PageWriter(packing, pool, output);
    this.values = new ValueEncoder(pages);
  }

  Chunk encode(ColumnSpec spec, Column column) {
    return write(spec, column, analyse(column));
  }

  /** For whole records, which do not repeat and whose bounds would tell nothing. */
  Chunk encodeRecords(ColumnSpec spec, BytesColumn column) {
    startChunk();
    writePages(
        column,
        new DefinitionLevels(column.rows(), rows),
        0,
        column.count(),
        Encoding.DELTA_LENGTH_BYTE_ARRAY,
        packing.recordPageBytes());
    return endRecords(spec, column);
  }

  /**
   * Writes some of a column that has a record in every row, and returns the uncompressed size so
   * far.
   */
  long addRecords(BytesColumn records, int first, int count) {
    RowRuns all = new RowRuns();
    all.add(0, count);
    writePages(
        records,
        new DefinitionLevels(all, count),
        first,
        first + count,
        Encoding.DELTA_LENGTH_BYTE_ARRAY,
        packing.recordPageBytes());
    return pages.uncompressedBytes();
  }

  /** Appends what {@link #addRecords} of another encoder wrote. */
  void addPages(OutputBlocks encoded, long uncompressedBytes) {
    pages.addPages(encoded, uncompressedBytes);
  }

  Chunk endRecords(ColumnSpec spec, BytesColumn column) {
    Analysis analysis =
        new Analysis(
            DistinctValues.all(column.count()),
            new Bounds.Unknown(),
            Encoding.DELTA_LENGTH_BYTE_ARRAY);
    return endChunk(spec, summary(column, analysis, chunkBytes()), analysis.encoding(), chunkStart);
  }

  /**
   * For a column that is constant over runs of rows.
   *
   * @param perRun a value, or none, for each run, as if the runs were rows
   * @param firstRow where each run starts; it is also asked where the one after the last would
   */
  Chunk encodeRuns(ColumnSpec spec, Column perRun, IntUnaryOperator firstRow) {
    startChunk();
    // With a value for every run in the dictionary, a run's code is its index.
    boolean coded = dictionary.build(perRun);
    int entries = coded ? dictionary.entries() : perRun.count();
    values.plain(perRun, entries, coded ? dictionary::firstValue : IntUnaryOperator.identity());
    pages.endDictionaryPage(entries);
    int dataOffset = pages.position();

    RowRuns runs = perRun.rows();
    RowRuns present = new RowRuns();
    int count = 0;
    for (int i = 0; i < runs.runs(); i++) {
      int length = firstRow.applyAsInt(runs.end(i)) - firstRow.applyAsInt(runs.start(i));
      present.add(firstRow.applyAsInt(runs.start(i)), length);
      count += length;
    }
    new DefinitionLevels(present, rows).writePage(count, pages.body);
    int width = values.codeWidth(entries);
    int value = 0;
    for (int i = 0; i < runs.runs(); i++) {
      for (int run = runs.start(i); run < runs.end(i); run++, value++) {
        int length = firstRow.applyAsInt(run + 1) - firstRow.applyAsInt(run);
        IntegerEncodings.repeatedRun(
            coded ? dictionary.code(value) : value, length, width, pages.body);
      }
    }
    pages.endDataPage(rows, Encoding.RLE_DICTIONARY);
    Bounds bounds = Extremes.of(perRun, perRun.count(), IntUnaryOperator.identity());
    ColumnSummary summary =
        new ColumnSummary(
            count,
            dictionary.distinctValues(perRun.count()),
            chunkBytes(),
            bounds,
            Extremes.traits(perRun, bounds));
    return endChunk(spec, summary, Encoding.RLE_DICTIONARY, dataOffset);
  }

  /** For a column that other row groups of the file have and this one has not. */
  Chunk encodeNulls(ColumnSpec spec) {
    startChunk();
    new DefinitionLevels(new RowRuns(), rows).writePage(0, pages.body);
    pages.endDataPage(rows, Encoding.PLAIN);
    ColumnSummary summary =
        new ColumnSummary(0, DistinctValues.all(0), chunkBytes(), new Bounds.Unknown(), Set.of());
    return endChunk(spec, summary, Encoding.PLAIN, chunkStart);
  }

  /** The summary of a column that is not written. */
  ColumnSummary summarise(Column column) {
    return summary(column, analyse(column), 0);
  }

  private Analysis analyse(Column column) {
    if (!EncodingChoice.mayUseDictionary(column)) {
      Bounds bounds = Extremes.of(column, column.count(), IntUnaryOperator.identity());
      long distinct = bounds instanceof Bounds.Longs range ? range.max() - range.min() + 1 : 1;
      return new Analysis(DistinctValues.firstIntegers(distinct), bounds, Encoding.PLAIN);
    }
    boolean coded = dictionary.build(column);
    return new Analysis(
        dictionary.distinctValues(column.count()),
        coded
            ? Extremes.of(column, dictionary.entries(), dictionary::firstValue)
            : Extremes.of(column, column.count(), IntUnaryOperator.identity()),
        coded && EncodingChoice.prefersDictionary(column, dictionary.entries())
            ? Encoding.RLE_DICTIONARY
            : EncodingChoice.withoutDictionary(column));
  }

  private Chunk write(ColumnSpec spec, Column column, Analysis analysis) {
    startChunk();
    if (analysis.encoding() == Encoding.RLE_DICTIONARY) {
      values.plain(column, dictionary.entries(), dictionary::firstValue);
      pages.endDictionaryPage(dictionary.entries());
    }
    int dataOffset = pages.position();
    writePages(
        column,
        new DefinitionLevels(column.rows(), rows),
        0,
        column.count(),
        analysis.encoding(),
        packing.isFast() ? FAST_PAGE_BYTES : PAGE_BYTES);
    return endChunk(spec, summary(column, analysis, chunkBytes()), analysis.encoding(), dataOffset);
  }

  private void writePages(
      Column column,
      DefinitionLevels levels,
      int first,
      int end,
      Encoding encoding,
      int pageBytes) {
    boolean coded = encoding == Encoding.RLE_DICTIONARY;
    int from = first;
    while (from < end) {
      int count = Math.min(ValueEncoder.PAGE_VALUES, end - from);
      if (!coded && column instanceof BytesColumn texts) {
        count = texts.valuesWithin(pages.nextPageBytes(pageBytes, texts.meanLength()), from, count);
      }
      int pageRows = levels.writePage(count, pages.body);
      if (coded) {
        values.codes(dictionary, from, count);
      } else {
        values.write(column, encoding, from, count);
      }
      pages.endDataPage(pageRows, encoding);
      from += count;
    }
  }

  private static ColumnSummary summary(Column column, Analysis analysis, long storedBytes) {
    return new ColumnSummary(
        column.count(),
        analysis.distinct(),
        storedBytes,
        analysis.bounds(),
        Extremes.traits(column, analysis.bounds()),
        column.digits());
  }

  private void startChunk() {
    pages.startColumn();
    chunkStart = pages.position();
    uncompressedAtStart = pages.uncompressedBytes();
  }

  private int chunkBytes() {
    return pages.position() - chunkStart;
  }

  private Chunk endChunk(
      ColumnSpec spec, ColumnSummary summary, Encoding encoding, int dataOffset) {
    return new Chunk(
        spec,
        summary,
        encoding,
        chunkStart,
        dataOffset,
        pages.uncompressedBytes() - uncompressedAtStart);
  }

  @Override
  public void close() {
    pages.close();
  }
}
