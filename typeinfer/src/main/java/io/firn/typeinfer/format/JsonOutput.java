package io.firn.typeinfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.Words;
import io.firn.typeinfer.json.Faults;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The JSON of one record that is being converted from text, in an array that is used again. */
public final class JsonOutput {
  private static final int SHORT = 2 * Long.BYTES;
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private byte[] bytes = new byte[1024];
  private int length;

  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void truncate(int shorter) {
    length = shorter;
  }

  public JsonOutput put(char punctuation) {
    makeRoom(1);
    bytes[length++] = (byte) punctuation;
    return this;
  }

  /** Adds text that is JSON already. */
  public JsonOutput put(byte[] json, int start, int end) {
    makeRoom(end - start + SHORT);
    if (end - start <= SHORT && start + SHORT <= json.length) {
      // Two words cost less than a call to copy, and what follows overwrites the excess.
      Words.put(bytes, length, Words.at(json, start));
      Words.put(bytes, length + Long.BYTES, Words.at(json, start + Long.BYTES));
    } else {
      System.arraycopy(json, start, bytes, length, end - start);
    }
    length += end - start;
    return this;
  }

  /** Adds UTF-8 text as a string. */
  public JsonOutput string(byte[] text, int start, int end) {
    put('"');
    for (int from = start; ; ) {
      int stop = ByteSearch.stringBreak(text, from, end);
      put(text, from, stop);
      if (stop == end) {
        return put('"');
      }
      escape(text[stop]);
      from = stop + 1;
    }
  }

  /** Adds UTF-8 text as a number or boolean if it plainly is one, and otherwise as a string. */
  public JsonOutput scalar(byte[] text, int start, int end) {
    boolean bare = isNumber(text, start, end) || isBoolean(text, start, end);
    return bare ? put(text, start, end) : string(text, start, end);
  }

  /** Not {@code TRUE} or {@code True}, which JSON could not give back as they were written. */
  public static boolean isBoolean(byte[] text, int start, int end) {
    byte[] word = end - start == TRUE.length ? TRUE : FALSE;
    return end - start == word.length
        && text[start] == word[0]
        && Arrays.equals(text, start, end, word, 0, word.length);
  }

  /** Has the reader read the JSON, and returns what is wrong if it is past a limit. */
  public @Nullable String readInto(
      RecordReader reader, Conversion conversion, SliceParser parser, Settings.Limits limits)
      throws IOException {
    try {
      reader.convertedBy(conversion);
      reader.read(parser, parser.startValue(bytes, 0, length));
      return null;
    } catch (JsonProcessingException failure) {
      reader.discard();
      return Faults.describe(failure, limits);
    }
  }

  /** Not {@code 0501}, {@code +1}, {@code .5} or {@code 1e5}, which may be codes. */
  public static boolean isNumber(byte[] text, int start, int end) {
    int first = start < end && text[start] == '-' ? start + 1 : start;
    int point = skipDigits(text, first, end);
    if (point == first || (text[first] == '0' && point > first + 1)) {
      return false;
    }
    if (point == end) {
      return true;
    }
    int exponent = text[point] == '.' ? skipDigits(text, point + 1, end) : point;
    return exponent != point + 1 && (exponent == end || isSignedExponent(text, exponent, end));
  }

  /** As programs write small and large fractions: the end of {@code 1e-05} or {@code 1.2E+10}. */
  private static boolean isSignedExponent(byte[] text, int start, int end) {
    return end - start >= 3
        && end - start <= 5
        && (text[start] == 'e' || text[start] == 'E')
        && (text[start + 1] == '+' || text[start + 1] == '-')
        && skipDigits(text, start + 2, end) == end;
  }

  private static int skipDigits(byte[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  private void escape(byte character) {
    put('\\');
    switch (character) {
      case '"', '\\' -> put((char) character);
      case '\n' -> put('n');
      case '\r' -> put('r');
      case '\t' -> put('t');
      default ->
          put('u')
              .put('0')
              .put('0')
              .put(Character.forDigit(character >> 4, 16))
              .put(Character.forDigit(character & 15, 16));
    }
  }

  private void makeRoom(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, length + length / 2));
    }
  }
}
