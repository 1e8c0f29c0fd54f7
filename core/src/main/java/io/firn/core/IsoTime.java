package io.firn.core;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.stream.IntStream;

/**
 * Recognises the strings that are typed as dates and timestamps, without allocating.
 *
 * <p>The forms are {@code YYYY-MM-DD}, alone or followed by {@code T} or a space, {@code HH:MM},
 * optional {@code :SS} with up to nine fractional digits, and an optional zone: {@code Z}, {@code
 * +HH}, {@code +HHMM} or {@code +HH:MM}. An instance holds the last result, so each thread needs
 * its own.
 */
public final class IsoTime {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  private static final int DATE_LENGTH = 10;
  private static final int MINUTES_END = 16;
  private static final int MAX_LENGTH = 35;
  private static final int INVALID = -1_000_000;

  /** By the places that a fraction is short of nine. */
  private static final int[] NANOS_PER_UNIT =
      IntStream.iterate(1, unit -> unit * 10).limit(9).toArray();

  private long micros;
  private int extraNanos;
  private int lastDate = -1;
  private long lastEpochDay;
  private long minuteHead;
  private long minuteTail;
  private long minuteMicros;

  /** Returns DATE, TIMESTAMP or TIMESTAMP_TZ and keeps the value, or VARCHAR for any other text. */
  public ValueType parse(byte[] text, int start, int end) {
    int length = end - start;
    if (length < DATE_LENGTH
        || length > MAX_LENGTH
        || text[start + 4] != '-'
        || text[start + 7] != '-') {
      return ValueType.VARCHAR;
    }
    if (length >= MINUTES_END) {
      return parseMinute(text, start)
          ? parseSeconds(text, start + MINUTES_END, end)
          : ValueType.VARCHAR;
    }
    if (length > DATE_LENGTH || !parseDate(text, start)) {
      return ValueType.VARCHAR;
    }
    micros = lastEpochDay * MICROS_PER_DAY;
    extraNanos = 0;
    return ValueType.DATE;
  }

  /** As {@link Instant#toString} but for the Z, and without its slow formatter. */
  public static String spell(Instant instant) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
    return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
  }

  /** Microseconds since 1970, rounded down; text with no zone counts as UTC. */
  public long micros() {
    return micros;
  }

  /** The 0 to 999 nanoseconds that {@link #micros} leaves out. */
  public int extraNanos() {
    return extraNanos;
  }

  private boolean parseDate(byte[] text, int start) {
    int century = twoDigits(text, start);
    int yearOfCentury = twoDigits(text, start + 2);
    int month = twoDigits(text, start + 5);
    int day = twoDigits(text, start + 8);
    if ((century | yearOfCentury | month | day) < 0) {
      return false;
    }
    int year = century * 100 + yearOfCentury;
    int date = (year * 100 + month) * 100 + day;
    if (date != lastDate) {
      if (year < 1
          || month < 1
          || month > 12
          || day < 1
          || day > Month.of(month).length(Year.isLeap(year))) {
        return false;
      }
      lastDate = date;
      lastEpochDay = LocalDate.of(year, month, day).toEpochDay();
    }
    return true;
  }

  /** Neighbouring records are often of the same minute, which two comparisons then settle. */
  private boolean parseMinute(byte[] text, int start) {
    return (Words.at(text, start) == minuteHead && Words.at(text, start + Long.BYTES) == minuteTail)
        || parseOtherMinute(text, start);
  }

  private boolean parseOtherMinute(byte[] text, int start) {
    byte separator = text[start + DATE_LENGTH];
    int hour = twoDigits(text, start + 11);
    int minute = twoDigits(text, start + 14);
    if ((separator != 'T' && separator != ' ')
        || text[start + 13] != ':'
        || (hour | minute) < 0
        || hour > 23
        || minute > 59
        || !parseDate(text, start)) {
      return false;
    }
    minuteHead = Words.at(text, start);
    minuteTail = Words.at(text, start + Long.BYTES);
    minuteMicros = lastEpochDay * MICROS_PER_DAY + (hour * 60 + minute) * 60_000_000L;
    return true;
  }

  private ValueType parseSeconds(byte[] text, int start, int end) {
    int second = 0;
    int nanos = 0;
    int at = start;
    if (at + 3 <= end && text[at] == ':') {
      second = twoDigits(text, at + 1);
      at += 3;
      if (at + 1 < end && text[at] == '.' && isDigit(text[at + 1])) {
        at++;
        int places = NANOS_PER_UNIT.length;
        for (; places > 0 && at < end && isDigit(text[at]); places--) {
          nanos = nanos * 10 + (text[at++] - '0');
        }
        nanos *= NANOS_PER_UNIT[places];
      }
    }
    int zoneMinutes = at == end ? 0 : zoneMinutes(text, at, end);
    if (second < 0 || second > 59 || zoneMinutes == INVALID) {
      return ValueType.VARCHAR;
    }
    micros = minuteMicros + (second - zoneMinutes * 60L) * 1_000_000 + nanos / 1000;
    extraNanos = nanos % 1000;
    return at == end ? ValueType.TIMESTAMP : ValueType.TIMESTAMP_TZ;
  }

  private static int zoneMinutes(byte[] text, int at, int end) {
    int length = end - at;
    if (length == 1) {
      return text[at] == 'Z' ? 0 : INVALID;
    }
    boolean signed = text[at] == '+' || text[at] == '-';
    if (!signed || !(length == 3 || length == 5 || (length == 6 && text[at + 3] == ':'))) {
      return INVALID;
    }
    int hours = twoDigits(text, at + 1);
    int minutes = length == 3 ? 0 : twoDigits(text, end - 2);
    if ((hours | minutes) < 0 || hours > 18 || minutes > 59) {
      return INVALID;
    }
    return (text[at] == '-' ? -1 : 1) * (hours * 60 + minutes);
  }

  private static int twoDigits(byte[] text, int at) {
    return isDigit(text[at]) && isDigit(text[at + 1])
        ? (text[at] - '0') * 10 + (text[at + 1] - '0')
        : INVALID;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
