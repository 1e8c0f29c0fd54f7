package io.firn.typeinfer;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.MessageMetadata;
import io.firn.core.RowOrigin;
import io.firn.core.StoredRow;
import io.firn.core.ValueType;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.WordColumn;
import io.firn.typeinfer.csv.FlatRecord;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.NormalJson;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects records as raw text and typed Arrow columns. For one thread. */
public final class BatchBuilder implements AutoCloseable {
  /** The columns are sized once this part of a large batch has been seen. */
  private static final int SAMPLE_PART = 32;

  private static final long LARGE_BYTES = 1 << 20;

  private final PathRegistry registry;
  private final BufferPool pool;
  private final SliceParser ownParser;
  private final BytesColumn raw;
  private final BytesColumn source;
  private final WordColumn rowNumbers;
  private final MessageColumns messages;
  private final List<Batch.OriginRun> origins = new ArrayList<>();

  private final ConversionRuns conversions = new ConversionRuns();
  private final TreeMap<Integer, String> deletions = new TreeMap<>();
  private final long expectedBytes;
  private long sampleEnd;
  private PathTree tree;
  private JsonWalker walker;
  private FlatWalker flatWalker;

  /**
   * Starts an empty batch.
   *
   * @param expectedBytes how much raw text to make room for at once
   */
  public BatchBuilder(PathRegistry registry, BufferPool pool, long expectedBytes) {
    this.registry = registry;
    this.pool = pool;
    this.expectedBytes = expectedBytes;
    sampleEnd = expectedBytes < LARGE_BYTES ? Long.MAX_VALUE : expectedBytes / SAMPLE_PART;
    ownParser = SliceParser.forAcceptedRecords();
    messages = new MessageColumns(pool);
    raw = new BytesColumn(ValueType.VARCHAR, pool, expectedBytes);
    source = new BytesColumn(ValueType.VARCHAR, pool, 0);
    rowNumbers = new WordColumn(ValueType.BIGINT, pool);
    tree = registry.newTree(pool);
    walker = new JsonWalker(tree);
    flatWalker = new FlatWalker(tree);
  }

  public int rows() {
    return raw.count();
  }

  public long rawBytes() {
    return raw.offset(rows());
  }

  /** Adds a record that is known to be well-formed JSON. */
  public void add(RowOrigin origin, long rowNumber, byte[] text) {
    add(origin, rowNumber, ByteBuffer.wrap(text), null);
  }

  public void add(
      RowOrigin origin, long rowNumber, ByteBuffer text, @Nullable MessageMetadata message) {
    add(origin, rowNumber, text, message, null);
  }

  /** The {@code original} is kept as the row's source if it is not the text itself. */
  public void add(
      RowOrigin origin,
      long rowNumber,
      ByteBuffer text,
      @Nullable MessageMetadata message,
      @Nullable ByteBuffer original) {
    noteOrigin(origin);
    int start = text.arrayOffset() + text.position();
    try {
      endRow(
          walk(text, rows(), null),
          text.array(),
          start,
          start + text.remaining(),
          text.equals(original) ? null : original,
          rowNumber);
    } catch (IOException e) {
      throw unreadable(e);
    }
    if (message != null) {
      describeLastRow(message);
    }
  }

  /** Adds an empty row that stands for the deletion of a hybrid table's key. */
  public void addDeletion(RowOrigin origin, long rowNumber, String key) {
    deletions.put(rows(), key);
    add(origin, rowNumber, new byte[] {'{', '}'});
  }

  /** The keys that {@link #addDeletion} was given, by row. */
  public Map<Integer, String> deletions() {
    return deletions;
  }

  /** Adds a row of a partition again. */
  public void add(StoredRow stored) {
    noteOrigin(stored.origin());
    int row = rows();
    byte[] original = stored.source();
    walkStored(stored.raw(), original, row);
    rowNumbers.add(row, stored.number());
    raw.add(row, stored.raw(), 0, stored.raw().length);
    if (original != null) {
      source.add(row, original, 0, original.length);
    }
    if (stored.message() != null) {
      describeLastRow(stored.message());
    }
  }

  /** Says what the rows from the next one on were made from. */
  public void convertedBy(Conversion conversion) {
    conversions.note(rows(), conversion);
  }

  public void describeLastRow(MessageMetadata message) {
    messages.add(rows() - 1, message);
  }

