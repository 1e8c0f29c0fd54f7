package io.firn.query.value;

import com.google.common.base.Splitter;
import io.firn.core.IsoTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time. Months vary in length, so they are kept apart; in UTC, days do not. */
public record Interval(long months, long micros) {
  private static final Pattern TERM = Pattern.compile("\\s*([+-]?[0-9]{1,18})\\s*([A-Za-z]*)\\s*");

  /** Reads terms such as {@code 1 day, 2 hours}. A bare number counts seconds. */
  public static Optional<Interval> parse(String text) {
    Interval sum = new Interval(0, 0);
    for (String terms : Splitter.on(',').split(text)) {
      Matcher term = TERM.matcher(terms);
      int at = 0;
      do {
        if (!term.region(at, terms.length()).lookingAt()) {
          return Optional.empty();
        }
        Optional<Interval> unit =
            DatePart.named(term.group(2).isEmpty() ? "second" : term.group(2))
                .flatMap(DatePart::length);
        if (unit.isEmpty()) {
          return Optional.empty();
        }
        Interval next = unit.get().times(Long.parseLong(term.group(1)));
        sum =
            new Interval(
                Math.addExact(sum.months, next.months), Math.addExact(sum.micros, next.micros));
        at = term.end();
      } while (at < terms.length());
    }
    return Optional.of(sum);
  }

  public Interval times(long factor) {
    return new Interval(Math.multiplyExact(months, factor), Math.multiplyExact(micros, factor));
  }

  public boolean isWholeDays() {
    return micros % IsoTime.MICROS_PER_DAY == 0;
  }

  public Instant addTo(Instant instant) {
    return instant
        .atOffset(ZoneOffset.UTC)
        .plusMonths(months)
        .plus(micros, ChronoUnit.MICROS)
        .toInstant();
  }
}
