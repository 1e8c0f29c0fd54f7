package io.firn.typeinfer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.firn.core.ByteSearch;
import io.firn.core.ValueType;
import io.firn.typeinfer.format.PlainNumber;
import io.firn.typeinfer.json.Expected;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks a record once, and sends the values at typed paths to their columns. It steps over
 * punctuation, expected keys and plain values itself, as tokens would double the time. The parser
 * reads all other values, and says what is wrong with a bad record.
 *
 * <p>Each method takes the index where its part of the text starts, and returns where that ends.
 */
final class JsonWalker {
  private static final Expected TRUE = new Expected("true");
  private static final Expected FALSE = new Expected("false");
  private static final Expected NULL = new Expected("null");
  private static final byte[] NO_TEXT = {};
  private static final int LONGEST_LEAD = 512;

  private final PathTree tree;
  private final ScalarTyper typer;
  private final PlainNumber number = new PlainNumber();
  private final HeldKeys heldKeys = new HeldKeys();
  private byte[] text = NO_TEXT;
  private int end;
  private int depthLeft;
  private long objects;
  private int row;
  private int afterKey;
  private boolean normal;
  private @Nullable BitSet numberEnds;

  JsonWalker(PathTree tree) {
    this.tree = tree;
    this.typer = new ScalarTyper(tree);
  }

  /**
   * Returns false if the record needs normalising; what went to the columns is then of no use.
   *
   * @param numberEnds for a normalised record, where its strings stand for numbers
   */
  boolean walk(SliceParser parser, JsonToken first, int row, @Nullable BitSet numberEnds)
      throws IOException {
    this.row = row;
    this.numberEnds = numberEnds;
    text = parser.input();
    end = parser.limit();
    depthLeft = parser.maxNesting();
    normal = true;
    heldKeys.clear();
    int start = parser.valueStart();
    try {
      PathNode node = first == JsonToken.START_OBJECT ? tree.root : tree.element(tree.root);
      parser.endValue(value(parser, node, start), first);
    } catch (JsonProcessingException fault) {
      throw parser.faultOfValue(start, fault);
    }
    text = NO_TEXT;
    return normal && !parser.sawLoneSurrogate();
  }

  private int value(SliceParser parser, PathNode node, int start) throws IOException {
    int at = start;
    byte first = byteAt(at);
    if (first <= ' ') {
      at = skipSpace(at);
      first = byteAt(at);
    }
    if (first == '"') {
      return string(parser, node, at);
    }
    if (first <= '9') {
      return number(parser, node, at);
    }
    if (first == '{') {
      return object(parser, node, at);
    }
    return first == '[' ? array(parser, node, at) : word(parser, node, at);
  }

  private int string(SliceParser parser, PathNode node, int at) throws IOException {
    int stop = ByteSearch.stringBreak(text, at + 1, end);
    if (byteAt(stop) == '"' && numberEnds == null) {
      if (node.typed) {
        typer.string(node, row, text, at + 1, stop);
      }
      return stop + 1;
    }
    parser.readString(at + 1, stop);
    if (node.typed && numberEnds != null && numberEnds.get(parser.position())) {
      typer.nonFinite(node, row, parser.stringBytes(), parser.stringStart(), parser.stringEnd());
    } else if (node.typed) {
      typer.string(node, row, parser.stringBytes(), parser.stringStart(), parser.stringEnd());
    }
    return parser.position();
  }

  private int number(SliceParser parser, PathNode node, int at) throws IOException {
    int after = number.read(text, at, end);
    if (after > 0 && (byteAt(after) | ' ') == 'e') {
      after = PlainNumber.afterExponent(text, after, end);
    }
    if (after < 0) {
      return nonFinite(parser, node, at);
    }
    if (node.typed) {
      typer.number(node, row, number, text, at, after);
    }
    return after;
  }

  private int nonFinite(SliceParser parser, PathNode node, int at) throws IOException {
    parser.readNonFinite(at);
    normal = false;
    if (node.typed) {
      tree.column(node, ValueType.DOUBLE); // keeps its place in the order of the columns
    }
    return parser.position();
  }

  private int word(SliceParser parser, PathNode node, int at) throws IOException {
    Expected word = text[at] == 'n' ? NULL : text[at] == 't' ? TRUE : FALSE;
    if (!word.isAt(text, at, end)) {
      return nonFinite(parser, node, at);
    }
    if (node.typed && text[at] == 'n') {
      typer.marker(node, ValueType.NULL, row);
    } else if (node.typed) {
      typer.bool(node, row, text[at] == 't');
    }
    return at + word.length();
  }

