package io.firn.typeinfer.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.core.ByteSearch;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Follows the elements around the records, through the pieces of one input in order. */
final class Outliner {
  private static final int MAX_SUGGESTIONS = 8;

  private static final byte[] NO_NAME = {};

  private final XmlLayout layout;
  private final Settings.Limits limits;
  private final Consumer<String> declarations;
  private final List<String> open = new ArrayList<>();
  private final Set<String> passedOver = new LinkedHashSet<>();
  private RecordPath path;
  private byte[] parent = NO_NAME;

  /** The name of the last record in the open parent, which spares its namesakes the matching. */
  private byte[] sibling = NO_NAME;

  private byte[] lastRecord = NO_NAME;
  private String lastRoot = "";
  private String doctype = "";
  private boolean inProlog;

  Outliner(XmlLayout layout, Settings.Limits limits, Consumer<String> declarations) {
    this.layout = layout;
    this.limits = limits;
    this.declarations = declarations;
    this.path = layout.path();
  }

  /** Outlines text that follows the last outline's end. If that gets nowhere, nothing changes. */
  Outline outline(byte[] text, int length, boolean last) {
    return new Pass(new Markup(text, length), last).run();
  }

  private final class Pass {
    private final Markup markup;
    private final RecordEnds ends;
    private final boolean last;
    private final Outline.Builder outline = new Outline.Builder();
    private int at;

    Pass(Markup markup, boolean last) {
      this.markup = markup;
      this.ends = new RecordEnds(markup, last);
      this.last = last;
    }

    Outline run() {
      outline.add(0, 0, new Outline.Prolog(doctype));
      for (int next = step(); next != RecordEnds.UNKNOWN; next = step()) {
        at = next;
      }
      if (last) {
        finish();
      }
      return outline.build(at);
    }

    /** Takes one record or one piece of markup, and returns its end. */
    private int step() {
      Markup.Kind kind = markup.next(at);
      if (kind == Markup.Kind.NONE) {
        return RecordEnds.UNKNOWN;
      }
      int text = markup.textBefore(at);
      if (text < markup.start && holdsOnlyRecords()) {
        boolean headless = !open.isEmpty() && markup.find(text, '>') < markup.start;
        return strayText(text, headless ? ends.ofHeadless(text, sibling, parent) : markup.start);
      }
      return switch (kind) {
        case START, EMPTY, BROKEN -> element(kind);
        case END -> close();
        case CDATA -> holdsOnlyRecords() ? strayText(markup.start, markup.end) : markup.end;
        case DECLARATION, DOCTYPE -> prolog(kind);
        case REMARK, NONE -> markup.end;
      };
    }

    private boolean holdsOnlyRecords() {
      return open.isEmpty() || (open.size() == 1 && path.equals(RecordPath.CHILDREN));
    }

    private int element(Markup.Kind kind) {
      if (markup.isNamed(sibling)) {
        return record(kind, sibling);
      }

      String name = markup.name();
      path = open.isEmpty() ? layout.pathIn(name) : path;
      if (path.matches(open, name)) {
        return record(kind, markup.nameBytes());
      }
      int start = markup.start;
      if (open.isEmpty() && !inProlog && markup.isNamed(lastRecord) && !name.equals(lastRoot)) {
        return fault(
            start,
            ends.of(kind, lastRecord, NO_NAME),
            "<" + name + "> stands after the end of the root element <" + lastRoot + ">");
      }
      enter(name);
      if (kind == Markup.Kind.EMPTY) {
        leave(open.size() - 1);
      }
      return kind == Markup.Kind.BROKEN
          ? fault(
              start, markup.end, "The tag <" + name + " does not end, or has a '<' in an attribute")
          : markup.end;
    }

    private int record(Markup.Kind kind, byte[] name) {
      int start = markup.start;
      int end = ends.of(kind, name, parent);
      if (end != RecordEnds.UNKNOWN) {
        outline.addRecord(start, ByteSearch.trimEnd(markup.text, start, end));
        sibling = name;
        lastRecord = name;
        inProlog = false;
      }
      return end;
    }

    private int close() {
      String name = markup.name();
      int level = open.lastIndexOf(name);
      if (level < 0) {
        return fault(markup.start, markup.end, "The end tag </" + name + "> has no start tag");
      }
      if (level < open.size() - 1) {
        fault(markup.start, markup.end, "Found </" + name + "> before </" + innermost() + ">");
      }
      leave(level);
      return markup.end;
    }

    private int prolog(Markup.Kind kind) {
      if (!open.isEmpty()) {
        fault(markup.start, markup.end, "Another document starts before </" + innermost() + ">");
        leave(0);
      }
      if (kind == Markup.Kind.DECLARATION) {
        declarations.accept(markup.written(XmlEncoding.HEAD_BYTES));
      }
      String next = kind == Markup.Kind.DOCTYPE ? Doctype.withSubset(markup) : "";
      if (!next.equals(doctype)) {
        doctype = next;
        outline.add(markup.start, markup.end, new Outline.Prolog(next));
      }
      inProlog = true;
      return markup.end;
    }

    private int strayText(int start, int end) {
      return fault(
          start,
          end,
          open.isEmpty()
              ? "Text stands outside any element"
              : "Text stands between the records of <"
                  + innermost()
                  + ">; to load that element as one row, set STRIP_OUTER_ELEMENT=FALSE");
    }

    private int fault(int start, int end, String problem) {
      if (end != RecordEnds.UNKNOWN) {
        outline.add(
            start, ByteSearch.trimEnd(markup.text, start, end), new Outline.Fault(problem, false));
      }
      return end;
    }

    private void finish() {
      Markup.Kind kind = markup.next(at);
      int rest = markup.textBefore(at);
      if (open.isEmpty() && !inProlog && markup.start == markup.length) {
        if (rest < markup.length) {
          strayText(rest, markup.length);
        }
        refuseIfUnmatched();
        return;
      }
      String problem = "The input ends " + missing(kind, rest);
      outline.add(
          rest,
          ByteSearch.trimEnd(markup.text, rest, markup.length),
          new Outline.Fault(problem, true));
    }

    private String missing(Markup.Kind unfinished, int rest) {
      if (unfinished.startsElement() && rest == markup.start) {
        return "before </" + markup.name() + ">";
      }
      if (!open.isEmpty()) {
        return "before </" + innermost() + ">";
      }
      return markup.start < markup.length ? "inside a tag or comment" : "before its root element";
    }
  }

  private void enter(String name) {
    if (open.size() >= limits.nesting()) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "The elements are nested deeper than limits.nesting (" + limits.nesting() + ")");
    }
    lastRoot = open.isEmpty() ? name : lastRoot;
    open.add(name);
    if (passedOver.size() < MAX_SUGGESTIONS) {
      passedOver.add("/" + String.join("/", open));
    }
    inProlog = false;
    parent = name.getBytes(UTF_8);
    sibling = NO_NAME;
  }

  private void leave(int level) {
    open.subList(level, open.size()).clear();
    parent = open.isEmpty() ? NO_NAME : innermost().getBytes(UTF_8);
    sibling = NO_NAME;
  }

  private String innermost() {
    return open.get(open.size() - 1);
  }

  private void refuseIfUnmatched() {
    if (layout.given().isPresent() && lastRecord.length == 0 && !passedOver.isEmpty()) {
      throw new FirnException(
          ErrorCode.MALFORMED_INPUT,
          "RECORD_PATH '%s' matches no element; the input starts with %s"
              .formatted(layout.given().get(), String.join(", ", passedOver)));
    }
  }
}
