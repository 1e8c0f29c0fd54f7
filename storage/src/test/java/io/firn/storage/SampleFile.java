package io.firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.FixedColumn;
import io.firn.core.FormatVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** A real Parquet footer over two row groups, whose chunks are filled with their field id. */
final class SampleFile {
  static final int RAW = FixedColumn.RAW.fieldId();
  static final List<Integer> FIELD_IDS = List.of(RAW, 100, 101, 102, 103);
  static final int CHUNK_BYTES = 10_000;

  final byte[] bytes;

  SampleFile(String format) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("PAR1".getBytes(UTF_8));
    List<RowGroup> groups = List.of(rowGroup(out), rowGroup(out));
    List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("root")));
    FIELD_IDS.forEach(id -> schema.add(new SchemaElement("f" + id).setField_id(id)));
    int footerStart = out.size();
    try {
      Util.writeFileMetaData(
          new FileMetaData(1, schema, 2, groups)
              .setKey_value_metadata(
                  List.of(new KeyValue(FormatVersion.FOOTER_KEY).setValue(format))),
          out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size() - footerStart)
            .put("PAR1".getBytes(UTF_8))
            .array());
    bytes = out.toByteArray();
  }

  /** The fields whose chunks are all in a copy of this file. */
  Set<Integer> fieldsIn(Path copy) throws IOException {
    byte[] found = Files.readAllBytes(copy);
    Set<Integer> fieldIds = new HashSet<>(FIELD_IDS);
    for (int chunk = 0; chunk < 2 * FIELD_IDS.size(); chunk++) {
      int start = 4 + chunk * CHUNK_BYTES;
      if (!Arrays.equals(found, start, start + CHUNK_BYTES, bytes, start, start + CHUNK_BYTES)) {
        fieldIds.remove(FIELD_IDS.get(chunk % FIELD_IDS.size()));
      }
    }
    return fieldIds;
  }

  private static RowGroup rowGroup(ByteArrayOutputStream out) {
    List<ColumnChunk> chunks = new ArrayList<>();
    for (int id : FIELD_IDS) {
      chunks.add(
          new ColumnChunk(0)
              .setMeta_data(
                  new ColumnMetaData(
                      Type.INT64,
                      List.of(),
                      List.of("f" + id),
                      CompressionCodec.UNCOMPRESSED,
                      1,
                      CHUNK_BYTES,
                      CHUNK_BYTES,
                      out.size())));
      byte[] chunk = new byte[CHUNK_BYTES];
      Arrays.fill(chunk, (byte) id);
      out.writeBytes(chunk);
    }
    return new RowGroup(chunks, 0, 1);
  }
}
