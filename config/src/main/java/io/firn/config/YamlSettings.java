package io.firn.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Flattens a YAML document to dotted names, keeping each value's text and line. */
final class YamlSettings {
  private static final String DEFAULTS = "firn.example.yaml";

  private final YAMLParser parser;
  private final String source;
  private final Map<String, Given> found = new LinkedHashMap<>();

  private YamlSettings(YAMLParser parser, String source) {
    this.parser = parser;
    this.source = source;
  }

  static List<Given> defaults() {
    try (InputStream input = Resources.getResource(YamlSettings.class, DEFAULTS).openStream()) {
      return read(input, "the default in " + DEFAULTS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Given> read(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      return read(input, file.toString());
    } catch (NoSuchFileException e) {
      throw Given.invalid("The configuration file " + file + " does not exist");
    } catch (AccessDeniedException e) {
      throw Given.invalid("No permission to read the configuration file " + file);
    } catch (JsonProcessingException e) {
      // The parser's message quotes the text over several indented lines.
      String cause =
          e.getOriginalMessage()
              .lines()
              .filter(line -> !line.isEmpty() && !line.startsWith(" "))
              .collect(Collectors.joining(", "));
      String place = e.getLocation() == null ? "" : " near line " + e.getLocation().getLineNr();
      throw Given.invalid("Cannot read " + file + " as YAML" + place + ": " + cause);
    } catch (IOException e) {
      throw Given.invalid("Cannot read the configuration file " + file + ": " + e.getMessage());
    }
  }

  private static List<Given> read(InputStream input, String source) throws IOException {
    try (YAMLParser parser = new YAMLFactory().createParser(input)) {
      YamlSettings document = new YamlSettings(parser, source);
      while (parser.nextToken() != null) {
        document.readValue("");
      }
      return List.copyOf(document.found.values());
    }
  }

  private void readValue(String name) throws IOException {
    JsonToken token = parser.currentToken();
    String origin = source + " line " + parser.currentTokenLocation().getLineNr();
    if (token == JsonToken.START_OBJECT) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        readValue(name.isEmpty() ? key : name + "." + key);
      }
    } else if (token == JsonToken.VALUE_NULL || (name.isEmpty() && parser.getText().isEmpty())) {
      return; // as left by commenting out a whole section
    } else if (name.isEmpty()) {
      throw Given.invalid("Expected 'name: value' (" + origin + ")");
    } else if (found.put(name, readGiven(name, origin)) != null) {
      throw Given.invalid(name + " is set twice (" + origin + ")");
    }
  }

  private Given readGiven(String name, String origin) throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      return new Given(name, readText(name, origin), origin);
    }
    List<String> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(readText(name, origin));
    }
    return new Given(name, "", origin, Optional.of(items));
  }

  private String readText(String name, String origin) throws IOException {
    if (!parser.currentToken().isScalarValue() || parser.isCurrentAlias()) {
      throw Given.invalid(
          name + " takes plain values; quote one that has ': ' or starts with * (" + origin + ")");
    }
    return parser.getText();
  }
}
