package io.firn.typeinfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

/** Bytes in a text that are not UTF-8. */
public final class InvalidBytes {
  private InvalidBytes() {}

  public static String describe(byte offending) {
    return "Byte 0x%02X is not valid UTF-8; save the file as UTF-8 or set the ENCODING option"
        .formatted(offending);
  }

  /** The first byte that is not part of a UTF-8 character, or {@code end}. */
  public static int first(byte[] text, int start, int end) {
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
  public static String escaped(byte[] text, int start, int end) {
    int invalid = first(text, start, end);
    if (invalid == end) {
      return new String(text, start, end - start, UTF_8);
    }
    StringBuilder readable = new StringBuilder();
    int at = start;
    while (invalid < end) {
      readable.append(new String(text, at, invalid - at, UTF_8));
      readable.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(text[invalid]));
      at = invalid + 1;
      invalid = first(text, at, end);
    }
    return readable.append(new String(text, at, end - at, UTF_8)).toString();
  }
}
