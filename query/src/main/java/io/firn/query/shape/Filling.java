package io.firn.query.shape;

import static java.util.Objects.requireNonNull;

import io.firn.core.FileFacts;
import io.firn.core.MessageMetadata;
import io.firn.core.RowShaper;
import io.firn.query.plan.RecordMetadata;
import io.firn.query.plan.StagedRecords.Part;
import io.firn.query.value.Conversions;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A column that takes the whole record, or a piece of its metadata. */
record Filling(StoredColumn column, Part part) {
  void put(RowText row, RowShaper.Source source) {
    column.put(row, part == Part.RECORD ? source.json() : json(value(source, part)));
  }

  /** In the class that the executor takes for the part's type. */
  static @Nullable Object value(RowShaper.Source source, Part part) {
    MessageMetadata message = source.message();
    FileFacts file = source.file();
    return switch (part) {
      case RECORD -> JsonText.string(source.json());
      case FILENAME -> source.origin().fileName();
      case FILE_ROW_NUMBER -> source.number();
      case FILE_LAST_MODIFIED ->
          file == null ? null : file.modified().truncatedTo(ChronoUnit.MICROS);
      case FILE_CONTENT_KEY -> file == null ? null : file.contentKey();
      case LOAD_TIME, START_SCAN_TIME ->
          Conversions.instantOfMicros(source.origin().loadTimeMicros());
      case RECORD_METADATA -> message == null ? null : RecordMetadata.json(message);
    };
  }

  private @Nullable ByteBuffer json(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (value instanceof Instant time) {
      return RowText.utf8(requireNonNull(StoredColumn.spellTime(time, part.type())));
    }
    String text = value.toString();
    return RowText.utf8(part.type() == SqlType.VARCHAR ? JsonText.quote(text) : text);
  }
}
