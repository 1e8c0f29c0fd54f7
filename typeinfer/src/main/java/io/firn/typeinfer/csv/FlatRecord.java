package io.firn.typeinfer.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.JsonOutput;
import io.firn.typeinfer.format.PlainNumber;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of scalars under distinct names, built in the order of the names. It has both the JSON
 * and the values in it, so that a reader need not parse what was just written.
 */
public final class FlatRecord {
  /** What a value is. */
  public enum Form {
    NULL,
    STRING,
    BOOLEAN,
    NUMBER
  }

  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final List<String> names;
  private final JsonOutput json = new JsonOutput();
  private final byte[] keys;
  private final int[] keyStarts;

  /** The strings that are written otherwise in the JSON. */
  private final JsonOutput unescaped = new JsonOutput();

  private final Value[] values;
  private int count;

  /** One value of the current record. */
  public final class Value {
    private Form form = Form.NULL;
    private boolean inJson;
    private int start;
    private int end;
    private final PlainNumber number = new PlainNumber();

    public Form form() {
      return form;
    }

    /** Holds a string without its quotes and escapes, or a number or literal as it is written. */
    public byte[] text() {
      return (inJson ? json : unescaped).bytes();
    }

    public int start() {
      return start;
    }

    public int end() {
      return end;
    }

    public PlainNumber number() {
      return number;
    }
  }

  FlatRecord(List<String> names) {
    this.names = names;
    keyStarts = new int[names.size() + 1];
    values = new Value[names.size()];
    for (int i = 0; i < values.length; i++) {
      byte[] name = names.get(i).getBytes(UTF_8);
      keyStarts[i + 1] =
          json.put(i == 0 ? '{' : ',').string(name, 0, name.length).put(':').length();
      values[i] = new Value();
    }
    keys = json.bytes().clone();
  }

  public List<String> names() {
    return names;
  }

  public Value value(int index) {
    return values[index];
  }

  public JsonOutput json() {
    return json;
  }

  /** Has the reader read the record, and returns what is wrong if it is past a limit. */
  public @Nullable String readInto(RecordReader reader, SliceParser parser, Settings.Limits limits)
      throws IOException {
    reader.convertedBy(Conversion.FROM_TEXT);
    return reader.readFlat(this)
        ? null
        : json.readInto(reader, Conversion.FROM_TEXT, parser, limits);
  }

  void clear() {
    count = 0;
    json.truncate(0);
    unescaped.truncate(0);
  }

  void addNull() {
    next(Form.NULL);
    json.put(NULL, 0, NULL.length);
  }

  /** A {@code plain} text has nothing that JSON escapes. */
  void addString(byte[] text, int start, int end, boolean plain) {
    Value value = next(Form.STRING);
    value.inJson = plain;
    if (plain) {
      value.start = json.put('"').length();
      json.put(text, start, end).put('"');
    } else {
      value.start = unescaped.length();
      unescaped.put(text, start, end);
      json.string(text, start, end);
    }
    value.end = value.start + end - start;
  }

  /** Adds text as a number or boolean if it plainly is one, and otherwise as a string. */
  void addScalar(byte[] text, int start, int end, boolean plain) {
    int plainEnd = values[count].number.read(text, start, end);
    if (plainEnd == end || (plainEnd > 0 && JsonOutput.isNumber(text, start, end))) {
      addBare(Form.NUMBER, text, start, end);
    } else if (JsonOutput.isBoolean(text, start, end)) {
      addBare(Form.BOOLEAN, text, start, end);
    } else {
      addString(text, start, end, plain);
    }
  }

  private void addBare(Form form, byte[] text, int start, int end) {
    Value value = next(form);
    value.inJson = true;
    value.start = json.length();
    value.end = json.put(text, start, end).length();
  }

  void finish() {
    json.put('}');
  }

  private Value next(Form form) {
    json.put(keys, keyStarts[count], keyStarts[count + 1]);
    Value value = values[count++];
    // Storing a reference costs a barrier, and a column mostly keeps its form.
    if (value.form != form) {
      value.form = form;
    }
    return value;
  }
}
