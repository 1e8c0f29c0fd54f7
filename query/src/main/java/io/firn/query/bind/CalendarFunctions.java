package io.firn.query.bind;

import static io.firn.query.bind.ScalarFunctions.template;

import io.firn.query.bind.ScalarFunctions.Takes;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Formula;
import io.firn.query.sql.SqlError;
import io.firn.query.value.CastSql;
import io.firn.query.value.DatePart;
import io.firn.query.value.Interval;
import io.firn.query.value.SqlType;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Functions that build dates and times, move them to the edges of periods, or change their zone.
 */
final class CalendarFunctions {
  private static final String TO_ZONE = "timezone({1}, make_timestamptz(epoch_us({0})))";
  private static final String DAY_OF_PARTS =
      "(make_date({0}, 1, 1) + to_months({1} - 1) + to_days({2} - 1))";
  private static final String WEEKDAY =
      "coalesce(list_position(['mo', 'tu', 'we', 'th', 'fr', 'sa', 'su'], lower(left(ltrim({1}), 2))),"
          + " CAST("
          + CastSql.failure("{1}", "a day of the week")
          + " AS INTEGER))";

  private CalendarFunctions() {}

  static void define(FunctionTable<Bound> table) {
    table.add("LAST_DAY", 1, 2, CalendarFunctions::lastDay);
    table.binary("NEXT_DAY", (time, day) -> weekday("+", WEEKDAY + " - isodow({0})", time, day));
    table.binary(
        "PREVIOUS_DAY", (time, day) -> weekday("-", "isodow({0}) - " + WEEKDAY, time, day));
    table.add("TIME_SLICE", 3, 4, CalendarFunctions::slice);
    table.binary("MONTHS_BETWEEN", CalendarFunctions::monthsBetween);
    table.binary("CONVERT_TIMEZONE", (zone, time) -> toZone(Takes.TIMESTAMP.convert(time), zone));
    table.add("CONVERT_TIMEZONE", 3, 3, CalendarFunctions::betweenZones);
    template(
        table,
        "DATE_FROM_PARTS DATEFROMPARTS",
        SqlType.DATE,
        "CAST(" + DAY_OF_PARTS + " AS DATE)",
        Takes.INTEGER,
        Takes.INTEGER,
        Takes.INTEGER);
    table.add(
        "TIME_FROM_PARTS TIMEFROMPARTS",
        3,
        4,
        parts ->
            Casts.to(SqlType.TIME, clock(new Constant(SqlType.TIMESTAMP, Instant.EPOCH), parts)));
    String zoneless = "TIMESTAMP_FROM_PARTS TIMESTAMPFROMPARTS TIMESTAMP_NTZ_FROM_PARTS";
    table.binary(zoneless, CalendarFunctions::combine);
    table.add(zoneless, 6, 7, CalendarFunctions::timestamp);
    table.add("TIMESTAMP_LTZ_FROM_PARTS", 6, 7, parts -> zoned(timestamp(parts)));
    table.add(
        "TIMESTAMP_TZ_FROM_PARTS",
        6,
        8,
        parts ->
            zoned(
                parts.size() < 8
                    ? timestamp(parts)
                    : fromZone(timestamp(parts.subList(0, 7)), parts.get(7))));
  }

  /**
   * CONVERT_TIMEZONE gives the clock time in a zone. Where an instant is needed, this is the one
   * that it shows.
   */
  static Bound instant(Bound time) {
    return time instanceof Bound.Call call && call.template().equals(TO_ZONE)
        ? zoned(call.arguments().get(0))
        : time;
  }

  private static Bound zoned(Bound time) {
    return Casts.to(SqlType.timestamp(true, time.type().hasNanos()), time);
  }

  private static Bound toZone(Bound utc, Bound zone) {
    return near(Duration.ofDays(1), Bound.scalar(SqlType.TIMESTAMP, TO_ZONE, utc, zone(zone)));
  }

  /** A clock time in, so one out: the parentheses keep it from counting as an instant. */
  private static Bound betweenZones(List<Bound> arguments) {
    Bound utc = fromZone(arguments.get(2), arguments.get(0));
    return near(
        Duration.ofDays(1),
        Bound.scalar(SqlType.TIMESTAMP, "(" + TO_ZONE + ")", utc, zone(arguments.get(1))));
  }

  private static Bound fromZone(Bound clock, Bound zone) {
    String template = "make_timestamp(epoch_us(timezone({1}, {0})))";
    return near(
        Duration.ofDays(1),
        Bound.scalar(SqlType.TIMESTAMP, template, Takes.TIMESTAMP.convert(clock), zone(zone)));
  }

  private static Bound zone(Bound name) {
    Optional<String> unknown =
        Constant.textOf(name)
            .filter(
                text ->
                    Stream.concat(
                            ZoneId.getAvailableZoneIds().stream(),
                            ZoneId.SHORT_IDS.keySet().stream())
                        .noneMatch(text::equalsIgnoreCase));
    if (unknown.isPresent()) {
      throw SqlError.invalid("'" + unknown.get() + "' is not a time zone such as 'Europe/Paris'");
    }
    return Coercions.asText(name);
  }

