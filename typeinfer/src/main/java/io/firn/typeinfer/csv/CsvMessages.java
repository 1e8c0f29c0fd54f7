package io.firn.typeinfer.csv;

import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.CsvOptions;
import io.firn.core.Format;
import io.firn.core.Reject;
import io.firn.typeinfer.format.InvalidBytes;
import io.firn.typeinfer.format.MessageScanner;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads texts that are one row or one line each. */
final class CsvMessages implements MessageScanner {
  private final Format format;
  private final CsvOptions options;
  private final Settings.Limits limits;
  private final boolean replayed;
  private final Fields fields;
  private final SliceParser parser;
  private CsvLayout layout;
  private RowConverter converter;

  /** A layout without names takes any number of fields. */
  CsvMessages(
      Format format,
      CsvLayout layout,
      boolean replayed,
      CsvOptions options,
      Settings.Limits limits) {
    this.format = format;
    this.layout = layout.overruledBy(options.syntax());
    this.replayed = replayed;
    this.options = options;
    this.limits = limits;
    fields = new Fields(this.layout.dialect());
    parser = new SliceParser(limits.nesting());
    converter = new RowConverter(format, this.layout, options);
  }

  @Override
  public @Nullable Reject scan(byte[] text, int from, int end, RecordReader reader, long number)
      throws IOException {

    int invalid =
        ByteSearch.nonAscii(text, from, end) == end ? end : InvalidBytes.first(text, from, end);
    if (invalid < end) {
      return MessageScanner.reject(text, from, end, invalid, InvalidBytes.describe(text[invalid]));
    }
    int start = afterHeader(text, ByteSearch.skipByteOrderMark(text, from, end), end);
    fields.read(text, start, end);
    int recordEnd = fields.end();
    FlatRecord row = converter.row();
    String problem = null;
    if (format == Format.LINES && fields.next() < end) {
      // A message is one event, so a stack trace stays with its first line.
      recordEnd = ByteSearch.trimEnd(text, start, end);
      row.clear();
      row.addString(text, start, recordEnd, false);
      row.finish();
    } else if (format == Format.CSV && start == end) {
      problem = "The value is empty";
    } else if (fields.fault() == null
        && ByteSearch.skipWhitespace(text, fields.next(), end) < end) {
      problem =
          "The value has more than one record; send one in each, or set PARSE_HEADER=TRUE if the first holds the names";
    } else {
      problem = converter.convert(fields);
      row = converter.row();
    }
    problem = problem != null ? problem : row.readInto(reader, parser, limits);
    if (problem != null) {
      return MessageScanner.reject(
          text, from, end, fields.fault() == null ? start : fields.faultAt(), problem);
    }
    reader.accept(
        row.json().bytes(),
        0,
        row.json().length(),
        ByteBuffer.wrap(text, start, recordEnd - start),
        number);
    return null;
  }

  private int afterHeader(byte[] text, int from, int end) {
    int at = from;
    for (int i = 0; !replayed && i < options.rows().skipHeader().orElse(0); i++) {
      at = fields.afterLine(text, at, end);
    }
    if (replayed || format == Format.LINES || !options.rows().parseHeader().orElse(false)) {
      return at;
    }
    fields.read(text, at, end);
    List<String> header = fields.values();
    List<String> names = CsvLayout.names(header, header.size());
    if (!names.equals(layout.names())) {
      layout = CsvLayout.of(layout.dialect(), 0, names);
      converter = new RowConverter(format, layout, options);
    }
    return fields.next();
  }
}
