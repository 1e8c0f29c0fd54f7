package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** Where the records are in a JSON input. */
public sealed interface Layout {
  /** Each top-level value is a record. */
  record Values() implements Layout {}

  /** The elements of top-level arrays are records, as is any other top-level value. */
  record Elements() implements Layout {}

  /**
   * The records are the elements of an array under a key of each top-level object.
   *
   * @param required whether a document without that array is a reject, and not a record itself
   */
  record Envelope(String key, boolean required) implements Layout {
    byte[] quotedKey() {
      return ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(key)) + '"')
          .getBytes(UTF_8);
    }
  }
}
