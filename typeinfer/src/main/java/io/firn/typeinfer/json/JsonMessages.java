package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Utf8;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.Reject;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.InvalidBytes;
import io.firn.typeinfer.format.MessageScanner;
import io.firn.typeinfer.format.RecordReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads texts that must each be exactly one record, as the values of Kafka records must. */
final class JsonMessages implements MessageScanner {
  private final Settings.Limits limits;
  private final SliceParser parser;

  JsonMessages(Settings.Limits limits) {
    this.limits = limits;
    this.parser = new SliceParser(limits.nesting());
  }

  @Override
  public @Nullable Reject scan(byte[] text, int from, int end, RecordReader reader, long number)
      throws IOException {
    int start = ByteSearch.skipWhitespace(text, ByteSearch.skipByteOrderMark(text, from, end), end);
    int nonAscii = ByteSearch.nonAscii(text, start, end);
    if (!Utf8.isWellFormed(text, nonAscii, end - nonAscii)) {
      int invalid = InvalidBytes.first(text, start, end);
      return MessageScanner.reject(
          text,
          from,
          end,
          invalid,
          "Byte 0x%02X is not valid UTF-8, so the value is not JSON".formatted(text[invalid]));
    }
    if (start == end) {
      return MessageScanner.reject(text, from, end, from, "The value is empty");
    }

    try {
      reader.convertedBy(Conversion.NONE);
      reader.read(parser, parser.startValue(text, start, end));
    } catch (JsonProcessingException failure) {
      reader.discard();
      return MessageScanner.reject(
          text,
          from,
          end,
          Math.min(end, Faults.position(failure, parser)),
          Faults.describe(failure, limits));
    }
    int next = ByteSearch.skipWhitespace(text, parser.position(), end);
    if (next < end) {
      reader.discard();
      return MessageScanner.reject(text, from, end, next, Faults.TRAILING_TEXT);
    }
    reader.accept(text, start, parser.position(), null, number);
    return null;
  }
}
