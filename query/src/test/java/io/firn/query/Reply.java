package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.firn.core.Namespace;
import io.firn.query.exec.ResultFormat;
import io.firn.query.value.JsonText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * A JSON answer taken apart.
 *
 * @param rows each as its values in JSON, with the digits as they were sent and commas between
 */
record Reply(List<String> names, List<String> types, List<String> rows, Map<String, Long> stats) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(2000).build())
          .build();

  static Reply of(QueryService service, String sql, List<Parameter> parameters) {
    return of(service.newRun(sql, parameters, Namespace.DEFAULT));
  }

  static Reply of(QueryRun run) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    run.writeTo(ResultFormat.JSON, out);
    Reply reply =
        new Reply(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    try (JsonParser parser = JSON.createParser(out.toByteArray())) {
      while (parser.nextValue() != null) {
        switch (Objects.toString(parser.currentName())) {
          case "name" -> reply.names.add(parser.getText());
          case "type" -> reply.types.add(parser.getText());
          case "rows" -> {
            while (parser.nextToken() == JsonToken.START_ARRAY) {
              reply.rows.add(row(parser));
            }
          }
          default -> {
            if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
              reply.stats.put(parser.currentName(), parser.getLongValue());
            }
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(out.toString(UTF_8), e);
    }
    return reply;
  }

  /** A row as a case file writes it, in the form that {@link #rows} has. */
  static String normalise(String values) {
    try (JsonParser parser = JSON.createParser("[" + values + "]")) {
      parser.nextToken();
      return row(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(values, e);
    }
  }

  private static String row(JsonParser parser) throws IOException {
    StringJoiner tokens = new StringJoiner(" ");
    for (int depth = 0; !parser.nextToken().isStructEnd() || depth-- > 0; ) {
      JsonToken token = parser.currentToken();
      depth += token.isStructStart() ? 1 : 0;
      boolean isText = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
      tokens.add(isText ? JsonText.quote(parser.getText()) : parser.getText());
    }
    return tokens.toString();
  }

  long stat(String name) {
    return stats.get(name);
  }
}
