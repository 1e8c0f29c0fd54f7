package io.firn.reader.pick;

import io.firn.typeinfer.parquet.DecodedPage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;

/** Rewrites the pages of a text column with a function of each value. */
final class MappedPages {
  private static final int MOST_BYTES = 16 << 20;

  private final UnaryOperator<byte[]> function;

  MappedPages(Selection.Mapping mapping) {
    function = mapping.newFunction();
  }

  /** Returns the page's new body, and gives its header the new encoding. */
  byte[] map(PageHeader header, byte[] body) throws IOException {
    ByteArrayOutputStream mapped = new ByteArrayOutputStream(body.length);
    boolean isData = header.isSetData_page_header();
    if (isData && header.data_page_header.encoding == Encoding.RLE_DICTIONARY) {
      return body;
    }
    DecodedPage values = new DecodedPage(header, body, Type.BYTE_ARRAY);
    if (isData) {
      int levelBytes = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getInt();
      mapped.write(body, 0, Integer.BYTES + levelBytes);
      header.data_page_header.setEncoding(Encoding.PLAIN);
    }
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < values.count(); i++) {
      byte[] value = function.apply(values.bytes(i));
      if (value.length > MOST_BYTES - mapped.size()) {
        throw new IOException("a page would grow past " + MOST_BYTES + " bytes");
      }
      mapped.writeBytes(length.putInt(0, value.length).array());
      mapped.writeBytes(value);
    }
    return mapped.toByteArray();
  }
}
