package io.firn.typeinfer.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.XmlOptions;
import io.firn.typeinfer.format.JsonOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;

/** The mapping from XML to JSON, for one record at a time. */
final class ElementJson {
  private static final int MAX_NAMES = 100_000;
  private static final int MAX_RUNS = 1 << 21;
  private static final int LONG_VALUE = 1 << 16;
  private static final int KEPT_NAMES = 10_000;
  private static final byte[] TEXT_KEY = ",\"$\":".getBytes(UTF_8);
  private static final byte[] NULL = "null".getBytes(UTF_8);

  /** An open element. There is one for each depth, used again and again. */
  private static final class Element {
    final Children children;
    byte[] opening = {};
    int start;
    int textStart;
    boolean isObject;
    boolean hasText;
    boolean keepsSpace;

    Element(JsonOutput json) {
      children = new Children(json);
    }
  }

  private final XmlOptions options;
  private final int maxDepth;
  private final long maxBytes;
  private final Growth growth;
  private final JsonOutput json = new JsonOutput();
  private final TextRun text = new TextRun();
  private final Map<String, JsonName> elementNames = new HashMap<>();
  private final Map<String, JsonName> attributeNames = new HashMap<>();
  private final List<Element> elements = new ArrayList<>();
  private int depth;
  private int openRuns;
  private int newNames;

  ElementJson(XmlOptions options, Settings.Limits limits, Growth growth) {
    this.options = options;
    this.maxDepth = limits.nesting();
    this.maxBytes = limits.recordBytes();
    this.growth = growth;
  }

  JsonOutput output() {
    return json;
  }

  boolean isOpen() {
    return depth > 0;
  }

  void clear() {
    json.truncate(0);
    text.clear();
    depth = 0;
    openRuns = 0;
    newNames = 0;
    if (elementNames.size() + attributeNames.size() > KEPT_NAMES) {
      elementNames.clear();
      attributeNames.clear();
    }
  }

  void startElement(String tag) throws XMLStreamException {
    if (depth == maxDepth) {
      throw new XMLStreamException(
          "The record is nested deeper than limits.nesting (" + maxDepth + ")");
    }
    checkRoom(0);
    JsonName name = name(elementNames, tag, "");
    if (depth > 0) {
      startChild(elements.get(depth - 1), name);
    }
    if (depth == elements.size()) {
      elements.add(new Element(json));
    }
    Element element = elements.get(depth);
    element.children.clear();
    element.opening = name.opening;
    element.start = json.length();
    element.textStart = text.length();
    element.isObject = depth == 0;
    element.hasText = false;
    element.keepsSpace = depth > 0 && elements.get(depth - 1).keepsSpace;
    depth++;
  }

  void attribute(String attribute, String value) throws XMLStreamException {
    Element element = elements.get(depth - 1);
    JsonName name = name(attributeNames, attribute, "@");
    open(element);
    element.isObject |= name.isData;
    if (attribute.equals("xml:space")) {
      element.keepsSpace = value.equals("preserve");
    }
    put(name.key);
    byte[] bytes = value.getBytes(UTF_8);
    putValue(bytes, 0, bytes.length);
  }

  void text(char[] characters, int start, int count) throws XMLStreamException {
    checkRoom(count);
    Element element = elements.get(depth - 1);
    int from = text.length();
    text.add(characters, start, count);
    element.hasText =
        element.hasText
            || element.keepsSpace
            || ByteSearch.skipWhitespace(text.bytes(), from, text.length()) < text.length();
  }

  void endElement() throws XMLStreamException {
    Element element = elements.get(--depth);
    boolean hasText =
        element.hasText
            || (options.preserveSpace()
                && element.children.runs() == 0
                && text.length() > element.textStart);
    if (!element.isObject) {
      json.truncate(element.start);
      if (hasText) {
        putText(element);
      } else {
        put(NULL);
      }
      return;
    }
    open(element);
    if (element.children.runs() > 0) {
      endChildren(element);
    } else if (hasText) {
      put(TEXT_KEY);
      putText(element);
    }
    json.put('}');
  }

  private void startChild(Element parent, JsonName name) throws XMLStreamException {
    open(parent);
    parent.isObject = true;
    if (parent.children.add(name) && ++openRuns > MAX_RUNS) {
      throw new XMLStreamException(
          "The record is past the limit of "
              + MAX_RUNS
              + " alternating children; load them as rows with STRIP_OUTER_ELEMENT or RECORD_PATH");
    }
  }

  private void endChildren(Element element) throws XMLStreamException {
    Children children = element.children;
    if (children.end() || element.hasText) {
      checkRoom((long) json.length() - children.start());
      byte[] copy = Arrays.copyOfRange(json.bytes(), children.start(), json.length());
      json.truncate(children.start());
      if (element.hasText) {
        growth.add(text.length() - element.textStart, "Nested mixed content");
        put(TEXT_KEY);
        putText(element);
      }
      children.regroup(copy);
    } else {
      children.bracketInPlace();
    }
    openRuns -= children.runs();
    children.clear();
  }

  /** With the text of its descendants in place, so that a sentence reads as it was written. */
  private void putText(Element element) throws XMLStreamException {
    int start = element.textStart;
    int end = text.length();
    if (!element.keepsSpace && !options.preserveSpace()) {
      start = ByteSearch.skipWhitespace(text.bytes(), start, end);
      end = ByteSearch.trimEnd(text.bytes(), start, end);
    }
    putValue(text.bytes(), start, end);
  }

  private void putValue(byte[] value, int start, int end) throws XMLStreamException {
    checkRoom(end - start < LONG_VALUE ? end - start : escapedLength(value, start, end));
    if (options.autoConvert()) {
      json.scalar(value, start, end);
    } else {
      json.string(value, start, end);
    }
  }

  private static long escapedLength(byte[] value, int start, int end) {
    long length = (long) end - start;
    for (int at = ByteSearch.stringBreak(value, start, end);
        at < end;
        at = ByteSearch.stringBreak(value, at + 1, end)) {
      length += value[at] < ' ' && !ByteSearch.isWhitespace(value[at]) ? 5 : 1;
    }
    return length;
  }

  /** The heap has room for one copy of the largest record beside the input, and no more. */
  private void checkRoom(long more) throws XMLStreamException {
    if (more + json.length() + text.length() > maxBytes) {
      throw new XMLStreamException(
          "The record's JSON and text together are longer than limits.record_bytes ("
              + maxBytes
              + " bytes); for a document that holds many records set STRIP_OUTER_ELEMENT or RECORD_PATH");
    }
  }

  private void open(Element element) {
    if (json.length() == element.start) {
      put(element.opening);
    }
  }

  private void put(byte[] bytes) {
    json.put(bytes, 0, bytes.length);
  }

  private JsonName name(Map<String, JsonName> names, String written, String mark)
      throws XMLStreamException {
    JsonName name = names.get(written);
    if (name == null) {
      if (++newNames > MAX_NAMES) {
        throw new XMLStreamException(
            "The record is past the limit of " + MAX_NAMES + " different names");
      }
      name = new JsonName(written, mark);
      names.put(written, name);
    }
    return name;
  }
}
