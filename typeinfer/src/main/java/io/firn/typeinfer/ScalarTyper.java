package io.firn.typeinfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import io.firn.core.IsoTime;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.MarkerColumn;
import io.firn.typeinfer.column.WordColumn;
import io.firn.typeinfer.format.PlainNumber;
import java.math.BigInteger;
import java.util.stream.DoubleStream;

/** The type rules: puts one value into the column of its path and type. */
final class ScalarTyper {

  private static final int DECIMAL_DIGITS = 38;

  /** Any decimal of this many digits comes back from the nearest double. */
  private static final int SAFE_DOUBLE_DIGITS = 15;

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(SAFE_DOUBLE_DIGITS).toArray();

  private final PathTree tree;
  private final IsoTime time = new IsoTime();

  ScalarTyper(PathTree tree) {
    this.tree = tree;
  }

  void string(PathNode node, int row, byte[] text, int start, int end) {
    ValueType type = time.parse(text, start, end);
    if (type == ValueType.VARCHAR) {
      bytes(node, type, row, text, start, end);
    } else if (type == ValueType.DATE) {
      word(node, type, row, time.micros() / IsoTime.MICROS_PER_DAY, true);
    } else {
      word(node, type, row, time.micros(), time.extraNanos() == 0);
    }
  }

  /** The text is the {@code number} that was just read, and perhaps an exponent. */
  void number(PathNode node, int row, PlainNumber number, byte[] text, int start, int end) {
    long size = number.unscaled(text, start);
    long sign = number.sign();
    if (number.length() < end - start) {
      int exponent = PlainNumber.exponent(text, start + number.length(), end);
      fraction(
          node, row, number, NearestDouble.of(size, exponent - number.scale()), text, start, end);
    } else if (number.scale() == 0 && size >= 0) {
      word(node, ValueType.BIGINT, row, (size ^ -sign) + sign, size - sign >= 0);
    } else if (number.digits() <= SAFE_DOUBLE_DIGITS) {
      double exact = size / POWERS_OF_TEN[number.scale()];
      word(node, ValueType.DOUBLE, row, Double.doubleToRawLongBits(exact) | sign << 63, true);
    } else if (number.scale() > 0) {
      fraction(node, row, number, NearestDouble.of(size, -number.scale()), text, start, end);
    } else if (number.digits() > DECIMAL_DIGITS) {
      marker(node, ValueType.HUGE_INTEGER, row);
    } else {
      longInteger(node, row, new BigInteger(new String(text, start, end - start, UTF_8)));
    }
  }

  private void longInteger(PathNode node, int row, BigInteger value) {
    if (value.bitLength() < Long.SIZE) {
      word(node, ValueType.BIGINT, row, value.longValue(), true);
    } else {
      byte[] decimal = BytesColumn.decimalBytes(value);
      bytes(node, ValueType.DECIMAL, row, decimal, 0, decimal.length);
    }
  }

  /** The number without its sign is {@code known}, or else that is NaN. */
  private void fraction(
      PathNode node, int row, PlainNumber number, double known, byte[] text, int start, int end) {
    long sign = number.sign();
    double size =
        Double.isNaN(known)
            ? Math.abs(JavaDoubleParser.parseDouble(text, start, end - start))
            : known;
    boolean exact =
        number.digits() <= SAFE_DOUBLE_DIGITS && size >= Double.MIN_NORMAL && Double.isFinite(size);
    word(node, ValueType.DOUBLE, row, Double.doubleToRawLongBits(size) | sign << 63, exact);
  }

  /** NaN or an infinity, which raw holds as a string. */
  void nonFinite(PathNode node, int row, byte[] text, int start, int end) {
    double value = Double.parseDouble(new String(text, start, end - start, UTF_8));
    word(node, ValueType.DOUBLE, row, Double.doubleToLongBits(value), false);
  }

  void bool(PathNode node, int row, boolean value) {
    word(node, ValueType.BOOLEAN, row, value ? 1 : 0, true);
  }

  void marker(PathNode node, ValueType type, int row) {
    ((MarkerColumn) tree.column(node, type)).add(row);
  }

  void bytes(PathNode node, ValueType type, int row, byte[] text, int start, int end) {
    ((BytesColumn) tree.column(node, type)).add(row, text, start, end);
  }

  private void word(PathNode node, ValueType type, int row, long word, boolean exact) {
    Column column = tree.column(node, type);
    ((WordColumn) column).add(row, word);
    if (!exact) {
      column.mark(Trait.INEXACT, row);
    }
  }
}
