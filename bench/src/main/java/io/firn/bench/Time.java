package io.firn.bench;

import io.firn.config.Units;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a duration such as 10m from the command line. */
final class Time implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    return Duration.ofMillis(
        Units.MILLISECONDS
            .parse(text)
            .orElseThrow(
                () -> new TypeConversionException("'" + text + "' is not a time like 90s")));
  }
}
