package io.firn.query.shape;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.firn.core.DeclaredColumn;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.IsoTime;
import io.firn.query.plan.DeclaredColumns;
import io.firn.query.value.Conversions;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts values into one key of a row, converted as a cast would and spelled so that they are stored
 * in a typed column of the same kind.
 */
public final class StoredColumn {
  private static final Pattern DAY_AND_MONTH = Pattern.compile("\"\\d\\d?[/.-]\\d\\d?[/.-]\\d\\d");
  private static final int SHOWN_CHARACTERS = 200;
  private static final int LONG_DIGITS = 19;

  private final DeclaredColumn column;
  private final Target target;
  private final byte[] key;

  public StoredColumn(DeclaredColumn column) {
    this.column = column;
    this.target = DeclaredColumns.target(column);
    this.key = RowText.key(column.name());
  }

  /** A key that no declaration constrains. */
  static StoredColumn inferred(String name) {
    return new StoredColumn(new DeclaredColumn(name, SqlType.VARIANT.label(), true));
  }

  String name() {
    return column.name();
  }

  public Target target() {
    return target;
  }

  boolean nullable() {
    return column.nullable();
  }

  /**
   * Adds a value, or throws {@link Unfit}.
   *
   * @param json null for SQL NULL
   */
  void put(RowText row, @Nullable ByteBuffer json) {
    ByteBuffer stored = checked(json);
    if (stored != null) {
      row.add(key, stored);
    }
  }

  /** The JSON to store for a statement's value; null stands for SQL NULL on both sides. */
  public @Nullable String stored(@Nullable String json) {
    try {
      ByteBuffer stored = checked(json == null ? null : RowText.utf8(json));
      return stored == null ? null : JsonText.string(stored);
    } catch (Unfit unfit) {
      throw new FirnException(ErrorCode.CONVERSION_FAILED, String.valueOf(unfit.getMessage()));
    }
  }

  private @Nullable ByteBuffer checked(@Nullable ByteBuffer json) {
    ByteBuffer stored = json == null ? null : convert(json);
    if (stored == null && !column.nullable()) {
      throw new Unfit(
          "The column %s is NOT NULL, and its value is %s"
              .formatted(name(), json == null ? "missing" : JsonText.string(json)));
    }
    return stored;
  }

  private @Nullable ByteBuffer convert(ByteBuffer json) {
    SqlType type = target.type();
    byte first = json.get(json.position());
    if (type == SqlType.VARIANT) {
      return column.type().equals(type.label()) ? json : container(json, first);
    }
    if (isStoredAsItIs(json, first)) {
      return json;
    }
    String text = JsonText.string(json);
    if (text.equals("null") || text.equals("\"\"")) {
      return null;
    }
    Object value = Conversions.fromVariant(text, target);
    String spelled = value == null ? null : spell(value);
    if (spelled == null) {
      throw new Unfit(unconvertible(text, target.label()) + adviceFor(text));
    }
    return RowText.utf8(spelled);
  }

  /** The most usual values, which a cast would spell just as they are. */
  private boolean isStoredAsItIs(ByteBuffer json, byte first) {
    return switch (target.type()) {
      case VARCHAR -> first == '"';
      case BOOLEAN -> first == 't' || first == 'f';
      case BIGINT -> isDigits(json, first == '9' ? LONG_DIGITS - 1 : LONG_DIGITS);
      case DECIMAL -> target.scale() == 0 && isDigits(json, target.precision());
      default -> false;
    };
  }

  private static boolean isDigits(ByteBuffer json, int most) {
    for (int at = json.position(); at < json.limit(); at++) {
      if (json.get(at) < '0' || json.get(at) > '9') {
        return false;
      }
    }
    return json.remaining() <= most;
  }

  private String adviceFor(String json) {
    return target.type().isTemporal() && DAY_AND_MONTH.matcher(json).lookingAt()
        ? "; the order of day and month is never guessed: for CSV set DATE_FORMAT or TIMESTAMP_FORMAT, or give TO_DATE a format in the SELECT of a COPY"
        : "";
  }

  /** As in a cast, any other value becomes the one element of an ARRAY. */
  private @Nullable ByteBuffer container(ByteBuffer json, byte first) {
    if (first == 'n') {
      return null;
    }
    if (column.type().equals(DeclaredColumns.ARRAY)) {
      return first == '[' ? json : RowText.utf8('[' + JsonText.string(json) + ']');
    }
    if (first != '{') {
      throw new Unfit(unconvertible(JsonText.string(json), column.type()));
    }
    return json;
  }

  String unconvertible(String value, String type) {
    return "The value %s for the column %s cannot be converted to %s"
        .formatted(Ascii.truncate(value, SHOWN_CHARACTERS, "..."), name(), type);
  }

  private @Nullable String spell(Object value) {
    if (value instanceof String text) {
      return JsonText.quote(text);
    }
    if (value instanceof Instant instant) {
      return spellTime(instant, target.type());
    }
    if (value instanceof BigDecimal number && target.scale() > 0) {
      // Few digits keep a DOUBLE column exact, and the point keeps whole numbers in that column.
      BigDecimal shortest = number.stripTrailingZeros();
      return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
    }
    return value instanceof Double number && !Double.isFinite(number)
        ? JsonText.quote(number.toString())
        : value.toString();
  }

  /** Null for a year that four digits do not hold, which would not be read back as a time. */
  static @Nullable String spellTime(Instant instant, SqlType type) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    if (time.getYear() < 1 || time.getYear() > 9999) {
      return null;
    }
    String text = type == SqlType.DATE ? time.toLocalDate().toString() : IsoTime.spell(instant);
    if (type != SqlType.DATE && text.contains(".")) {
      text = CharMatcher.is('0').trimTrailingFrom(text);
    }
    return '"' + text + (type.isZoned() ? "Z\"" : "\"");
  }

  @Override
  public String toString() {
    return column.toString();
  }
}
