package io.firn.typeinfer.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.Utf8;
import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.format.JsonOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;

/**
 * Spells the typed values of one row as JSON. The ledger hashes this text, so a spelling never
 * changes, and depends on nothing but the value and the options.
 */
public final class RowWriter {
  /** A decimal with a larger scale is written with an exponent. */
  private static final int MAX_PLAIN_SCALE = 100;

  /** The time to print a number grows faster than its length. */
  private static final int MAX_DECIMAL_BYTES = 64 * 1024;

  private static final int LARGE_ROW = 4 << 20;
  private static final int SMALL_TEXT = 4096;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final byte[] HEX_DIGITS = "0123456789ABCDEF".getBytes(UTF_8);

  private final JsonOutput json = new JsonOutput();
  private final byte[] scratch = new byte[64];
  private final Settings.Limits limits;
  private final boolean replaceInvalid;
  private final boolean binaryAsText;
  private final IntConsumer growing;
  private long announced = LARGE_ROW;
  private long lastDay = Long.MIN_VALUE;
  private byte[] lastDate = new byte[0];

  public RowWriter(LoadOptions options, Settings.Limits limits) {
    this(options, limits, length -> {});
  }

  /** {@code growing} hears of a row that becomes large, each time that it has doubled. */
  RowWriter(LoadOptions options, Settings.Limits limits, IntConsumer growing) {
    this.growing = growing;
    this.limits = limits;
    this.replaceInvalid = options.replaceInvalidCharacters();
    this.binaryAsText = options.schemas().binaryAsText();
  }

  /** A name as a JSON string. */
  public static byte[] quoted(String name) {
    byte[] text = name.getBytes(UTF_8);
    JsonOutput quoted = new JsonOutput().string(text, 0, text.length);
    return Arrays.copyOf(quoted.bytes(), quoted.length());
  }

  /** What goes before the value of an object's member. */
  public static byte[] member(String name, boolean first) {
    return ((first ? "" : ",") + new String(quoted(name), UTF_8) + ":").getBytes(UTF_8);
  }

  public JsonOutput json() {
    return json;
  }

