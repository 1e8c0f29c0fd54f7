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
   * @param required whether the user named the key, so that a document without it is a reject;
   *     otherwise each document must be recognised, and any other is a record itself
   */
  record Envelope(String key, boolean required) implements Layout {
    byte[] quotedKey() {
      return ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(key)) + '"')
          .getBytes(UTF_8);
    }
  }

  /** The form in which the ledger stores it. */
  default String encode() {
    if (this instanceof Envelope envelope) {
      return (envelope.required() ? "named:" : "found:") + envelope.key();
    }
    return this instanceof Elements ? "elements" : "values";
  }

  static Layout decode(String encoded) {
    int colon = encoded.indexOf(':');
    if (colon >= 0) {
      return new Envelope(encoded.substring(colon + 1), encoded.startsWith("named:"));
    }
    return encoded.equals("elements") ? new Elements() : new Values();
  }
}
