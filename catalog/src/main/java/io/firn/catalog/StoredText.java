package io.firn.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Users' text as bytes, because no database's text type takes every string. It is UTF-8 or, for a
 * string with a lone surrogate, the byte 0xFF and UTF-16.
 */
final class StoredText {
  private static final byte UTF_16_MARK = (byte) 0xFF;

  private StoredText() {}

  static byte[] encode(String text) {
    if (!hasLoneSurrogate(text)) {
      return text.getBytes(UTF_8);
    }
    ByteBuffer bytes = ByteBuffer.allocate(1 + 2 * text.length()).put(UTF_16_MARK);
    bytes.asCharBuffer().put(text);
    return bytes.array();
  }

  static byte @Nullable [] encode(Optional<String> text) {
    return text.map(StoredText::encode).orElse(null);
  }

  static String decode(byte[] bytes) {
    return bytes.length > 0 && bytes[0] == UTF_16_MARK
        ? ByteBuffer.wrap(bytes).position(1).asCharBuffer().toString()
        : new String(bytes, UTF_8);
  }

  static String read(ResultSet row, String column) throws SQLException {
    return decode(row.getBytes(column));
  }

  static Optional<String> readOptional(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getBytes(column)).map(StoredText::decode);
  }

  static byte[] encodeList(List<String> texts) {
    Encoder encoder = new Encoder();
    texts.forEach(encoder::text);
    return encoder.toBytes();
  }

  static List<String> decodeList(byte[] bytes) {
    List<String> texts = new ArrayList<>();
    for (Decoder decoder = new Decoder(bytes, 0); decoder.hasMore(); ) {
      texts.add(decoder.text());
    }
    return texts;
  }

  /** What stands for the texts in an index. */
  static byte[] hash(String... texts) {
    return Hashing.sha256().hashBytes(encodeList(Arrays.asList(texts))).asBytes();
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int at = 0; at < text.length(); ) {
      int codePoint = text.codePointAt(at);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return true;
      }
      at += Character.charCount(codePoint);
    }
    return false;
  }
}
