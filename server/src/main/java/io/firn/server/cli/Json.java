package io.firn.server.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;

/** Reads replies token by token: results can be huge, and data binding is slow to start. */
final class Json {
  /** The server has applied its limits already. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  private Json() {}

  /** Is called with the parser at a value, which it may read or leave. */
  interface FieldReader {
    void read(String name) throws IOException;
  }

  static JsonParser parser(InputStream input) throws IOException {
    JsonParser parser = FACTORY.createParser(input);
    parser.nextToken();
    return parser;
  }

  static void readFields(JsonParser parser, FieldReader reader) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new JsonParseException(parser, "Expected an object");
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      reader.read(name);
      parser.skipChildren();
    }
  }

  /** Moves to the next element of an array, if there is one. */
  static boolean nextElement(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    return token != null && token != JsonToken.END_ARRAY;
  }

  /** An object's members as {@link #text}, without those that are null. */
  static Map<String, String> textFields(JsonParser parser) throws IOException {
    Map<String, String> fields = new HashMap<>();
    readFields(
        parser,
        name -> {
          if (parser.currentToken() != JsonToken.VALUE_NULL) {
            fields.put(name, text(parser));
          }
        });
    return fields;
  }

  /** A string's content, or any other value as JSON, with numbers exactly as they were sent. */
  static String text(JsonParser parser) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return parser.getText();
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = FACTORY.createGenerator(text)) {
      do {
        if (parser.currentToken().isNumeric()) {
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
      } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** The failure that an {@code error} object describes. */
  static CommandFailure failure(JsonParser parser) throws IOException {
    Map<String, String> error = textFields(parser);
    return new CommandFailure(error.get("code") + ": " + error.get("message"));
  }
}
