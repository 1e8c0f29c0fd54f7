package io.firn.query.change;

import com.google.common.primitives.Longs;
import io.firn.catalog.Snapshot;
import io.firn.core.DeclaredColumn;
import io.firn.core.Field;
import io.firn.core.KeyPath;
import io.firn.core.TableSchema;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.query.plan.ShownType;
import io.firn.query.value.Conversions;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells the rows that leave a table's columns and their types as they are. Only those go to the row
 * store of a hybrid table, so a statement about one key can go by the schema of the partitions.
 */
public final class ShownColumns {
  /** A DOUBLE holds every integer of so many characters. */
  private static final int EXACT_LENGTH = 15;

  private ShownColumns() {}

  public static boolean stayWith(Snapshot snapshot, byte[] row) {
    List<DeclaredColumn> declared = snapshot.table().declaration().columns();
    AtomicBoolean stay = new AtomicBoolean(true);
    Map<String, DeclaredColumn> byName = new HashMap<>();
    declared.forEach(column -> byName.put(column.name(), column));
    JsonText.members(
        ByteBuffer.wrap(row),
        (key, value) -> {
          DeclaredColumn column = byName.get(key);
          // A whole NUMBER is shown as a BIGINT for as long as it can be.
          boolean fixed =
              column != null && !column.type().equals(Target.of(SqlType.DECIMAL).label());
          if (!fixed
              && !fits(
                  snapshot.schema(), KeyPath.of(key), JsonText.string(value), column != null)) {
            stay.set(false);
          }
        });
    return stay.get();
  }

  private static boolean fits(TableSchema schema, KeyPath path, String json, boolean declared) {
    if (declared) {
      return Longs.tryParse(json) != null || schema.field(path, ValueType.DECIMAL).isPresent();
    }
    List<Field> fields = schema.fieldsAt(path);
    if (schema.pin(path).isPresent() || (json.equals("null") && !fields.isEmpty())) {
      return true;
    }
    if (fields.stream().allMatch(field -> field.type() == ValueType.NULL)) {
      return false;
    }
    Target shown = ShownType.target(fields);
    boolean isString = json.startsWith("\"");
    BigDecimal number = isString ? null : Conversions.number(json);
    boolean whole = Longs.tryParse(json) != null;
    return switch (shown.type()) {
      case VARIANT -> true;
      case VARCHAR -> isString && fields.stream().anyMatch(ShownColumns::hasText);
      case BOOLEAN -> json.equals("true") || json.equals("false");
      case BIGINT -> whole;
      case DOUBLE -> number != null && (number.scale() > 0 || json.length() <= EXACT_LENGTH);
      case DECIMAL ->
          number != null
              && (shown.scale() == 0
                  ? whole
                  : number.scale() <= shown.scale() && json.length() <= EXACT_LENGTH);
      default -> {
        Conversions.Time time =
            isString ? Conversions.time(json.substring(1, json.length() - 1)) : null;
        yield time != null && time.type() == shown.type();
      }
    };
  }

  private static boolean hasText(Field field) {
    return field.traits().contains(Trait.HAS_TEXT);
  }
}