  private int array(SliceParser parser, PathNode node, int start) throws IOException {
    PathNode element = tree.element(node);
    descend(parser);
    int at = skipSpace(start + 1);
    if (byteAt(at) != ']') {
      at = skipSpace(value(parser, element, at));
      while (byteAt(at) == ',') {
        at = skipSpace(value(parser, element, at + 1));
      }
    }
    at = close(parser, at, ']');
    if (node.typed) {
      typer.bytes(node, ValueType.ARRAY, row, text, start, at);
    }
    return at;
  }

  private int object(SliceParser parser, PathNode node, int start) throws IOException {
    if (node.typed) {
      typer.marker(node, ValueType.OBJECT, row);
    }
    long serial = ++objects;
    Set<String> keysWithoutNode = null;
    PathNode previous = null;
    PathNode expected = node.firstKey;
    descend(parser);
    int at = start;
    do {
      PathNode child = expected;
      at++;
      // The key that came here last time needs no decoding and no lookup.
      if (child != null && child.lead.isAt(text, at, end)) {
        at += child.lead.length();
      } else if (at == start + 1 && byteAt(skipSpace(at)) == '}') {
        at = skipSpace(at);
        break;
      } else {
        child = findChild(parser, node, at, previous, expected);
        at = afterKey;
      }
      if (child == null) {
        keysWithoutNode = keysWithoutNode == null ? new HashSet<>() : keysWithoutNode;
        normal &= heldKeys.add(keysWithoutNode, parser.string(), parser);
        child = tree.untracked;
      } else {
        if (child.refusal != null) {
          node.markUntypedKey(child.refusal, row);
        }
        previous = child;
        expected = child.nextKey;
        if (child.lastObject == serial
            || (keysWithoutNode != null && keysWithoutNode.contains(child.key))) {
          normal = false;
          child = tree.untracked;
        }
        previous.lastObject = serial;
      }
      at = skipSpace(value(parser, child, at));
    } while (byteAt(at) == ',');
    if (keysWithoutNode != null) {
      heldKeys.release(keysWithoutNode);
    }
    return close(parser, at, '}');
  }

  /**
   * Reads a key that was not the one expected, or not so spaced, and expects it next time. Its
   * value starts at {@link #afterKey}.
   */
  private @Nullable PathNode findChild(
      SliceParser parser,
      PathNode object,
      int start,
      @Nullable PathNode previous,
      @Nullable PathNode expected)
      throws IOException {
    int at = skipSpace(start);
    parser.readKey(after(parser, at, '"'));
    afterKey = skipSpace(after(parser, skipSpace(parser.position()), ':'));
    int hash = ByteSearch.hash(text, at, parser.position());
    PathNode child = object.recentChild(hash, text, at, end);
    if (child == null) {
      String key = parser.string();
      child = tree.child(object, key);
      if (child == null) {
        if (object.typed) {
          object.markUntypedKey(requireNonNull(tree.refusal(object, key)), row);
        }
        return null;
      }
      object.rememberChild(hash, child);
    }
    if (child == expected && afterKey - start <= LONGEST_LEAD && !parser.sawLoneSurrogate()) {
      child.lead = new Expected(Arrays.copyOfRange(text, start, afterKey));
    } else if (previous == null) {
      object.firstKey = child;
    } else {
      previous.nextKey = child;
    }
    return child;
  }

  private void descend(SliceParser parser) throws JsonParseException {
    if (--depthLeft < 0) {
      throw new JsonParseException(parser, "The record is nested too deep");
    }
  }

  private int close(SliceParser parser, int at, char closer) throws JsonParseException {
    depthLeft++;
    return after(parser, at, closer);
  }

  private int after(SliceParser parser, int at, char punctuation) throws JsonParseException {
    if (byteAt(at) != punctuation) {
      throw new JsonParseException(parser, "Expected '" + punctuation + "'");
    }
    return at + 1;
  }

  private int skipSpace(int at) {
    byte first = byteAt(at);
    if (first > ' ') {
      return at;
    }
    return first == ' ' && byteAt(at + 1) > ' ' ? at + 1 : ByteSearch.skipWhitespace(text, at, end);
  }

  /** Zero at the end of the text. */
  private byte byteAt(int at) {
    return at < end ? text[at] : 0;
  }
}
