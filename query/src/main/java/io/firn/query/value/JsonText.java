package io.firn.query.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.JsonTokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts of valid JSON text by slicing it. The executor's JSON functions would round long
 * numbers and spell others anew.
 */
public final class JsonText {
  /** One step of a path. */
  public sealed interface Step {}

  public record Key(String name) implements Step {}

  public record Index(long position) implements Step {}

  interface Reader<T> {
    /** The parser is on the first token. */
    T read(JsonParser parser) throws IOException;
  }

  private JsonText() {}

  static <T> T read(String json, Reader<T> reader) {
    try (JsonParser parser = JsonTokens.FACTORY.createParser(json)) {
      parser.nextToken();
      return reader.read(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives each key of an object in UTF-8 with the bytes of its value. */
  public static void members(ByteBuffer object, BiConsumer<String, ByteBuffer> member) {
    byte[] json = object.array();
    int start = object.arrayOffset() + object.position();
    int key = json[start] == '{' ? JsonBytes.first(json, start) : JsonBytes.NOWHERE;
    while (key != JsonBytes.NOWHERE) {
      int keyEnd = JsonBytes.end(json, key);
      int value = JsonBytes.valueOfKey(json, keyEnd);
      int end = JsonBytes.end(json, value);
      member.accept(
          JsonBytes.hasEscape(json, key, keyEnd)
              ? unquote(new String(json, key, keyEnd - key, UTF_8))
              : new String(json, key + 1, keyEnd - key - 2, UTF_8),
          ByteBuffer.wrap(json, value, end - value));
      key = JsonBytes.next(json, end);
    }
  }

  public static List<String> elements(String array) {
    return read(array, parser -> JsonIdentity.elements(parser, element -> slice(array, element)));
  }

  /** In the order in which they are written. */
  public static Map<String, String> members(String object) {
    return read(
        object,
        parser -> {
          Map<String, String> members = new LinkedHashMap<>();
          while (!parser.nextValue().isStructEnd()) {
            members.put(parser.currentName(), slice(object, parser));
          }
          return members;
        });
  }

  static String object(Map<String, String> members) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    members.forEach((key, value) -> object.add(quote(key) + ':' + value));
    return object.toString();
  }

  /** The value at a path, or null if there is none. */
  static @Nullable String get(String json, List<Step> path) {
    byte[] value = JsonBytes.get(json.getBytes(UTF_8), new JsonBytes.Path(path));
    return value == null ? null : new String(value, UTF_8);
  }

  /** Takes the value the parser is on. A string gets the one spelling its typed column gives it. */
  static String slice(String json, JsonParser parser) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return JsonTokens.scalar(parser);
    }
    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return json.substring(start, (int) parser.currentTokenLocation().getCharOffset() + 1);
  }

  public static String quote(String text) {
    return JsonTokens.quote(text);
  }

  public static String unquote(String json) {
    return json.indexOf('\\') < 0
        ? json.substring(1, json.length() - 1)
        : read(json, JsonParser::getText);
  }

  /** The same keys, order and digits, with no space and no needless escape. */
  static String compact(String json) {
    return read(json, JsonTokens::compact);
  }

  static String typeName(String json) {
    return switch (json.charAt(0)) {
      case '"' -> "VARCHAR";
      case '{' -> "OBJECT";
      case '[' -> "ARRAY";
      case 'n' -> "NULL_VALUE";
      case 't', 'f' -> "BOOLEAN";
      default ->
          json.chars().allMatch(c -> c == '-' || Character.isDigit(c)) ? "INTEGER" : "DOUBLE";
    };
  }

  /** A path as a Java function takes it: a JSON array of keys and indexes. */
  public static String encode(List<Step> path) {
    return path.stream()
        .map(
            step ->
                step instanceof Key key
                    ? quote(key.name())
                    : Long.toString(((Index) step).position()))
        .collect(Collectors.joining(",", "[", "]"));
  }

  public static List<Step> decode(String path) {
    return read(
        path,
        parser -> {
          List<Step> steps = new ArrayList<>();
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            boolean isKey = parser.hasToken(JsonToken.VALUE_STRING);
            steps.add(isKey ? new Key(parser.getText()) : new Index(parser.getLongValue()));
          }
          return steps;
        });
  }

  public static List<Step> steps(List<String> keys) {
    return keys.stream().<Step>map(Key::new).toList();
  }

  /** The buffer's remaining UTF-8, as it is. */
  public static String string(ByteBuffer utf8) {
    return new String(utf8.array(), utf8.arrayOffset() + utf8.position(), utf8.remaining(), UTF_8);
  }
}
