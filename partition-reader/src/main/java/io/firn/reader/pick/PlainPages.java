package io.firn.reader.pick;

import io.firn.typeinfer.parquet.DecodedPage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;

/**
 * Rewrites the pages of one column in the plain encoding, which is the quickest to read but for a
 * dictionary's codes. Those are kept.
 */
final class PlainPages {
  private static final int MOST_BYTES = 16 << 20;

  private final Type type;
  private final Optional<UnaryOperator<byte[]>> mapping;

  /** The {@code mapping} is for a column of text. */
  PlainPages(Type type, Optional<Selection.Mapping> mapping) {
    this.type = type;
    this.mapping = mapping.map(Selection.Mapping::newFunction);
  }

  /** Returns the page's new body, and gives its header the new encoding. */
  byte[] rewrite(PageHeader header, byte[] body) throws IOException {
    boolean isData = header.isSetData_page_header();
    Encoding encoding = isData ? header.data_page_header.encoding : Encoding.PLAIN;
    if (encoding == Encoding.RLE_DICTIONARY || (encoding == Encoding.PLAIN && mapping.isEmpty())) {
      return body;
    }
    DecodedPage values = new DecodedPage(header, body, type);
    ByteArrayOutputStream page = new ByteArrayOutputStream(body.length);
    if (isData) {
      int levelBytes = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getInt();
      page.write(body, 0, Integer.BYTES + levelBytes);
      header.data_page_header.setEncoding(Encoding.PLAIN);
    }
    if (type == Type.BYTE_ARRAY) {
      writeTexts(values, page);
    } else {
      writeWords(values, page);
    }
    return page.toByteArray();
  }

  private void writeTexts(DecodedPage values, ByteArrayOutputStream page) throws IOException {
    UnaryOperator<byte[]> function = mapping.orElse(UnaryOperator.identity());
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < values.count(); i++) {
      byte[] value = function.apply(values.bytes(i));
      if (value.length > MOST_BYTES - page.size()) {
        throw new IOException("a page would grow past " + MOST_BYTES + " bytes");
      }
      page.writeBytes(length.putInt(0, value.length).array());
      page.writeBytes(value);
    }
  }

  private void writeWords(DecodedPage values, ByteArrayOutputStream page) {
    ByteBuffer words =
        ByteBuffer.allocate(values.count() * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < values.count(); i++) {
      if (type == Type.INT32) {
        words.putInt((int) values.word(i));
      } else {
        words.putLong(values.word(i));
      }
    }
    page.write(words.array(), 0, words.position());
  }
}
