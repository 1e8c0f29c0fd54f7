package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Utf8;
import io.firn.config.Settings;
import io.firn.core.Reject;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads texts that must each be exactly one record, as the values of Kafka records must. */
public final class MessageScanner {
  private final Settings.Limits limits;
  private final SliceParser parser;

  public MessageScanner(Settings.Limits limits) {
    this.limits = limits;
    this.parser = new SliceParser(limits.nesting());
  }

  /** Has the reader accept the text, or returns why it is no record. */
  public @Nullable Reject scan(byte[] text, int from, int end, RecordReader reader, long number)
      throws IOException {
    int start = ByteSearch.skipWhitespace(text, ByteSearch.skipByteOrderMark(text, from, end), end);
    int nonAscii = ByteSearch.nonAscii(text, start, end);
    if (!Utf8.isWellFormed(text, nonAscii, end - nonAscii)) {
      int invalid = Faults.firstInvalidByte(text, start, end);
      return reject(
          text,
          from,
          end,
          invalid,
          "Byte 0x%02X is not valid UTF-8, so the value is not JSON".formatted(text[invalid]));
    }
    if (start == end) {
      return reject(text, from, end, from, "The value is empty");
    }
    if (end - from > limits.recordBytes()) {
      return reject(
          text,
          from,
          end,
          from,
          "The value is longer than limits.record_bytes (" + limits.recordBytes() + " bytes)");
    }
    try {
      reader.read(parser, parser.startValue(text, start, end));
    } catch (JsonProcessingException failure) {
      reader.discard();
      return reject(
          text,
          from,
          end,
          Math.min(end, Faults.position(failure, parser)),
          Faults.describe(failure, limits));
    }
    int next = ByteSearch.skipWhitespace(text, parser.position(), end);
    if (next < end) {
      reader.discard();
      return reject(text, from, end, next, Faults.TRAILING_TEXT);
    }
    reader.accept(text, start, parser.position(), number);
    return null;
  }

  private static Reject reject(byte[] text, int from, int end, int fault, String problem) {
    TextPosition place = TextPosition.START.after(text, from, Math.max(from, fault));
    return new Reject(place.line(), place.column(), problem, Faults.readable(text, from, end));
  }
}
