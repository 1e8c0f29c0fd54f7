package io.firn.query.exec;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object with the columns, the rows as arrays, and the statistics. */
final class JsonResultWriter implements ResultWriter {
  private final List<ResultColumn> columns;
  private final JsonGenerator json;

  JsonResultWriter(List<ResultColumn> columns, OutputStream out) throws IOException {
    this.columns = columns;
    json = JsonValues.FACTORY.createGenerator(out);
    json.writeStartObject();
    json.writeArrayFieldStart("columns");
    for (ResultColumn column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.typeName());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("rows");
  }

  @Override
  public void row(@Nullable Object[] values) throws IOException {
    json.writeStartArray();
    for (int i = 0; i < values.length; i++) {
      JsonValues.write(json, columns.get(i), values[i]);
    }
    json.writeEndArray();
  }

  @Override
  public void finish(ScanStats stats, long elapsedMillis) throws IOException {
    json.writeEndArray();
    json.writeObjectFieldStart("stats");
    json.writeNumberField("partitionsTotal", stats.partitionsTotal());
    json.writeNumberField("partitionsScanned", stats.partitionsScanned());
    json.writeNumberField("bytesScanned", stats.bytesScanned());
    json.writeNumberField("elapsedMs", elapsedMillis);
    json.writeEndObject();
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
  }
}
