package io.firn.reader.pick;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.luben.zstd.Zstd;
import io.firn.typeinfer.parquet.DecodedPage;
import io.firn.typeinfer.parquet.PartitionPages;
import io.firn.typeinfer.parquet.PartitionPages.Page;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** A micropartition's local file. Its footer and pages are read through a cache that all share. */
final class OpenPartition implements AutoCloseable {

  private static final int ENTRY_BYTES = 200;

  /** A longer page has a long value, which the executor reads outside the heap. */
  private static final int MOST_PAGE_BYTES = 8 << 20;

  private static final Cache<Key, Cached> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 12)
          .<Key, Cached>weigher((key, cached) -> ENTRY_BYTES + cached.heapBytes())
          .build();

  private enum Kind {
    FOOTER,
    PAGES,
    VALUES
  }

  private record Key(Path path, FileTime modified, Kind kind, long offset) {}

  private record Cached(Object value, int heapBytes) {}

  private interface Reading<T> {
    T read() throws IOException;
  }

  private final Path path;
  private final BasicFileAttributes attributes;
  private @Nullable FileChannel file;

  OpenPartition(Path path) throws IOException {
    this.path = path;
    attributes = Files.readAttributes(path, BasicFileAttributes.class);
  }

  Path path() {
    return path;
  }

  Footer footer() throws IOException {
    return cached(Kind.FOOTER, 0, () -> Footer.of(metadata()), Footer::heapBytes);
  }

  /** The footer as it is stored, for the caller to keep. */
  FileMetaData metadata() throws IOException {
    return PartitionPages.footer(this::read, attributes.size());
  }

  List<Page> pages(Footer.Chunk chunk) throws IOException {
    return cached(
        Kind.PAGES,
        chunk.offset(),
        () -> PartitionPages.ofChunk(this::read, chunk.offset(), chunk.length()),
        pages -> ENTRY_BYTES * pages.size());
  }

  DecodedPage values(Footer.Chunk chunk, Page page) throws IOException {
    return cached(
        Kind.VALUES,
        page.offset(),
        () -> new DecodedPage(page.header(), body(page), chunk.type()),
        DecodedPage::heapBytes);
  }

  byte[] body(Page page) throws IOException {
    PageHeader header = page.header();
    byte[] stored =
        PartitionPages.body(this::read, page.offset(), header.compressed_page_size, header.crc);
    return Zstd.decompress(stored, checked(header.uncompressed_page_size));
  }

  @SuppressWarnings("unchecked") // each kind has one type
  private <T> T cached(Kind kind, long offset, Reading<T> reading, ToIntFunction<T> heapBytes)
      throws IOException {
    Key key = new Key(path, attributes.lastModifiedTime(), kind, offset);
    Cached known = CACHE.getIfPresent(key);
    if (known != null) {
      return (T) known.value();
    }
    T value;
    try {
      value = reading.read();
    } catch (RuntimeException e) {
      throw new IOException(path + " is damaged", e);
    }
    CACHE.put(key, new Cached(value, heapBytes.applyAsInt(value)));
    return value;
  }

  private static int checked(int length) throws IOException {
    if (length < 0 || length > MOST_PAGE_BYTES) {
      throw new IOException("a page or footer has " + length + " bytes");
    }
    return length;
  }

  byte[] read(long offset, int length) throws IOException {
    if (file == null) {
      file = FileChannel.open(path);
    }
    byte[] bytes = new byte[checked(length)];
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      if (file.read(rest, offset + rest.position()) < 0) {
        throw new EOFException(path + " ends early");
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
