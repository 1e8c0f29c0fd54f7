package io.firn.typeinfer.csv;

import static io.firn.typeinfer.WrittenOptions.options;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.core.Format;
import io.firn.core.LoadOptions;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.core.TableSchema;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.FormatDetector;
import io.firn.typeinfer.Formats;
import io.firn.typeinfer.PathRegistry;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import io.firn.typeinfer.format.BadRecord;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.Findings;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.Layout;
import io.firn.typeinfer.format.Opening;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * An input taken through detection, cutting and scanning into a batch.
 *
 * @param columns every typed column with its traits and values, by path and type
 * @param largestRaw the most raw text that one segment gave
 */
record Rows(
    List<String> json,
    List<String> sources,
    List<BadRecord> bad,
    Map<String, List<String>> columns,
    Layout layout,
    long largestRaw) {
  static final Settings.Limits LIMITS = new Settings.Limits(1 << 20, 1000, 1 << 20, 1L << 30);
  private static final RowOrigin ORIGIN = new RowOrigin(1, 0, "f");

  /** Options are written {@code A=1 B=2}. */
  static Rows of(String input, String options) throws IOException {
    return of(input.getBytes(UTF_8), "f.csv", options, 1 << 20, false);
  }

  static Rows of(byte[] input, String name, String options, int segmentBytes, boolean mayGrow)
      throws IOException {
    byte[] head = Arrays.copyOf(input, Math.min(input.length, Opening.HEAD_BYTES));
    FormatHint hint = FormatHint.ofFileName(name);
    Opening opening =
        new Opening(
            new ByteArrayInputStream(input),
            ByteBuffer.wrap(head),
            options(options),
            hint,
            Optional.empty(),
            LIMITS,
            byte[]::new,
            Path.of("target"));
    try (BufferPool pool = new BufferPool(0);
        BatchBuilder builder = builder(pool);
        Segmenter segmenter =
            Formats.reader(FormatDetector.detect(head, opening.options(), hint)).open(opening)) {
      Listener listener = new Listener(builder.readerFor(ORIGIN), new ArrayList<>());
      long largestRaw = 0;
      Segment segment;
      do {
        long before = builder.rawBytes();
        segment = segmenter.next(segmentBytes);
        segment.scan(LIMITS, mayGrow, listener);
        largestRaw = Math.max(largestRaw, builder.rawBytes() - before);
      } while (!segment.last());
      Batch batch = builder.finish();
      return new Rows(
          values(batch.raw()),
          values(batch.source()),
          listener.bad(),
          columns(batch),
          segment.layout(),
          largestRaw);
    }
  }

  /** The row of one message, or why it is none. */
  static String ofMessage(String value, String options, Optional<Layout> layout)
      throws IOException {
    LoadOptions parsed = options(options);
    Format format = layout.map(Layout::format).or(parsed::format).orElseThrow();
    byte[] text = value.getBytes(UTF_8);
    try (BufferPool pool = new BufferPool(0);
        BatchBuilder builder = builder(pool)) {
      Reject reject =
          Formats.reader(format)
              .messages(parsed, LIMITS, layout.map(Layout::detail))
              .scan(text, 0, text.length, builder.readerFor(ORIGIN), 1);
      return reject == null ? values(builder.finish().raw()).get(0) : reject.error();
    }
  }

  /** The columns that parsing the rows' JSON gives, as a merge does. */
  Map<String, List<String>> columnsOfJson() {
    try (BufferPool pool = new BufferPool(0);
        BatchBuilder builder = builder(pool)) {
      builder.convertedBy(Conversion.FROM_TEXT);
      json.forEach(row -> builder.add(ORIGIN, 1, row.getBytes(UTF_8)));
      return columns(builder.finish());
    }
  }

  /** Each reject as {@code line: problem}. */
  List<String> problems() {
    return bad.stream()
        .map(record -> record.reject().line() + ": " + record.reject().error())
        .toList();
  }

  List<String> rejected() {
    return bad.stream().map(record -> record.reject().record()).toList();
  }

  private static BatchBuilder builder(BufferPool pool) {
    AtomicInteger lastId = new AtomicInteger(100);
    PathRegistry registry =
        new PathRegistry(
            TableSchema.EMPTY,
            new Settings.Inference(64, 32),
            wanted -> wanted.stream().map(key -> lastId.incrementAndGet()).toList());
    return new BatchBuilder(registry, pool, 0);
  }

  private static Map<String, List<String>> columns(Batch batch) {
    Map<String, List<String>> columns = new HashMap<>();
    for (Batch.TypedColumn typed : batch.typed()) {
      Column column = typed.values();
      columns.put(typed.key() + " " + column.traits(), values(column));
    }
    return columns;
  }

  private static List<String> values(Column column) {
    return IntStream.range(0, column.count()).mapToObj(index -> value(column, index)).toList();
  }

  private static String value(Column column, int index) {
    if (column instanceof BytesColumn bytes) {
      return new String(bytes.get(index, Integer.MAX_VALUE), UTF_8);
    }
    return column instanceof WordColumn words ? Long.toString(words.get(index)) : "";
  }

  private record Listener(RecordReader reader, List<BadRecord> bad) implements Findings.Listener {
    @Override
    public RecordReader readerAt(long offset) {
      return reader;
    }

    @Override
    public void counted(byte[] text, int start, int end, long endOffset, boolean wellFormed) {}

    @Override
    public boolean rejected(BadRecord record) {
      return bad.add(record);
    }
  }
}
