package io.firn.typeinfer.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.typeinfer.format.InvalidBytes;
import io.firn.typeinfer.format.Opening;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.apache.commons.io.input.XmlStreamReader;

/** The encoding that a document with no byte order mark gives itself. */
final class XmlEncoding {
  static final int HEAD_BYTES = 512;

  /** How each writes the opening bracket, the longer first. */
  private static final List<Map.Entry<String, String>> WIDE =
      List.of(
          Map.entry("<\0\0\0", "UTF-32LE"),
          Map.entry("\0\0\0<", "UTF-32BE"),
          Map.entry("<\0", "UTF-16LE"),
          Map.entry("\0<", "UTF-16BE"));

  private XmlEncoding() {}

  static Charset of(byte[] head) {
    String start = new String(head, 0, Math.min(head.length, HEAD_BYTES), ISO_8859_1);
    return WIDE.stream()
        .filter(wide -> start.startsWith(wide.getKey()))
        .findFirst()
        .map(wide -> Charset.forName(wide.getValue()))
        .orElseGet(() -> checked(declaredIn(start.stripLeading()), head));
  }

  /**
   * Any bytes decode in a one-byte encoding, so a stale declaration would garble text unnoticed.
   */
  private static Charset checked(Charset declared, byte[] head) {
    int end = Math.min(head.length, Opening.HEAD_BYTES);
    // The head may end inside a character.
    while (end > Opening.HEAD_BYTES - 4 && head[end - 1] < 0) {
      end--;
    }
    boolean oneByte = declared.canEncode() && declared.newEncoder().maxBytesPerChar() == 1;
    if (oneByte
        && ByteSearch.nonAscii(head, 0, end) < end
        && InvalidBytes.first(head, 0, end) == end) {
      throw new FirnException(
          ErrorCode.MALFORMED_INPUT,
          "The XML declaration gives "
              + declared
              + ", but the text looks like UTF-8; set the ENCODING option to the right one");
    }
    return declared;
  }

  /** For a declaration that was readable as ASCII. */
  static Charset declaredIn(String start) {
    Matcher declaration = XmlStreamReader.ENCODING_PATTERN.matcher(start);
    if (!declaration.lookingAt()) {
      return UTF_8;
    }
    String name = declaration.group(1).substring(1, declaration.group(1).length() - 1);
    try {
      Charset declared = Charset.forName(name);
      if (declared.equals(ISO_8859_1)) {
        // It differs only where ISO 8859-1 has control codes, and Windows puts quotes and the euro.
        return Charset.forName("windows-1252");
      }
      // Text that was built as UTF-16 or ASCII and saved as UTF-8 keeps its declaration.
      return declared.equals(US_ASCII) || !new String(new byte[] {'<'}, declared).equals("<")
          ? UTF_8
          : declared;
    } catch (IllegalArgumentException e) {
      throw new FirnException(
          ErrorCode.MALFORMED_INPUT,
          "The XML declaration names an unknown encoding (" + name + "); set the ENCODING option",
          e);
    }
  }
}
