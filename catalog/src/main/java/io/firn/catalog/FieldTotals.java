package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import io.firn.core.Field;
import io.firn.core.FieldKey;
import io.firn.core.FixedColumn;
import io.firn.core.TableSchema;
import io.firn.core.ZoneMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The count and traits of each field in a table's schema. They are stored as one value, so that a
 * commit rewrites one row however many fields it has.
 */
final class FieldTotals {
  private static final int VERSION = 1;

  private static final class Total {
    long count;
    int traits;
  }

  private final Map<Integer, Total> totals = new LinkedHashMap<>();

  static FieldTotals decode(byte[] bytes) {
    FieldTotals decoded = new FieldTotals();
    Decoder in = new Decoder(bytes, 0);
    Migrations.requireKnown("The version of a table's statistics", in.small(), VERSION);
    while (in.hasMore()) {
      Total total = new Total();
      decoded.totals.put(in.small(), total);
      total.count = in.unsigned();
      total.traits = in.small();
    }
    return decoded;
  }

  byte[] encode() {
    Encoder out = new Encoder();
    out.unsigned(VERSION);
    totals.forEach(
        (id, total) -> {
          out.unsigned(id);
          out.unsigned(total.count);
          out.unsigned(total.traits);
        });
    return out.toBytes();
  }

  /** Adds a partition's typed columns, and returns the ids of those that are new. */
  List<Integer> add(ZoneMap zones) {
    List<Integer> newIds = new ArrayList<>();
    zones
        .columns()
        .forEach(
            (id, zone) -> {
              if (id >= FixedColumn.FIRST_TYPED_FIELD_ID) {
                Total total = totals.get(id);
                if (total == null) {
                  total = new Total();
                  totals.put(id, total);
                  newIds.add(id);
                }
                total.count += zone.count();
                total.traits |= TraitBits.of(zone.traits());
              }
            });
    return newIds;
  }

  TableSchema toSchema(Map<Integer, FieldKey> keys) {
    List<Field> fields = new ArrayList<>(totals.size());
    totals.forEach(
        (id, total) ->
            fields.add(
                new Field(
                    id, requireNonNull(keys.get(id)), total.count, TraitBits.toSet(total.traits))));
    return new TableSchema(fields);
  }
}
