package io.firn.writer;

import static java.util.Objects.requireNonNullElseGet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.firn.typeinfer.column.BufferPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.zip.CRC32;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Compresses pages and appends them, with their headers and checksums, to a row group's bytes. */
final class PageWriter implements AutoCloseable {
  /** As a least length of matches, this saves the fast levels a tenth of their time. */
  private static final int FEW_MATCHES = 7;

  /** Shorter ones come by chance in ids and fractions, and cost more bits than they save. */
  private static final int TRUE_MATCHES = 6;

  /** At this level zstd looks for next to no matches, and so only frames a page. */
  private static final int FRAMING_LEVEL = Zstd.minCompressionLevel();

  /** A smaller page says too little about the next ones, and costs little anyway. */
  private static final int TELLING_BYTES = 32 << 10;

  /** Long values may repeat only each other, which fewer would not show. */
  private static final int TELLING_VALUES = 32;

  /** At most so many bytes of a column go the way that its last usual page suggested. */
  private static final int LONGEST_STRETCH = 4 << 20;

  /** Entropy-coded pages may stay, so one odd page must not decide for many. */
  private static final int FIRST_STRETCH = 256 << 10;

  private static final int SMALLEST_TABLE = 6;

  private enum Way {
    USUAL,
    FRAMED,
    /**
     * With next to no search for matches. Prose has many short ones, which cost the fast levels
     * more time than this and save half as much.
     */
    BY_FREQUENCY
  }

  /** More than a header takes, which is known only once its page is compressed. */
  private static final int HEADER_ROOM = 64;

  private static final int FIRST_BYTES = 16 * 1024;

  /** To make a context takes as long as to compress a small batch. */
  private static final Queue<ZstdCompressCtx> IDLE = new ArrayBlockingQueue<>(8);

  /** The start of the next page. */
  final ByteWriter body = new ByteWriter();

  private final OutputBlocks output;
  private final NativeBytes page;
  private final NativeBytes compressed;
  private final ByteWriter header = new ByteWriter();
  private final ZstdCompressCtx zstd;
  private final Packing packing;
  private Way shortcut = Way.USUAL;
  private boolean lastTrialPaid;
  private int stretch;
  private long bytesUntilTrial;
  private long uncompressedBytes;
  private boolean closed;

  PageWriter(Packing packing, BufferPool pool, OutputBlocks output) {
    this.packing = packing;
    zstd = requireNonNullElseGet(IDLE.poll(), ZstdCompressCtx::new);
    zstd.setMinMatch(packing.isFast() ? FEW_MATCHES : packing.isDense() ? TRUE_MATCHES : 0);
    this.output = output;
    page = new NativeBytes(pool, FIRST_BYTES);
    compressed = new NativeBytes(pool, FIRST_BYTES);
  }

  void startColumn() {
    lastTrialPaid = false;
    stretch = 0;
    bytesUntilTrial = 0;
  }

  /** A hasty load's trial is short, since what it mostly learns is not to compress. */
  int nextPageBytes(int usual, long meanValueBytes) {
    boolean inDoubt = packing.isHasty() && bytesUntilTrial <= 0 && !lastTrialPaid;
    long trial = Math.max(2 * TELLING_BYTES, TELLING_VALUES * meanValueBytes);
    return inDoubt ? (int) Math.min(usual, trial) : usual;
  }

  int position() {
    return output.size();
  }

  /** What all pages so far would take uncompressed, with their headers. */
  long uncompressedBytes() {
    return uncompressedBytes;
  }

  /** Adds bytes to the page after those in {@link #body}, without passing through the heap. */
  void append(ArrowBuf source, int start, int length) {
    takeBody();
    page.append(source, start, length);
  }

  void addPages(OutputBlocks pages, long uncompressed) {
    output.takeAll(pages);
    uncompressedBytes += uncompressed;
  }

  void endDataPage(int rows, Encoding encoding) {
    DataPageHeader data = new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE);
    end(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(data));
  }

  void endDictionaryPage(int entries) {
    DictionaryPageHeader dictionary = new DictionaryPageHeader(entries, Encoding.PLAIN);
    end(new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(dictionary));
  }

  private void takeBody() {
    page.append(body);
    body.clear();
  }

  private void end(PageHeader description) {
    takeBody();
    compressed.clear();
    compressed.extend(Math.toIntExact(HEADER_ROOM + Zstd.compressBound(page.size())));
    ByteBuffer target = compressed.view();
    int length = compressPage(target);
    CRC32 checksum = new CRC32();
    checksum.update(target.limit(HEADER_ROOM + length).position(HEADER_ROOM));
    description
        .setUncompressed_page_size(page.size())
        .setCompressed_page_size(length)
        .setCrc((int) checksum.getValue());
    header.clear();
    try {
      Util.writePageHeader(description, header);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    compressed.overwrite(HEADER_ROOM - header.size(), header);
    output.append(compressed, HEADER_ROOM - header.size(), HEADER_ROOM + length);
    uncompressedBytes += header.size() + page.size();
    page.clear();
  }

  private int compressPage(ByteBuffer target) {
    Way way = bytesUntilTrial > 0 ? shortcut : Way.USUAL;
    int level = way == Way.USUAL ? packing.zstdLevel() : way == Way.FRAMED ? FRAMING_LEVEL : 1;
    int length =
        zstd.setLevel(level)
            .setHashLog(way == Way.BY_FREQUENCY ? SMALLEST_TABLE : 0)
            .compressDirectByteBuffer(
                target, HEADER_ROOM, target.limit() - HEADER_ROOM, page.view(), 0, page.size());
    if (way != Way.USUAL) {
      bytesUntilTrial -= page.size();
    } else if (page.size() >= TELLING_BYTES) {
      shortcut = wayAfter((double) length / page.size());
      lastTrialPaid = shortcut == Way.USUAL;
      stretch = lastTrialPaid ? 0 : Math.min(LONGEST_STRETCH, 2 * stretch + FIRST_STRETCH);
      bytesUntilTrial = shortcut == Way.FRAMED ? LONGEST_STRETCH : stretch;
    }
    return length;
  }

  /** For the pages after one of which the usual way left this share. */
  private Way wayAfter(double share) {
    if (packing.isHasty()) {
      return share > 1.0 / 6 ? Way.FRAMED : Way.USUAL;
    }
    return packing.isFast() && share > 2.0 / 3 ? Way.BY_FREQUENCY : Way.USUAL;
  }

  @Override
  public void close() {
    if (!closed && !IDLE.offer(zstd)) {
      zstd.close();
    }
    closed = true;
    page.close();
    compressed.close();
  }
}
