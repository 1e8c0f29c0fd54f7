package io.firn.query.value;

import io.firn.core.KeyPath;
import io.firn.query.exec.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that FLATTEN makes of one value. A Java function cannot return a list, so they come as
 * one text that the executor splits at two control characters, which JSON never holds bare.
 */
public final class Flattener {
  public static final char ROW_SEPARATOR = 0x1E;
  public static final char FIELD_SEPARATOR = 0x1F;

  /** The columns of FLATTEN, in order. KEY and PATH are written as JSON strings. */
  public enum Field {
    SEQ,
    KEY,
    PATH,
    INDEX,
    VALUE,
    THIS
  }

  public enum Mode {
    OBJECT,
    ARRAY,
    BOTH
  }

  /**
   * What to flatten and what to write of it.
   *
   * @param path what the PATH column starts with
   * @param fields the columns to write, at least one
   */
  public record Request(String path, boolean recursive, Mode mode, List<Field> fields) {
    public String encode() {
      List<String> parts = new ArrayList<>(List.of(path, String.valueOf(recursive), mode.name()));
      fields.forEach(field -> parts.add(field.name()));
      return JsonText.encode(JsonText.steps(parts));
    }

    static Request decode(String encoded) {
      List<String> parts =
          JsonText.decode(encoded).stream().map(step -> ((JsonText.Key) step).name()).toList();
      return new Request(
          parts.get(0),
          Boolean.parseBoolean(parts.get(1)),
          Mode.valueOf(parts.get(2)),
          parts.stream().skip(3).map(Field::valueOf).toList());
    }
  }

  private final Request request;
  private final boolean tracksPaths;
  private final StringBuilder rows = new StringBuilder();

  private Flattener(Request request) {
    this.request = request;
    this.tracksPaths = request.fields().contains(Field.PATH);
  }

  /** Null if there is no row. */
  static @Nullable String flatten(String json, Request request) {
    Flattener flattener = new Flattener(request);
    flattener.expand(json, request.path());
    StringBuilder rows = flattener.rows;
    return rows.isEmpty() ? null : rows.substring(0, rows.length() - 1);
  }

  private void expand(String container, String path) {
    boolean isObject = container.charAt(0) == '{';
    if ((!isObject && container.charAt(0) != '[')
        || request.mode() == (isObject ? Mode.ARRAY : Mode.OBJECT)) {
      return;
    }
    JsonText.read(
        container,
        parser -> {
          for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
            String key = isObject ? parser.currentName() : null;
            String value = JsonText.slice(container, parser);
            String childPath = tracksPaths ? childPath(path, key, index) : "";
            writeRow(container, key, index, childPath, value);
            if (request.recursive()) {
              expand(value, childPath);
            }
          }
          return rows;
        });
  }

  private void writeRow(
      String container, @Nullable String key, int index, String path, String value) {
    for (Field field : request.fields()) {
      rows.append(
              switch (field) {
                case SEQ -> "";
                case KEY -> key == null ? "" : JsonText.quote(key);
                case PATH -> JsonText.quote(path);
                case INDEX -> key == null ? Integer.toString(index) : "";
                case VALUE -> value;
                case THIS -> container;
              })
          .append(FIELD_SEPARATOR);
    }
    Texts.checkLength(2L * rows.length());
    rows.setCharAt(rows.length() - 1, ROW_SEPARATOR);
  }

  private static String childPath(String path, @Nullable String key, int index) {
    if (key == null) {
      return path + '[' + index + ']';
    }
    if (KeyPath.of(key).toString().equals(key)) {
      return path.isEmpty() ? key : path + '.' + key;
    }
    return path + "['" + key.replace("'", "''") + "']";
  }
}
