package io.firn.query.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.primitives.Ints;
import io.firn.core.KeyPath;
import io.firn.query.exec.Texts;
import io.firn.reader.pick.Selection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows that FLATTEN makes of one value. A Java function cannot return a list, so they come as
 * one text that the executor splits at two control characters, which JSON never holds bare.
 */
public final class Flattener {
  public static final char ROW_SEPARATOR = 0x1E;
  public static final char FIELD_SEPARATOR = 0x1F;

  /** Stands for NULL where the rows are worked out for a copy of a file. */
  public static final char NO_ROWS = 0x1D;

  private static final int FIRST_BYTES = 1024;
  private static final int KEPT_BYTES = 1 << 20;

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

  /** Starts the text of a member that is still JSON, or is all there is of one that is missing. */
  public static final char UNCONVERTED = 0x01;

  /**
   * What lies at a path in VALUE. It is written as JSON, or as nothing where it is missing.
   *
   * @param asText whether it is cast to VARCHAR instead, where that only takes its quotes away
   */
  public record Member(List<JsonText.Step> path, boolean asText) {}

  /**
   * What to flatten and what to write of it: the fields and then the members, at least one in all.
   *
   * @param path what the PATH column starts with
   */
  public record Request(
      String path, boolean recursive, Mode mode, List<Field> fields, List<Member> members)
      implements Selection.Mapping {
    private static final String TEXT = "TEXT";

    public Request(String path, boolean recursive, Mode mode, List<Field> fields) {
      this(path, recursive, mode, fields, List.of());
    }

    /** The SQL for the rows of a value, as one text. */
    public String sql(String json) {
      return "firn_flatten(" + json + ", " + Literals.text(encode()) + ")";
    }

    @Override
    public UnaryOperator<byte[]> newFunction() {
      Flattener flattener = new Flattener(this);
      return json -> requireNonNullElseGet(flattener.flatten(json), () -> new byte[] {NO_ROWS});
    }

    @Override
    public List<ByteBuffer> parts(byte[] rows) {
      if (rows.length == 1 && rows[0] == NO_ROWS) {
        return List.of();
      }
      List<ByteBuffer> parts = new ArrayList<>();
      for (int start = 0, at = 0; at <= rows.length; at++) {
        if (at == rows.length || rows[at] == ROW_SEPARATOR) {
          parts.add(ByteBuffer.wrap(rows, start, at - start));
          start = at + 1;
        }
      }
      return parts;
    }

    String encode() {
      List<String> parts = new ArrayList<>(List.of(path, String.valueOf(recursive), mode.name()));
      fields.forEach(field -> parts.add(field.name()));
      members.forEach(
          member -> parts.add(JsonText.encode(member.path()) + (member.asText() ? TEXT : "")));
      return JsonText.encode(JsonText.steps(parts));
    }

    static Request decode(String encoded) {
      List<String> parts =
          JsonText.decode(encoded).stream().map(step -> ((JsonText.Key) step).name()).toList();
      List<String> columns = parts.subList(3, parts.size());
      return new Request(
          parts.get(0),
          Boolean.parseBoolean(parts.get(1)),
          Mode.valueOf(parts.get(2)),
          columns.stream().filter(column -> !column.startsWith("[")).map(Field::valueOf).toList(),
          columns.stream()
              .filter(column -> column.startsWith("["))
              .map(column -> new Member(JsonText.decode(column), column.endsWith(TEXT)))
              .toList());
    }
  }

  private final Request request;
  private final Field[] fields;
  private final JsonBytes.Path[] memberPaths;
  private final boolean tracksPaths;
  private byte[] json = new byte[0];
  private byte[] rows = new byte[0];
  private int length;

  Flattener(Request request) {
    this.request = request;
    fields = request.fields().toArray(Field[]::new);
    memberPaths =
        request.members().stream()
            .map(member -> new JsonBytes.Path(member.path()))
            .toArray(JsonBytes.Path[]::new);
    tracksPaths = request.fields().contains(Field.PATH);
  }

  /** Null if there is no row. */
  byte @Nullable [] flatten(byte[] value) {
    json = value;
    length = 0;
    expand(0, value.length, request.path());
    byte[] result = length == 0 ? null : Arrays.copyOf(rows, length - 1);
    if (rows.length > KEPT_BYTES) {
      rows = new byte[0];
      json = rows;
    }
    return result;
  }

  private void expand(int container, int containerEnd, String path) {
    boolean isObject = json[container] == '{';
    if (!JsonBytes.isContainer(json, container)
        || request.mode() == (isObject ? Mode.ARRAY : Mode.OBJECT)) {
      return;
    }
    for (int at = JsonBytes.first(json, container), index = 0; at != JsonBytes.NOWHERE; index++) {
      int keyEnd = isObject ? JsonBytes.end(json, at) : at;
      int value = isObject ? JsonBytes.valueOfKey(json, keyEnd) : at;
      int end = JsonBytes.end(json, value);
      String childPath =
          tracksPaths
              ? childPath(
                  path,
                  isObject ? JsonText.unquote(new String(json, at, keyEnd - at, UTF_8)) : null,
                  index)
              : "";
      for (Field field : fields) {
        switch (field) {
          case SEQ -> {}
          case KEY -> appendValue(at, keyEnd);
          case PATH -> append(JsonText.quote(childPath).getBytes(UTF_8));
          case INDEX -> append((isObject ? "" : Integer.toString(index)).getBytes(UTF_8));
          case VALUE -> appendValue(value, end);
          case THIS -> append(json, container, containerEnd);
        }
        append(FIELD_SEPARATOR);
      }
      for (int i = 0; i < memberPaths.length; i++) {
        int member = JsonBytes.find(json, value, memberPaths[i]);
        appendMember(
            member,
            member == value
                ? end
                : member == JsonBytes.NOWHERE ? member : JsonBytes.end(json, member),
            request.members().get(i).asText());
        append(FIELD_SEPARATOR);
      }
      rows[length - 1] = ROW_SEPARATOR;
      if (request.recursive()) {
        expand(value, end, childPath);
      }
      at = JsonBytes.next(json, end);
    }
  }

  private void appendMember(int start, int end, boolean asText) {
    if (asText && end - start > 2 && json[start] == '"' && !JsonBytes.hasEscape(json, start, end)) {
      append(json, start + 1, end - 1);
      return;
    }
    if (asText) {
      append(UNCONVERTED);
    }
    appendValue(start, end);
  }

  private void appendValue(int start, int end) {
    if (start < end && json[start] == '"' && JsonBytes.hasEscape(json, start, end)) {
      append(JsonBytes.slice(json, start, end));
    } else if (start < end) {
      append(json, start, end);
    }
  }

  private void append(char ascii) {
    reserve(1);
    rows[length++] = (byte) ascii;
  }

  private void append(byte[] bytes) {
    append(bytes, 0, bytes.length);
  }

  private void append(byte[] bytes, int start, int end) {
    reserve(end - start);
    System.arraycopy(bytes, start, rows, length, end - start);
    length += end - start;
  }

  private void reserve(int more) {
    long needed = (long) length + more;
    if (needed > rows.length) {
      Texts.checkLength(2 * needed);
      rows = Arrays.copyOf(rows, Ints.saturatedCast(needed + needed / 4 + FIRST_BYTES));
    }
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