  private static Bound near(Duration reach, Bound.Call call) {
    boolean fixed =
        call.arguments().stream()
            .skip(1)
            .allMatch(other -> other instanceof Constant constant && constant.value() != null);
    return fixed ? call.computing(new Formula.Near(reach)) : call;
  }

  private static Bound lastDay(List<Bound> arguments) {
    DatePart part = arguments.size() > 1 ? TimeFunctions.part(arguments.get(1)) : DatePart.MONTH;
    if (part.compareTo(DatePart.WEEK) > 0) {
      throw SqlError.invalid("LAST_DAY takes YEAR, QUARTER, MONTH or WEEK");
    }
    Bound start = TimeFunctions.truncate(part, Takes.TIMESTAMP.convert(arguments.get(0)));
    Bound next = Arithmetic.add(start, TimeFunctions.length(part), Constant.of(1));
    return Casts.to(SqlType.DATE, Arithmetic.add(next, Arithmetic.DAY, Constant.of(-1)));
  }

  private static Bound weekday(String sign, String distance, Bound time, Bound day) {
    String template = "({0} " + sign + " to_days((" + distance + " + 6) % 7 + 1))";
    Bound.Call moved =
        Bound.scalar(
            SqlType.TIMESTAMP, template, Takes.TIMESTAMP.convert(time), Coercions.asText(day));
    return Casts.to(SqlType.DATE, near(Duration.ofDays(8), moved));
  }

  /** Slices are counted from the start of 1970, and those of weeks from the Monday before. */
  private static Bound slice(List<Bound> arguments) {
    Bound time = Coercions.asTime(arguments.get(0));
    long count = Constants.integer(arguments.get(1), "The length of a slice");
    DatePart part = TimeFunctions.part(arguments.get(2));
    String edge = arguments.size() > 3 ? Constants.text(arguments.get(3), "The edge") : "START";
    if (count < 1 || count > 1_000_000 || !edge.matches("(?i)START|END")) {
      throw SqlError.invalid("TIME_SLICE takes a length from 1 to a million, and 'START' or 'END'");
    }
    Interval width = TimeFunctions.length(part).times(count);
    String origin = part == DatePart.WEEK ? "1969-12-29" : "1970-01-01";
    Bound start =
        near(
            Duration.ofDays(31 * width.months()).plusMillis(width.micros() / 1000 + 1),
            Bound.scalar(
                SqlType.TIMESTAMP,
                "time_bucket({1}, {0}, TIMESTAMP '" + origin + "')",
                Takes.TIMESTAMP.convert(time),
                new Constant(SqlType.INTERVAL, width)));
    return Casts.to(
        Arithmetic.moved(time, width),
        edge.equalsIgnoreCase("END") ? Arithmetic.add(start, width, Constant.of(1)) : start);
  }

  /** Whole if the days are the same or both end their months; otherwise a month has 31 days. */
  private static Bound monthsBetween(Bound end, Bound start) {
    String rest =
        "(epoch_us({0} - date_trunc('month', {0})) - epoch_us({1} - date_trunc('month', {1})))";
    String template =
        "CAST(date_diff('month', {1}, {0}) + CASE WHEN day({0}) = day({1})"
            + " OR (CAST({0} AS DATE) = last_day({0}) AND CAST({1} AS DATE) = last_day({1}))"
            + " THEN 0 ELSE "
            + rest
            + " / (31 * 864e8) END AS DECIMAL(38,6))";
    return Bound.call(
        new Bound.Rescales(6),
        SqlType.DECIMAL,
        template,
        List.of(Takes.TIMESTAMP.convert(end), Takes.TIMESTAMP.convert(start)));
  }

  private static Bound timestamp(List<Bound> parts) {
    List<Bound> date = parts.subList(0, 3).stream().map(Coercions::asInteger).toList();
    return clock(
        Bound.call(Bound.Kind.SCALAR, SqlType.TIMESTAMP, DAY_OF_PARTS, date),
        parts.subList(3, parts.size()));
  }

  /** Adds hours, minutes, seconds and perhaps nanoseconds, each of any size. */
  private static Bound clock(Bound midnight, List<Bound> parts) {
    List<DatePart> units =
        List.of(DatePart.HOUR, DatePart.MINUTE, DatePart.SECOND, DatePart.NANOSECOND);
    Bound time = midnight;
    for (int i = 0; i < parts.size(); i++) {
      time = TimeFunctions.add(units.get(i), parts.get(i), time);
    }
    return time;
  }

  private static Bound combine(Bound date, Bound time) {
    Bound day = Casts.to(SqlType.DATE, Coercions.asTime(date));
    return Casts.to(
        SqlType.TIMESTAMP_NANOS,
        TextFunctions.concat(List.of(day, Constant.of(" "), Casts.to(SqlType.TIME, time))));
  }
}
