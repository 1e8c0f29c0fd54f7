package io.firn.query.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ByteSearch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of valid JSON in UTF-8. It only looks for where values end, which takes a
 * fraction of the time of setting up a parser for each row. Places are indexes into the bytes.
 */
final class JsonBytes {
  static final int NOWHERE = -1;

  /** Keys and indexes, with each key also in UTF-8. */
  static final class Path {
    private final List<JsonText.Step> steps;
    private final byte[][] keys;

    Path(List<JsonText.Step> steps) {
      this.steps = steps;
      keys =
          steps.stream()
              .map(step -> (step instanceof JsonText.Key key ? key.name() : "").getBytes(UTF_8))
              .toArray(byte[][]::new);
    }
  }

  private JsonBytes() {}

  /** The value at a path, or null if there is none. */
  static byte @Nullable [] get(byte[] json, Path path) {
    int start = find(json, pastSpace(json, 0), path);
    return start == NOWHERE ? null : slice(json, start, end(json, start));
  }

  /** A string gets the one spelling that its typed column gives it. */
  static byte[] slice(byte[] json, int start, int end) {
    return json[start] == '"' && hasEscape(json, start, end)
        ? JsonText.compact(new String(json, start, end - start, UTF_8)).getBytes(UTF_8)
        : Arrays.copyOfRange(json, start, end);
  }

  /** Where the value at a path from another starts. */
  static int find(byte[] json, int start, Path path) {
    int at = start;
    for (int i = 0; i < path.keys.length && at != NOWHERE; i++) {
      JsonText.Step step = path.steps.get(i);
      at =
          step instanceof JsonText.Key key
              ? member(json, at, key.name(), path.keys[i])
              : element(json, at, ((JsonText.Index) step).position());
    }
    return at;
  }

  private static int member(byte[] json, int object, String name, byte[] utf8) {
    for (int key = json[object] == '{' ? first(json, object) : NOWHERE; key != NOWHERE; ) {
      int keyEnd = stringEnd(json, key);
      int value = valueOfKey(json, keyEnd);
      if (hasEscape(json, key, keyEnd)
          ? JsonText.unquote(new String(json, key, keyEnd - key, UTF_8)).equals(name)
          : Arrays.equals(json, key + 1, keyEnd - 1, utf8, 0, utf8.length)) {
        return value;
      }
      key = next(json, end(json, value));
    }
    return NOWHERE;
  }

  private static int element(byte[] json, int array, long position) {
    int at = json[array] == '[' && position >= 0 ? first(json, array) : NOWHERE;
    for (long passed = 0; passed < position && at != NOWHERE; passed++) {
      at = next(json, end(json, at));
    }
    return at;
  }

  /** Where the first element or key of an array or object starts. */
  static int first(byte[] json, int container) {
    int at = pastSpace(json, container + 1);
    return json[at] == ']' || json[at] == '}' ? NOWHERE : at;
  }

  /** Where the element or key after a value starts. */
  static int next(byte[] json, int valueEnd) {
    int at = pastSpace(json, valueEnd);
    return json[at] == ',' ? pastSpace(json, at + 1) : NOWHERE;
  }

  static int valueOfKey(byte[] json, int keyEnd) {
    return pastSpace(json, pastSpace(json, keyEnd) + 1);
  }

  /** Just past the value that starts here. */
  static int end(byte[] json, int start) {
    if (json[start] == '"') {
      return stringEnd(json, start);
    }
    if (isContainer(json, start)) {
      return containerEnd(json, start);
    }
    int at = start;
    while (at < json.length
        && json[at] > ' '
        && json[at] != ','
        && json[at] != ']'
        && json[at] != '}') {
      at++;
    }
    return at;
  }

  static boolean isContainer(byte[] json, int start) {
    return json[start] == '{' || json[start] == '[';
  }

  private static int containerEnd(byte[] json, int start) {
    int at = start + 1;
    for (int depth = 1; depth > 0; ) {
      byte next = json[at];
      if (next == '"') {
        at = stringEnd(json, at);
      } else {
        depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
        at++;
      }
    }
    return at;
  }

  private static int stringEnd(byte[] json, int quote) {
    return ByteSearch.afterString(json, quote + 1, json.length);
  }

  static boolean hasEscape(byte[] json, int start, int end) {
    for (int at = start; at < end; at++) {
      if (json[at] == '\\') {
        return true;
      }
    }
    return false;
  }

  private static int pastSpace(byte[] json, int start) {
    return ByteSearch.skipWhitespace(json, start, json.length);
  }
}
