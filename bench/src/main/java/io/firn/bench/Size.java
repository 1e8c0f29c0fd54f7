package io.firn.bench;

import io.firn.config.Units;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size such as 150MB from the command line. */
final class Size implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    return Units.BYTES
        .parse(text)
        .orElseThrow(() -> new TypeConversionException("'" + text + "' is not a size like 150MB"));
  }
}
