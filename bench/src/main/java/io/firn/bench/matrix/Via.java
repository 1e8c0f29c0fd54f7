package io.firn.bench.matrix;

import java.util.Locale;

/** A column of the table of loads. */
public enum Via {
  INBOX,
  GZIP,
  COPY,
  S3,
  SNOWPIPE,
  HTTP,
  CHANNEL,
  LOAD,
  KAFKA;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
