package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.firn.core.Words;
import java.util.Arrays;

/** Text that is likely to come next, held so that a short one is matched in two comparisons. */
public final class Expected {
  private static final int SHORT = 2 * Long.BYTES;

  private final byte[] bytes;
  private final int length;
  private final long first;
  private final long second;
  private final long firstMask;
  private final long secondMask;

  public Expected(String expected) {
    this(expected.getBytes(UTF_8));
  }

  public Expected(byte[] expected) {
    bytes = expected;
    length = bytes.length;
    byte[] padded = Arrays.copyOf(bytes, SHORT);
    first = Words.at(padded, 0);
    second = Words.at(padded, Long.BYTES);
    firstMask = mask(length);
    secondMask = mask(length - Long.BYTES);
  }

  /** The key in quotes, and its colon. */
  public static Expected key(String key) {
    return new Expected(
        '"' + new String(JsonStringEncoder.getInstance().quoteAsString(key)) + "\":");
  }

  private static long mask(int bytes) {
    return bytes >= Long.BYTES ? -1 : (1L << (Math.max(bytes, 0) * Byte.SIZE)) - 1;
  }

  public int length() {
    return length;
  }

  public boolean isAt(byte[] text, int at, int end) {
    if (length > end - at) {
      return false;
    }
    if (at <= text.length - SHORT) {
      long difference =
          ((Words.at(text, at) & firstMask) ^ first)
              | ((Words.at(text, at + Long.BYTES) & secondMask) ^ second);
      if (difference != 0 || length <= SHORT) {
        return difference == 0;
      }
    }
    return Arrays.equals(text, at, at + length, bytes, 0, length);
  }
}