  /** Whatever repeats must call this, since a few bytes of input can stand for any number. */
  public void checkRoom(long more) {
    if (json.length() + more > limits.recordBytes()) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "A record is longer than limits.record_bytes (%d bytes) as JSON"
              .formatted(limits.recordBytes()));
    }
    for (;
        json.length() + more > announced && announced <= limits.recordBytes() / 4;
        announced *= 2) {
      growing.accept((int) announced * 2);
    }
  }

  public void put(char punctuation) {
    json.put(punctuation);
  }

  public void put(byte[] ready) {
    checkRoom(ready.length);
    json.put(ready, 0, ready.length);
  }

  /** Adds ASCII that is JSON already. */
  public void put(String ready) {
    put(ready.getBytes(UTF_8));
  }

  public void nothing() {
    json.put('n').put('u').put('l').put('l');
  }

  public void bool(boolean value) {
    put(value ? "true" : "false");
  }

  public void integer(long value) {
    json.put(scratch, 0, NumberOutput.outputLong(value, scratch, 0));
  }

  public void unsigned(long value) {
    if (value >= 0) {
      integer(value);
    } else {
      put(Long.toUnsignedString(value));
    }
  }

  /** The fewest digits that give the value back, which the JDK prints only from version 19. */
  public void real(double value) {
    double millionths = Math.rint(value * 1e6);
    if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7 && millionths / 1e6 == value) {
      decimal((long) millionths, 6);
      int end = json.length();
      while (json.bytes()[end - 1] == '0' && json.bytes()[end - 2] != '.') {
        end--;
      }
      json.truncate(end);
    } else {
      put(NumberOutput.toString(value, true));
    }
  }

  public void single(float value) {
    put(NumberOutput.toString(value, true));
  }

  public void decimal(long unscaled, int scale) {
    if (scale <= 0 || scale > 18 || unscaled == Long.MIN_VALUE) {
      decimal(BigDecimal.valueOf(unscaled, scale));
      return;
    }
    int at = scratch.length;
    long rest = Math.abs(unscaled);
    for (int digit = 0; rest > 0 || digit <= scale; digit++, rest /= 10) {
      if (digit == scale) {
        scratch[--at] = '.';
      }
      scratch[--at] = (byte) ('0' + rest % 10);
    }
    if (unscaled < 0) {
      scratch[--at] = '-';
    }
    json.put(scratch, at, scratch.length);
  }

  public static boolean isDecimalLength(int bytes) {
    return bytes > 0 && bytes <= MAX_DECIMAL_BYTES;
  }

  /** From two's complement, most significant byte first. */
  public void decimal(byte[] bytes, int from, int end, int scale) throws IOException {
    if (end - from > MAX_DECIMAL_BYTES) {
      throw new IOException("a decimal is longer than " + MAX_DECIMAL_BYTES + " bytes");
    }
    if (end - from > Long.BYTES) {
      decimal(new BigDecimal(new BigInteger(bytes, from, end - from), scale));
      return;
    }
    long unscaled = from < end && bytes[from] < 0 ? -1 : 0;
    for (int at = from; at < end; at++) {
      unscaled = unscaled << 8 | (bytes[at] & 0xff);
    }
    decimal(unscaled, scale);
  }

  private void decimal(BigDecimal value) {
    boolean plain = Math.abs((long) value.scale()) <= MAX_PLAIN_SCALE;
    put(plain ? value.toPlainString() : value.toString());
  }

  /** Bytes that are not UTF-8 stay, unless they are to be replaced, and make the row a reject. */
  public void text(byte[] bytes, int from, int end) {
    if (replaceInvalid && !Utf8.isWellFormed(bytes, from, end - from)) {
      byte[] mended = new String(bytes, from, end - from, UTF_8).getBytes(UTF_8);
      text(mended, 0, mended.length);
      return;
    }
    long length = (long) end - from;
    if (length > SMALL_TEXT) {
      for (int at = ByteSearch.stringBreak(bytes, from, end);
          at < end;
          at = ByteSearch.stringBreak(bytes, at + 1, end)) {
        length += bytes[at] < ' ' && !ByteSearch.isWhitespace(bytes[at]) ? 5 : 1;
      }
    }
    checkRoom(length);
    json.string(bytes, from, end);
  }

  /** Bytes that may be text whose writer did not say so. */
  public void untypedBytes(byte[] bytes, int from, int end) {
    if (!binaryAsText) {
      hex(bytes, from, end);
    } else if (replaceInvalid || Utf8.isWellFormed(bytes, from, end - from)) {
      text(bytes, from, end);
    } else {
      throw new FirnException(
          ErrorCode.MALFORMED_INPUT,
          "A binary value is not UTF-8 text; set BINARY_AS_TEXT = FALSE to load it as hexadecimal");
    }
  }

  public void hex(byte[] bytes, int from, int end) {
    checkRoom(2L * (end - from));
    json.put('"');
    for (int at = from; at < end; at++) {
      json.put((char) HEX_DIGITS[bytes[at] >> 4 & 15]).put((char) HEX_DIGITS[bytes[at] & 15]);
    }
    json.put('"');
  }

  public void uuid(byte[] bytes, int from) {
    ByteBuffer halves = ByteBuffer.wrap(bytes, from, 16);
    put("\"" + new UUID(halves.getLong(), halves.getLong()) + '"');
  }

  /** The twelve bytes of Avro's duration and Parquet's interval. */
  public void interval(byte[] bytes, int from) {
    ByteBuffer parts = ByteBuffer.wrap(bytes, from, 12).order(ByteOrder.LITTLE_ENDIAN);
    for (String name : List.of("{\"months\":", ",\"days\":", ",\"milliseconds\":")) {
      put(name);
      integer(Integer.toUnsignedLong(parts.getInt()));
    }
    put('}');
  }

  public void date(long epochDay) {
    put('"');
    day(epochDay);
    put('"');
  }

  /** A time of day, or a span that may be negative or longer than a day, as MySQL's TIME is. */
  public void time(long ticks, long perSecond) {
    put(ticks < 0 ? "\"-" : "\"");
    clock(
        Math.abs(ticks / perSecond), Math.abs(ticks % perSecond) * (NANOS_PER_SECOND / perSecond));
    put('"');
  }

  public void timestamp(long ticks, long perSecond, boolean utc) {
    long nanos = Math.floorMod(ticks, perSecond) * (NANOS_PER_SECOND / perSecond);
    timestampOfSeconds(Math.floorDiv(ticks, perSecond), nanos, utc);
  }

  public void timestampOfSeconds(long seconds, long nanos, boolean utc) {
    put('"');
    day(Math.floorDiv(seconds, SECONDS_PER_DAY));
    put('T');
    clock(Math.floorMod(seconds, SECONDS_PER_DAY), nanos);
    if (utc) {
      put('Z');
    }
    put('"');
  }

  private void day(long epochDay) {
    if (epochDay != lastDay) {
      lastDate = LocalDate.ofEpochDay(epochDay).toString().getBytes(UTF_8);
      lastDay = epochDay;
    }
    put(lastDate);
  }

  private void clock(long seconds, long nanos) {
    if (seconds >= 100 * 3600) {
      integer(seconds / (100 * 3600));
    }
    int at = digits(0, seconds / 3600, 2);
    scratch[at] = ':';
    at = digits(at + 1, seconds / 60 % 60, 2);
    scratch[at] = ':';
    at = digits(at + 1, seconds % 60, 2);
    if (nanos > 0) {
      scratch[at] = '.';
      at = digits(at + 1, nanos, 9) - (nanos % 1_000_000 == 0 ? 6 : nanos % 1000 == 0 ? 3 : 0);
    }
    json.put(scratch, 0, at);
  }

  private int digits(int at, long value, int count) {
    long rest = value;
    for (int i = count - 1; i >= 0; i--, rest /= 10) {
      scratch[at + i] = (byte) ('0' + rest % 10);
    }
    return at + count;
  }

  /** Makes the value written since {@code start} an object's key: if no string, then its JSON. */
  public void endKey(int start) {
    if (json.bytes()[start] != '"') {
      byte[] key = Arrays.copyOfRange(json.bytes(), start, json.length());
      json.truncate(start);
      text(key, 0, key.length);
    }
    put(':');
  }
}