  /** A reader that adds the records it accepts, with their numbers in the segment. */
  public RecordReader readerFor(RowOrigin origin) {
    noteOrigin(origin);
    return new RecordReader() {
      private boolean normal;

      @Override
      public void read(SliceParser parser, JsonToken first) throws IOException {
        normal = walker.walk(parser, first, rows(), null);
      }

      @Override
      public void expect(long jsonBytes, long originalBytes) {
        raw.reserve(jsonBytes);
        source.reserve(originalBytes);
      }

      @Override
      public boolean readFlat(FlatRecord record) {
        normal = true;
        return flatWalker.walk(record, rows());
      }

      @Override
      public void convertedBy(Conversion conversion) {
        BatchBuilder.this.convertedBy(conversion);
      }

      @Override
      public void accept(
          byte[] json, int start, int end, @Nullable ByteBuffer original, long number)
          throws IOException {
        endRow(normal, json, start, end, original, number);
      }

      @Override
      public void discard() {
        tree.truncate(rows());
      }
    };
  }

  /** Takes back the rows from {@code firstRow} on, leaving no trace of them. */
  public void truncate(int firstRow) {
    tree.truncate(firstRow);
    raw.truncate(firstRow);
    source.truncate(firstRow);
    rowNumbers.truncate(firstRow);
    messages.truncate(firstRow);
    conversions.truncate(firstRow);
    deletions.tailMap(firstRow).clear();
    dropOriginsFrom(firstRow);
  }

  /**
   * Raises the numbers of the rows from {@code firstRow} on by the records before their segment.
   */
  public void renumber(int firstRow, long recordsBefore) {
    for (int row = firstRow; recordsBefore > 0 && row < rows(); row++) {
      rowNumbers.set(row, rowNumbers.get(row) + recordsBefore);
    }
  }

  /** Settles which paths get columns. The batch is valid until this builder is closed. */
  public Batch finish() {
    dropOriginsFrom(rows());
    Optional<List<Batch.TypedColumn>> typed = registry.admit(tree);
    while (typed.isEmpty()) {
      walkAllAgain();
      typed = registry.admit(tree);
    }
    conversions.mark(typed.get(), raw);
    List<Batch.TypedColumn> columns = registry.withPinned(typed.get(), raw, tree);
    return new Batch(
        raw, source, rowNumbers, origins, messages.topics(), messages.filled(), columns);
  }

  private void noteOrigin(RowOrigin origin) {
    dropOriginsFrom(rows());
    if (origins.isEmpty() || !origins.get(origins.size() - 1).origin().equals(origin)) {
      origins.add(new Batch.OriginRun(rows(), origin));
    }
  }

  private void dropOriginsFrom(int firstRow) {
    while (!origins.isEmpty() && origins.get(origins.size() - 1).firstRow() >= firstRow) {
      origins.remove(origins.size() - 1);
    }
  }

  private void endRow(
      boolean normal, byte[] json, int start, int end, @Nullable ByteBuffer original, long number)
      throws IOException {
    int row = rows();
    rowNumbers.add(row, number);
    if (normal) {
      raw.add(row, json, start, end);
    } else {
      tree.truncate(row);
      NormalJson normalised = NormalJson.of(ownParser, json, start, end);
      // A merge can tell NaN from "NaN" only where the source is the JSON.
      walk(normalised.text(), row, original == null ? normalised.numberEnds() : null);
      raw.add(row, normalised.text().array(), 0, normalised.text().limit());
    }
    if (original != null) {
      int from = original.arrayOffset() + original.position();
      source.add(row, original.array(), from, from + original.remaining());
    } else if (!normal) {
      source.add(row, json, start, end);
    }
    if (rawBytes() > sampleEnd) {
      sampleEnd = Long.MAX_VALUE;
      tree.expectGrowth((double) expectedBytes / rawBytes());
    }
  }

  private void walkStored(byte[] json, byte @Nullable [] original, int row) {
    try {
      walk(
          ByteBuffer.wrap(json),
          row,
          original == null ? null : NormalJson.numberEnds(ownParser, json, original));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private boolean walk(ByteBuffer text, int row, @Nullable BitSet numberEnds) throws IOException {
    int start = text.arrayOffset() + text.position();
    return walker.walk(
        ownParser,
        ownParser.startValue(text.array(), start, start + text.remaining()),
        row,
        numberEnds);
  }

  private void walkAllAgain() {
    tree.close();
    tree = registry.newTree(pool);
    walker = new JsonWalker(tree);
    flatWalker = new FlatWalker(tree);
    int run = 0;
    int sourceIndex = 0;
    for (int row = 0; row < rows(); row++) {
      byte[] original = null;
      if (run < source.rows().runs() && row >= source.rows().start(run)) {
        original = source.get(sourceIndex++, Integer.MAX_VALUE);
        run += row + 1 == source.rows().end(run) ? 1 : 0;
      }
      walkStored(raw.get(row, Integer.MAX_VALUE), original, row);
    }
  }

  private static FirnException unreadable(IOException cause) {
    return new FirnException(
        ErrorCode.INTERNAL, "A record that was accepted no longer parses", cause);
  }

  @Override
  public void close() {
    tree.close();
    raw.close();
    source.close();
    rowNumbers.close();
    messages.close();
  }
}
