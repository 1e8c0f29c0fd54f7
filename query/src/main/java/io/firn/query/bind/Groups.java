package io.firn.query.bind;

import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Bound.Stage;
import io.firn.query.plan.Casts;
import io.firn.query.plan.Probe;
import io.firn.query.plan.Relation;
import io.firn.query.sql.SqlError;
import io.firn.query.value.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of a GROUP BY, and the rewriting of later expressions in terms of them. */
final class Groups {
  private final Set<Relation> relations;

  /** From each key as it was written to what is grouped by, which differs for a VARIANT. */
  private final Map<Bound, Bound> keys = new LinkedHashMap<>();

  private final List<Bound> slots = new ArrayList<>();

  Groups(Set<Relation> relations) {
    this.relations = relations;
  }

  /** Adds a key and returns its place in the template of the clause. */
  String add(Bound key) {
    slots.add(keys.computeIfAbsent(key, Variants::identity));
    return "{" + (slots.size() - 1) + "}";
  }

  List<Bound> slots() {
    return slots;
  }

  Bound rewrite(Bound value) {
    Bound key = keys.get(value);
    if (key != null) {
      return key;
    }
    if (value instanceof Call call) {
      return call.meaning() == Bound.Kind.AGGREGATE
          ? call
          : call.with(call.arguments().stream().map(this::rewrite).toList());
    }
    if (!(value instanceof Leaf leaf) || !relations.contains(leaf.relation())) {
      return value;
    }
    String name;
    if (leaf instanceof Read read) {
      for (Map.Entry<Bound, Bound> entry : keys.entrySet()) {
        if (entry.getKey() instanceof Read grouped && determines(grouped, read)) {
          return derive(read, grouped, entry.getValue());
        }
      }
      name = Probe.label(read.probe().fullPath());
    } else {
      name = leaf.relation().columnName(((Bound.Column) leaf).index());
    }
    throw SqlError.invalid(name + " must be in GROUP BY or inside an aggregate function");
  }

  /** A cast or a further key was bound as a read of its own, but can be worked out from the key. */
  private static boolean determines(Read key, Read read) {
    List<String> prefix = key.probe().path().keys();
    List<String> path = read.probe().path().keys();
    if (!key.route().equals(read.route())
        || key.probe().root() != read.probe().root()
        || path.size() < prefix.size()
        || !path.subList(0, prefix.size()).equals(prefix)) {
      return false;
    }
    if (path.size() > prefix.size()) {
      return key.stage() == Stage.STORED && key.type() == SqlType.VARIANT;
    }
    boolean narrowsTime = key.type().hasNanos() && read.type().isTemporal();
    return narrowsTime
        || (key.stage() == Stage.STORED
            && key.probe().blanks().compareTo(read.probe().blanks()) <= 0);
  }

  private static Bound derive(Read read, Read key, Bound grouped) {
    Probe probe = read.probe();
    List<Bound> rest =
        probe.path().keys().stream()
            .skip(key.probe().path().depth())
            .<Bound>map(Constant::of)
            .toList();
    // A call, so that what follows is not turned into another read of the table.
    Bound value = Bound.scalar(grouped.type(), "{0}", grouped);
    if (!rest.isEmpty()) {
      value = Variants.get(value, rest);
    }
    if (value.type() == SqlType.VARIANT && probe.blanks() != Probe.Blanks.NONE) {
      value = Bound.scalar(SqlType.VARIANT, probe.blanks().template(), value);
    }
    return switch (probe.form()) {
      case VALUE, WITNESS -> Casts.convert(value, probe.target(), read.stage() == Stage.CHECKED);
      case CANONICAL -> Variants.identity(value);
      case TYPE_NAME -> Variants.typeName(value);
      case PRESENT ->
          Bound.scalar(SqlType.BOOLEAN, "CASE WHEN {0} IS NOT NULL THEN true END", value);
    };
  }
}
