package io.firn.ingest;

import io.firn.typeinfer.format.FormatHint;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** Bytes to be read as records. */
interface Content {
  FormatHint hint();

  /** The size as stored or sent, if known. */
  OptionalLong length();

  /** The most bytes that may come out of it. */
  long decodedLimit();

  /** The bytes as stored. */
  InputStream open() throws IOException;

  /** The same, if they are at hand as an array, which must not be changed. */
  default Optional<byte[]> inMemory() {
    return Optional.empty();
  }
}
