package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.firn.config.Settings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Puts what is wrong with a record into words that a user can act on. */
final class Faults {
  /** Jackson's advice to programmers, and its places, which count from the record's start. */
  private static final Pattern PARSER_REMARKS =
      Pattern.compile(
          "(?s)( \\(for | \\(start marker|: enable `| \\(enable `| \\(not recognized as| \\(consider enabling).*");

  static final String TRAILING_TEXT = "Unexpected text after the JSON value";

  private Faults() {}

  /** The index of the fault in the parser's input. */
  static int position(JsonProcessingException failure, SliceParser parser) {
    return failure.getLocation() == null
        ? parser.position()
        : (int) failure.getLocation().getByteOffset();
  }

  static String describe(JsonProcessingException failure, Settings.Limits limits) {
    if (failure instanceof StreamConstraintsException) {
      return failure.getOriginalMessage().startsWith("Name length")
          ? "A key is longer than "
              + SliceParser.MAX_KEY_BYTES
              + " bytes; move such text into a value"
          : "The record is nested deeper than limits.nesting (" + limits.nesting() + ")";
    }
    String message = PARSER_REMARKS.matcher(failure.getOriginalMessage()).replaceFirst("");
    // The message may quote half of a surrogate pair.
    return new String(message.getBytes(UTF_8), UTF_8);
  }

  static String notUtf8(byte offending) {
    return "Byte 0x%02X is not valid UTF-8; save the file as UTF-8 or set the ENCODING option"
        .formatted(offending);
  }

  /** The first byte that is not part of a UTF-8 character, or {@code end}. */
  static int firstInvalidByte(byte[] text, int start, int end) {
    int from = ByteSearch.nonAscii(text, start, end);
    ByteBuffer bytes = ByteBuffer.wrap(text, from, end - from);
    CharsetDecoder decoder = UTF_8.newDecoder();
    CharBuffer ignored = CharBuffer.allocate(256);
    CoderResult result = CoderResult.OVERFLOW;
    while (result.isOverflow()) {
      result = decoder.decode(bytes, ignored.clear(), true);
    }
    return bytes.position();
  }

  /** The text with each byte that is not UTF-8 written as {@code \xNN}, so that none is lost. */
  static String readable(byte[] text, int start, int end) {
    int invalid = firstInvalidByte(text, start, end);
    if (invalid == end) {
      return new String(text, start, end - start, UTF_8);
    }
    StringBuilder readable = new StringBuilder();
    int at = start;
    while (invalid < end) {
      readable.append(new String(text, at, invalid - at, UTF_8));
      readable.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(text[invalid]));
      at = invalid + 1;
      invalid = firstInvalidByte(text, at, end);
    }
    return readable.append(new String(text, at, end - at, UTF_8)).toString();
  }
}
