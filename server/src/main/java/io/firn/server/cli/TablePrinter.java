package io.firn.server.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/**
 * Prints rows in aligned columns as they arrive. The first rows decide the widths; a later, wider
 * value pushes its own line out and is never cut. Rows too wide for the screen get a line for each
 * column.
 */
final class TablePrinter {
  static final int ANY_WIDTH = 0;

  private static final String BAR = " | ";
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;
  private static final int WIDEST_PADDING = 100;
  private static final int BUFFER_CHARACTERS = 32 << 10;

  record Cell(String text, boolean number) {
    Cell {
      text = Text.harmless(text);
    }

    int width() {
      return widthUpTo(Integer.MAX_VALUE);
    }

    /** Stops measuring there, since wider text needs no padding. */
    int widthUpTo(int most) {
      int width = 0;
      for (int at = 0; at < text.length() && width < most; at++) {
        int character = text.charAt(at);
        if (character > '~') {
          character = text.codePointAt(at);
          at += Character.charCount(character) - 1;
          width += Math.max(0, WCWidth.wcwidth(character));
        } else {
          width++;
        }
      }
      return Math.min(width, most);
    }
  }

  private final Terminal terminal;
  private final List<List<Cell>> held = new ArrayList<>();
  private final StringBuilder buffer = new StringBuilder();
  private final List<Integer> widths = new ArrayList<>();
  private long heldCharacters;
  private boolean measuring = true;
  private final int screenWidth;

  /** The padded names of the columns, if each gets a line. */
  private List<String> labels = List.of();

  private long rowNumber;

  TablePrinter(Terminal terminal, int screenWidth) {
    this.terminal = terminal;
    this.screenWidth = screenWidth;
  }

  /** The first row is the header. */
  void add(List<Cell> row) {
    if (!measuring) {
      print(row);
      return;
    }
    held.add(row);
    for (int column = 0; column < row.size(); column++) {
      if (column == widths.size()) {
        widths.add(0);
      }
      widths.set(column, Math.max(widths.get(column), row.get(column).widthUpTo(WIDEST_PADDING)));
      heldCharacters += row.get(column).text().length() + 1;
    }
    if (held.size() > MEASURED_ROWS || heldCharacters > MEASURED_CHARACTERS) {
      flush();
    }
  }

  void flush() {
    measuring = false;
    if (!widths.isEmpty() && !held.isEmpty()) {
      start(held.get(0));
      held.stream().skip(1).forEach(this::print);
    }
    held.clear();
    drain();
  }

  private void start(List<Cell> header) {
    int width = widths.stream().mapToInt(column -> column + BAR.length()).sum() - BAR.length();
    if (screenWidth > ANY_WIDTH && width > screenWidth && header.size() > 1 && held.size() > 1) {
      int widest = header.stream().mapToInt(Cell::width).max().orElseThrow();
      labels =
          header.stream().map(name -> name.text() + " ".repeat(widest - name.width())).toList();
    } else {
      print(header);
      buffer.append(widths.stream().map("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
    }
  }

  private void print(List<Cell> row) {
    if (labels.isEmpty()) {
      printAcross(row);
    } else {
      printDown(row);
    }
    if (buffer.length() > BUFFER_CHARACTERS) {
      drain();
    }
  }

  private void printDown(List<Cell> row) {
    buffer.append("-- row ").append(++rowNumber).append('\n');
    for (int column = 0; column < row.size(); column++) {
      buffer.append(labels.get(column)).append(BAR).append(row.get(column).text()).append('\n');
    }
  }

  private void printAcross(List<Cell> row) {
    for (int column = 0; column < row.size(); column++) {
      Cell cell = row.get(column);
      int width = widths.get(column);
      String padding = " ".repeat(width - cell.widthUpTo(width));
      boolean last = column == row.size() - 1;
      buffer.append(cell.number() ? padding : "").append(cell.text());
      buffer.append(cell.number() || last ? "" : padding).append(last ? "\n" : BAR);
    }
  }

  private void drain() {
    terminal.print(buffer);
    buffer.setLength(0);
  }
}
