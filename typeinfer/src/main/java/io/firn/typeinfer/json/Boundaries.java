package io.firn.typeinfer.json;

import static io.firn.core.ByteSearch.expectsMore;
import static io.firn.core.ByteSearch.isCloser;
import static io.firn.core.ByteSearch.isOpener;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.firn.core.ByteSearch;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds where records end without parsing them. */
final class Boundaries {
  /** A position between two records. */
  record Cut(int position, Trail trail) {}

  private Boundaries() {}

  /** The last place to cut text that starts between records, or position 0 if there is none. */
  static Cut lastCut(byte[] text, int end, JsonLayout layout, Trail start, SliceParser parser) {
    int lineStart = layout instanceof JsonLayout.Values ? lastLineBetweenValues(text, end) : 0;
    return lineStart > 0
        ? new Cut(lineStart, Trail.TOP)
        : lastCutByDepth(text, end, layout, start, parser);
  }

  /**
   * Strings hold no newline, and inside a value punctuation stands between any two tokens. So a
   * newline with neither an opener or separator before it, nor a closer or separator after it, is
   * between top-level values, and nothing earlier needs to be read.
   */
  private static int lastLineBetweenValues(byte[] text, int end) {
    int at = ByteSearch.trimEnd(text, 0, end) - 1;
    while (at > 0) {
      if (text[at] != '\n') {
        at--;
        continue;
      }
      byte next = text[ByteSearch.skipWhitespace(text, at, end)];
      int before = ByteSearch.trimEnd(text, 0, at);
      if (before == 0
          || (!expectsMore(text[before - 1]) && !isCloser(next) && next != ',' && next != ':')) {
        return at + 1;
      }
      at = before - 1;
    }
    return 0;
  }

  private static Cut lastCutByDepth(
      byte[] text, int end, JsonLayout layout, Trail start, SliceParser parser) {
    Trail trail = start;
    int depth = trail.depth();
    int cut = 0;
    Trail cutTrail = trail;
    int at = 0;
    while (at < end) {
      byte character = text[at++];
      if (character == '"') {
        at = ByteSearch.afterString(text, at, end);
      } else if (isOpener(character)) {
        if (depth == 0 && at > 1 && isCloser(text[at - 2])) {
          cut = at - 1;
          cutTrail = Trail.TOP;
        }
        if (depth++ == trail.depth() && !trail.holdsRecords()) {
          trail =
              Objects.requireNonNullElse(enter(trail, layout, parser, text, at - 1, end), trail);
          if (trail.holdsRecords() && trail.depth() > 2) {
            cut = at; // nested arrays may each have one record, and so no comma
            cutTrail = trail;
          }
        }
      } else if (isCloser(character) && depth > 0) {
        // A brace too many among the records does not close their array.
        boolean stray = trail.holdsRecords() && depth == trail.depth() && character == '}';
        if (!stray && depth-- == trail.depth()) {
          trail = trail.leave();
        }
      } else if (depth == 0
          ? separatesValues(text, at - 1)
          : character == ',' && trail.holdsRecords() && depth == trail.depth()) {
        cut = at;
        cutTrail = trail;
      }
    }
    return new Cut(cut, cutTrail);
  }

  /** Null unless the container that opens here is on the way to records. */
  private static @Nullable Trail enter(
      Trail trail, JsonLayout layout, SliceParser parser, byte[] text, int opener, int end) {
    boolean isArray = text[opener] == '[';
    if (!(layout instanceof JsonLayout.Envelope envelope)) {
      return isArray && layout instanceof JsonLayout.Elements ? Trail.ELEMENTS : null;
    }
    return trail.isTop() && !LayoutDetector.opens(envelope, parser, text, opener, end)
        ? null
        : trail.enter(envelope, isArray, key -> followsKey(text, opener, key));
  }

  private static boolean separatesValues(byte[] text, int at) {
    return text[at] == '\n'
        || text[at] == '\r'
        || (at > 0 && isCloser(text[at - 1]) && (text[at] == ',' || text[at] == ' '));
  }

  private static boolean followsKey(byte[] text, int value, String name) {
    byte[] key =
        ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(name)) + '"')
            .getBytes(UTF_8);
    int keyEnd = ByteSearch.trimEnd(text, 0, Math.max(0, ByteSearch.trimEnd(text, 0, value) - 1));
    return keyEnd >= key.length
        && Arrays.equals(text, keyEnd - key.length, keyEnd, key, 0, key.length);
  }

  /**
   * Where a malformed record ends, chosen so that its neighbours survive: where its brackets close,
   * at the end of its line, or for a pretty-printed one before the next line that starts a record.
   */
  static int endOfBadRecord(byte[] text, int start, int end, boolean inArray) {
    boolean severalLines = false;
    boolean unindented = false;
    int indent = 0;
    int depth = 0;
    int at = start;
    while (at < end) {
      byte character = text[at];
      if (character == '"') {
        at = ByteSearch.afterString(text, at + 1, end);
        continue;
      }
      if (character == '\n') {
        if (!severalLines) {
          if (depth <= 0 || !expectsMore(text[ByteSearch.trimEnd(text, start, at) - 1])) {
            return at;
          }
          severalLines = true;
          indent = indentOfLine(text, start);
        }
        // Without indentation, only the punctuation before a line says whether it is a nested
        // value.
        boolean nested = unindented && expectsMore(text[ByteSearch.trimEnd(text, start, at) - 1]);
        if (leavesRecord(text, at + 1, end, indent, inArray) && !nested) {
          return at;
        }
        int first = ByteSearch.skipBlanks(text, at + 1, end);
        unindented |= first < end && text[first] == '"' && first - at - 1 <= indent;
      } else if (inArray && depth <= 0 && at > start && (character == ',' || character == ']')) {
        return at;
      } else if (isOpener(character)) {
        depth++;
      } else if (isCloser(character) && --depth == 0 && text[start] == '{' && !inArray) {
        int next = ByteSearch.skipBlanksAndComma(text, at + 1, end);
        if (next == end || text[next] == '{' || text[next] == '\n' || text[next] == '\r') {
          return at + 1;
        }
      }
      at++;
    }
    return end;
  }

  private static int indentOfLine(byte[] text, int position) {
    int lineStart = position;
    while (lineStart > 0 && text[lineStart - 1] != '\n') {
      lineStart--;
    }
    return ByteSearch.skipBlanks(text, lineStart, position) - lineStart;
  }

  private static boolean leavesRecord(
      byte[] text, int lineStart, int end, int recordIndent, boolean inArray) {
    int first = ByteSearch.skipBlanks(text, lineStart, end);
    int indent = first - lineStart;
    return first < end
        && (isOpener(text[first])
            ? indent <= recordIndent
            : inArray && text[first] == ']' && indent < recordIndent);
  }
}
