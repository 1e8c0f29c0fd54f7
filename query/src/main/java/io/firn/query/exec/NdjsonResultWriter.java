package io.firn.query.exec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object per row, each on a line of its own. */
final class NdjsonResultWriter implements ResultWriter {
  private final List<ResultColumn> columns;
  private final List<SerializableString> keys;
  private final JsonGenerator json;

  NdjsonResultWriter(List<ResultColumn> columns, OutputStream out) throws IOException {
    this.columns = columns;
    keys = distinctKeys(columns);
    json = JsonValues.FACTORY.createGenerator(out);
  }

  /** A reader keeps one value per key, so a repeated name becomes name_2, name_3 and so on. */
  private static List<SerializableString> distinctKeys(List<ResultColumn> columns) {
    Set<String> taken = new HashSet<>();
    columns.forEach(column -> taken.add(column.name()));
    Map<String, Integer> lastSuffixes = new HashMap<>();
    List<SerializableString> keys = new ArrayList<>();
    for (ResultColumn column : columns) {
      String key = column.name();
      if (lastSuffixes.putIfAbsent(key, 1) != null) {
        do {
          key = column.name() + "_" + lastSuffixes.merge(column.name(), 1, Integer::sum);
        } while (!taken.add(key));
      }
      keys.add(new SerializedString(key));
    }
    return keys;
  }

  @Override
  public void row(@Nullable Object[] values) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < values.length; i++) {
      ResultColumn column = columns.get(i);
      Object value = values[i];
      json.writeFieldName(keys.get(i));
      if (value == null || column.type() != ResultType.VARIANT) {
        JsonValues.write(json, column, value);
      } else if (value instanceof LongText text) {
        JsonValues.writeLong(json, "", text, NdjsonResultWriter::onOneLine);
      } else {
        json.writeRawValue(onOneLine((String) value));
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  /** In strict JSON a line break can only be white space between tokens. */
  private static String onOneLine(String json) {
    return json.replace('\n', ' ').replace('\r', ' ');
  }

  @Override
  public void finish(ScanStats stats, long elapsedMillis) throws IOException {
    json.close();
  }
}
