package io.firn.reader.pick;

import com.google.common.io.CountingOutputStream;
import com.google.common.io.LittleEndianDataOutputStream;
import io.firn.typeinfer.parquet.DecodedPage;
import io.firn.typeinfer.parquet.PartitionPages.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * The row groups of a copy that has a row for each part of a mapped column's values. Every group is
 * a dictionary and 16-bit codes, which the executor groups and filters without touching the texts.
 */
final class PartGroups {
  private static final int MOST_ROWS = 1 << 18;
  private static final int MOST_ENTRIES = 1 << Character.SIZE;
  private static final int MOST_ENTRY_BYTES = 4 << 20;
  private static final int PACKED_TOGETHER = 8;

  private final Selection.Mapping mapping;
  private final UnaryOperator<byte[]> function;
  private final String name;
  private final CountingOutputStream copy;
  private final List<RowGroup> groups = new ArrayList<>();
  private final Map<ByteBuffer, Integer> codeByText = new HashMap<>();
  private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
  private final ByteBuffer codes =
      ByteBuffer.allocate(MOST_ROWS * Character.BYTES).order(ByteOrder.LITTLE_ENDIAN);

  PartGroups(Selection.Mapping mapping, String name, CountingOutputStream copy) {
    this.mapping = mapping;
    this.function = mapping.newFunction();
    this.name = name;
    this.copy = copy;
  }

  /** Writes the pages, and returns their entries for the footer. */
  List<RowGroup> write(OpenPartition file, int fieldId) throws IOException {
    for (Footer.Group group : file.footer().groups()) {
      Footer.Chunk chunk = group.values(fieldId);
      if (chunk != null) {
        addChunk(file, chunk);
        // Queries count on a stored row group to bound the text that they meet at once.
        endGroup();
      }
    }
    return groups;
  }

  private void addChunk(OpenPartition file, Footer.Chunk chunk) throws IOException {
    DecodedPage dictionary = null;
    for (Page page : file.pages(chunk)) {
      DecodedPage values = new DecodedPage(page.header(), file.body(page), Type.BYTE_ARRAY);
      if (page.header().isSetDictionary_page_header()) {
        dictionary = values;
        continue;
      }
      for (int i = 0; i < values.count(); i++) {
        byte[] value = dictionary == null ? values.bytes(i) : dictionary.bytes(values.code(i));
        for (ByteBuffer part : mapping.parts(function.apply(value))) {
          add(part);
        }
      }
    }
  }

  private void add(ByteBuffer part) throws IOException {
    Integer code = codeByText.get(part);
    if (code == null) {
      byte[] text = new byte[part.remaining()];
      part.get(text);
      code = codeByText.size();
      codeByText.put(ByteBuffer.wrap(text), code);
      new LittleEndianDataOutputStream(entries).writeInt(text.length);
      entries.writeBytes(text);
    }
    codes.putChar((char) (int) code);
    if (!codes.hasRemaining()
        || codeByText.size() == MOST_ENTRIES
        || entries.size() > MOST_ENTRY_BYTES) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    int rows = codes.position() / Character.BYTES;
    if (rows == 0) {
      return;
    }
    long start = copy.getCount();
    writePage(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(codeByText.size(), Encoding.PLAIN)),
        entries);
    long dataStart = copy.getCount();
    writePage(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(rows, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.RLE)),
        dataPage(rows));
    long length = copy.getCount() - start;
    ColumnMetaData column =
        new ColumnMetaData(
                Type.BYTE_ARRAY,
                List.of(Encoding.RLE, Encoding.PLAIN, Encoding.RLE_DICTIONARY),
                List.of(name),
                CompressionCodec.UNCOMPRESSED,
                rows,
                length,
                length,
                dataStart)
            .setDictionary_page_offset(start)
            .setStatistics(new Statistics().setNull_count(0));
    groups.add(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(column)), length, rows));
    codeByText.clear();
    entries.reset();
    codes.clear();
  }

  /** Packed codes of 16 bits are just the bytes that have been gathered. */
  private ByteArrayOutputStream dataPage(int rows) throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    byte[] allPresent = runHeader(rows << 1);
    new LittleEndianDataOutputStream(page).writeInt(allPresent.length + 1);
    page.writeBytes(allPresent);
    page.write(1);
    page.write(Character.SIZE);
    int packs = (rows + PACKED_TOGETHER - 1) / PACKED_TOGETHER;
    page.writeBytes(runHeader(packs << 1 | 1));
    page.write(codes.array(), 0, codes.position());
    page.writeBytes(new byte[(packs * PACKED_TOGETHER - rows) * Character.BYTES]);
    return page;
  }

  /** A varint of three bytes, which holds any run of a group. */
  private static byte[] runHeader(int value) {
    return new byte[] {(byte) (value | 0x80), (byte) (value >> 7 | 0x80), (byte) (value >> 14)};
  }

  private void writePage(PageHeader header, ByteArrayOutputStream body) throws IOException {
    Util.writePageHeader(
        header.setCompressed_page_size(body.size()).setUncompressed_page_size(body.size()), copy);
    body.writeTo(copy);
  }
}
