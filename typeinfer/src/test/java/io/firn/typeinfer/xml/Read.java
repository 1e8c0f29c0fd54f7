package io.firn.typeinfer.xml;

import static io.firn.typeinfer.WrittenOptions.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.config.Settings;
import io.firn.typeinfer.RecordChecker;
import io.firn.typeinfer.format.BadRecord;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.Findings;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.Layout;
import io.firn.typeinfer.format.Opening;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import io.firn.typeinfer.json.SliceParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an XML input gives. {@code rows} and {@code sources} are in step. */
record Read(List<String> rows, List<String> sources, List<BadRecord> bad, List<Layout> layouts) {
  static final Settings.Limits LIMITS = new Settings.Limits(4 << 20, 1000, 1 << 20, 1L << 30);

  Read() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  /** Options are written {@code A=1 B=2}. */
  static Read of(String input, String options) throws IOException {
    return of(input.getBytes(UTF_8), options, 1 << 20, Optional.empty());
  }

  static Read of(byte[] input, String options, int segmentBytes, Optional<String> layout)
      throws IOException {
    Read read = new Read();
    Opening opening =
        new Opening(
            new ByteArrayInputStream(input),
            ByteBuffer.wrap(input, 0, Math.min(input.length, Opening.HEAD_BYTES)),
            options(options),
            FormatHint.NONE,
            layout,
            LIMITS,
            byte[]::new,
            Path.of("target"));
    try (Segmenter segmenter = new XmlFormat().open(opening)) {
      Segment segment;
      do {
        segment = segmenter.next(segmentBytes);
        read.layouts.add(segment.layout());
        segment.scan(LIMITS, false, read.new Collector());
      } while (!segment.last());
    }
    return read;
  }

  /** Each reject as {@code line:column problem}. */
  List<String> problems() {
    return bad.stream()
        .map(BadRecord::reject)
        .map(reject -> reject.line() + ":" + reject.column() + " " + reject.error())
        .toList();
  }

  List<String> rejected() {
    return bad.stream().map(record -> record.reject().record()).toList();
  }

  final class Collector implements Findings.Listener, RecordReader {
    private final RecordChecker checker = new RecordChecker();

    @Override
    public RecordReader readerAt(long offset) {
      return this;
    }

    @Override
    public void counted(byte[] text, int start, int end, long endOffset, boolean wellFormed) {}

    @Override
    public boolean rejected(BadRecord record) {
      return bad.add(record);
    }

    @Override
    public void convertedBy(Conversion conversion) {}

    @Override
    public void read(SliceParser parser, JsonToken first) throws IOException {
      checker.read(parser, first);
      assertThat(checker.wasNormal()).as("no key is repeated").isTrue();
    }

    @Override
    public void accept(
        byte[] json, int start, int end, @Nullable ByteBuffer original, long number) {
      rows.add(new String(json, start, end - start, UTF_8));
      sources.add(UTF_8.decode(requireNonNull(original)).toString());
    }

    @Override
    public void discard() {}
  }
}
