package io.firn.query.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;

/**
 * A VARCHAR or VARIANT value that stays in the engine's memory, so that no value can fill the heap.
 * It is valid only until the next row is read.
 */
record LongText(ByteBuffer utf8) {
  /** Shorter values become strings. */
  static final int MIN_BYTES = 32 << 10;

  /** The whole text, unless it could exhaust the heap. */
  String read() {
    Texts.checkLength(utf8.remaining());
    return UTF_8.decode(utf8.duplicate()).toString();
  }

  /**
   * Writes the text a slice at a time.
   *
   * @param escape gets one character per byte, and must change only those that are ASCII
   */
  void writeTo(OutputStream out, UnaryOperator<String> escape) throws IOException {
    byte[] slice = new byte[MIN_BYTES];
    for (ByteBuffer rest = utf8.duplicate(); rest.hasRemaining(); ) {
      int length = Math.min(slice.length, rest.remaining());
      rest.get(slice, 0, length);
      out.write(escape.apply(new String(slice, 0, length, ISO_8859_1)).getBytes(ISO_8859_1));
    }
  }
}
