package io.firn.query.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty field, and the empty string is {@code ""}. */
final class CsvResultWriter implements ResultWriter {
  private static final int BATCH_CHARACTERS = 16 * 1024;

  private final List<ResultColumn> columns;
  private final OutputStream out;
  private final StringBuilder batch = new StringBuilder();

  CsvResultWriter(List<ResultColumn> columns, OutputStream out) throws IOException {
    this.columns = columns;
    this.out = out;
    for (int i = 0; i < columns.size(); i++) {
      field(columns.get(i).name());
      endField(i);
    }
  }

  @Override
  public void row(@Nullable Object[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value instanceof Double number) {
        batch.append(NumberOutput.toString(number, true));
      } else if (value instanceof LongText text) {
        batch.append('"');
        writeBatch();
        text.writeTo(out, CsvResultWriter::escape);
        batch.append('"');
      } else if (value != null) {
        field(columns.get(i).text(value));
      }
      endField(i);
    }
  }

  private void field(String text) {
    if (text.isEmpty()
        || text.indexOf('"') >= 0
        || text.indexOf(',') >= 0
        || text.indexOf('\n') >= 0
        || text.indexOf('\r') >= 0) {
      batch.append('"').append(escape(text)).append('"');
    } else {
      batch.append(text);
    }
  }

  private static String escape(String text) {
    return text.replace("\"", "\"\"");
  }

  private void endField(int index) throws IOException {
    batch.append(index == columns.size() - 1 ? '\n' : ',');
    if (batch.length() >= BATCH_CHARACTERS) {
      writeBatch();
    }
  }

  private void writeBatch() throws IOException {
    out.write(batch.toString().getBytes(UTF_8));
    batch.setLength(0);
  }

  @Override
  public void finish(ScanStats stats, long elapsedMillis) throws IOException {
    writeBatch();
  }
}
