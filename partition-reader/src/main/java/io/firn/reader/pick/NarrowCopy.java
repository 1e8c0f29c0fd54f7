package io.firn.reader.pick;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import com.google.common.primitives.Ints;
import io.firn.typeinfer.parquet.PartitionPages;
import io.firn.typeinfer.parquet.PartitionPages.Page;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/**
 * A Parquet file with some columns of a micropartition, whose pages are plain and not compressed.
 */
public final class NarrowCopy {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private NarrowCopy() {}

  /** About how large the copy would be. */
  public static long bytes(Path partition, Set<Integer> fieldIds) throws IOException {
    try (OpenPartition file = new OpenPartition(partition)) {
      return file.footer().groups().stream()
          .flatMap(
              group -> fieldIds.stream().flatMap(id -> Stream.ofNullable(group.chunks().get(id))))
          .mapToLong(Footer.Chunk::plainLength)
          .sum();
    }
  }

  /** The partition must have at least one of the columns. */
  public static void write(Path partition, Selection selection, OutputStream output)
      throws IOException {
    CountingOutputStream copy = new CountingOutputStream(output);
    copy.write(MAGIC);
    try (OpenPartition file = new OpenPartition(partition)) {
      FileMetaData footer = file.metadata();
      narrow(footer, selection.fieldIds());
      List<SchemaElement> schema = footer.schema.subList(1, footer.schema.size());
      Optional<Selection.Mapped> inParts = selection.mapped().filter(Selection.Mapped::inParts);
      if (inParts.isPresent()) {
        List<RowGroup> groups =
            new PartGroups(inParts.get().mapping(), schema.get(0).name, copy)
                .write(file, inParts.get().fieldId());
        footer
            .setRow_groups(groups)
            .setNum_rows(groups.stream().mapToLong(RowGroup::getNum_rows).sum());
      } else {
        unpackGroups(file, footer, selection, copy);
      }
      selection
          .mapped()
          .ifPresent(
              mapped ->
                  schema.stream()
                      .filter(column -> column.field_id == mapped.fieldId())
                      .forEach(column -> column.setField_id(mapped.newFieldId())));
      long footerStart = copy.getCount();
      Util.writeFileMetaData(footer, copy);
      copy.write(
          Ints.toByteArray(Integer.reverseBytes(Math.toIntExact(copy.getCount() - footerStart))));
      copy.write(MAGIC);
    } catch (RuntimeException e) {
      throw new IOException(partition + " is damaged", e);
    }
  }

  private static void narrow(FileMetaData footer, Set<Integer> fieldIds) {
    List<SchemaElement> all = footer.schema.subList(1, footer.schema.size());
    int[] kept =
        IntStream.range(0, all.size())
            .filter(i -> fieldIds.contains(all.get(i).field_id))
            .toArray();
    List<SchemaElement> schema = new ArrayList<>(at(kept, all));
    schema.add(0, footer.schema.get(0).setNum_children(kept.length));
    footer.setSchema(schema).setColumn_orders(at(kept, footer.column_orders));
    footer.row_groups.forEach(group -> group.setColumns(at(kept, group.columns)));
  }

  private static <T> List<T> at(int[] indexes, List<T> list) {
    return IntStream.of(indexes).mapToObj(list::get).toList();
  }

  private static void unpackGroups(
      OpenPartition file, FileMetaData footer, Selection selection, CountingOutputStream copy)
      throws IOException {
    for (RowGroup group : footer.row_groups) {
      long start = copy.getCount();
      for (int i = 0; i < group.columns.size(); i++) {
        unpack(
            file,
            group.columns.get(i).meta_data,
            selection.mappingOf(footer.schema.get(i + 1).field_id),
            copy);
      }
      long length = copy.getCount() - start;
      group.setFile_offset(start).setTotal_byte_size(length).setTotal_compressed_size(length);
    }
  }

  private static void unpack(
      OpenPartition file,
      ColumnMetaData column,
      Optional<Selection.Mapping> mapping,
      CountingOutputStream copy)
      throws IOException {
    long start = copy.getCount();
    List<Page> pages =
        PartitionPages.ofChunk(file::read, Footer.start(column), column.total_compressed_size);
    PlainPages plain = new PlainPages(column.type, mapping);
    column.setData_page_offset(start);
    for (Page page : pages) {
      PageHeader header = page.header();
      byte[] body = plain.rewrite(header, file.body(page));
      header.setCompressed_page_size(body.length).setUncompressed_page_size(body.length).unsetCrc();
      Util.writePageHeader(header, copy);
      copy.write(body);
      if (header.isSetDictionary_page_header()) {
        column.setDictionary_page_offset(start).setData_page_offset(copy.getCount());
      }
    }
    long length = copy.getCount() - start;
    column
        .setCodec(CompressionCodec.UNCOMPRESSED)
        .setEncodings(
            column.isSetDictionary_page_offset()
                ? column.encodings
                : List.of(Encoding.RLE, Encoding.PLAIN))
        .setTotal_compressed_size(length)
        .setTotal_uncompressed_size(length);
    column.unsetBloom_filter_offset();
    column.unsetBloom_filter_length();
    if (mapping.isPresent()) {
      column.setStatistics(new Statistics().setNull_count(column.statistics.null_count));
    }
  }
}
