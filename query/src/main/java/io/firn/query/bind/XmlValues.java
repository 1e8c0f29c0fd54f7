package io.firn.query.bind;

import io.firn.core.Field;
import io.firn.core.KeyPath;
import io.firn.core.ValueType;
import io.firn.query.plan.Bound;
import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Read;
import io.firn.query.plan.Flatten;
import io.firn.query.plan.Probe;
import io.firn.query.value.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * XML does not say whether a child may repeat or have attributes, so a child is stored as its text,
 * an object or an array. These rules let one expression read all three. They apply only to what
 * comes from XMLGET or from a stored record with a tag name under "@".
 */
final class XmlValues {
  private static final String TAG = "@";
  private static final String TEXT = "$";
  private static final String AS_ARRAY =
      "CASE WHEN starts_with({0}, '[') THEN {0} ELSE '[' || {0} || ']' END";
  private static final String WHERE_MARKED = "CASE WHEN {1} IS NULL THEN {0} ELSE {2} END";

  private XmlValues() {}

  static boolean holds(Bound value) {
    return marker(value).isPresent();
  }

  static Bound element(Bound value) {
    return Bound.call(new Bound.InXml(false), SqlType.VARIANT, "{0}", List.of(value));
  }

  /** What FLATTEN expands: XML as an array of elements, and anything else as it is. */
  static Bound repeated(Bound value) {
    Optional<Bound> marker = marker(value);
    if (marker.isEmpty()) {
      return value;
    }
    Bound array =
        ownerOfText(value)
            .map(owner -> BuiltinCalls.call("FLATTEN/", owner))
            .orElseGet(() -> Bound.scalar(SqlType.VARIANT, AS_ARRAY, value));
    return Bound.call(
        new Bound.InXml(false), SqlType.VARIANT, WHERE_MARKED, List.of(value, marker.get(), array));
  }

  /** Whether a key is the text of an element that may be stored as nothing but its text. */
  static boolean isBareText(Bound base, String key) {
    if (!key.equals(TEXT) || !holds(base)) {
      return false;
    }
    List<Field> fields = Variants.fields(base);
    return fields.size() != 1 || fields.get(0).type() != ValueType.OBJECT;
  }

  /** Follows one key or index in XML. */
  static Bound get(Bound base, Bound step) {
    Bound variant = base.type() == SqlType.VARIANT ? base : Variants.follow(base, List.of());
    if (step.type().isNumeric()) {
      Bound array = Bound.scalar(SqlType.VARIANT, AS_ARRAY, variant);
      return element(Variants.follow(array, List.of(step)));
    }
    Bound member = Variants.follow(base, List.of(step));
    if (isBareText(base, Constant.textOf(step).orElse(""))) {
      return Bound.call(
          new Bound.InXml(true),
          SqlType.VARIANT,
          "CASE WHEN left({0}, 1) IN ('{', '[') THEN {1} ELSE {0} END",
          List.of(variant, member));
    }
    return member instanceof Read ? member : element(member);
  }

  private static Optional<Bound> ownerOfText(Bound value) {
    if (value instanceof Read read) {
      List<String> keys = read.probe().path().keys();
      return keys.isEmpty() || !keys.get(keys.size() - 1).equals(TEXT)
          ? Optional.empty()
          : Optional.of(at(read, new KeyPath(keys.subList(0, keys.size() - 1))));
    }
    return value instanceof Call call && call.meaning().equals(new Bound.InXml(true))
        ? Optional.of(call.arguments().get(0))
        : Optional.empty();
  }

  /** Something that is not NULL in the rows where a value is XML; empty if it never is. */
  private static Optional<Bound> marker(Bound value) {
    if (value instanceof Read read) {
      return read.stage() == Bound.Stage.STORED ? storedMarker(read) : Optional.empty();
    }
    if (value.type() != SqlType.VARIANT) {
      return Optional.empty();
    }
    if (value instanceof Call call) {
      Optional<Bound> inner = call.arguments().stream().findFirst();
      if (call.meaning() instanceof Bound.InXml) {
        return Optional.of(
            call.template().equals(WHERE_MARKED) ? call.arguments().get(1) : Constant.of(true));
      }
      return inner
          .filter(any -> call.template().equals(Probe.Blanks.JSON_NULL.template()))
          .flatMap(XmlValues::marker);
    }
    if (value instanceof Bound.Column column && column.relation() instanceof Flatten flatten) {
      return marker(flatten.input());
    }
    return Origins.of(value).flatMap(XmlValues::marker).map(inner -> Constant.of(true));
  }

  /** The tag name is in the record itself, or in a VARIANT column of a declared table. */
  private static Optional<Bound> storedMarker(Read read) {
    List<String> keys = read.probe().path().keys();
    return IntStream.rangeClosed(0, Math.min(1, keys.size()))
        .mapToObj(depth -> new KeyPath(keys.subList(0, depth)).child(TAG))
        .filter(tag -> read.schema().field(tag, ValueType.VARCHAR).isPresent())
        .findFirst()
        .map(tag -> Variants.nullness(at(read, tag)));
  }

  private static Bound at(Read read, KeyPath path) {
    return read.with(read.probe().variant(path, Probe.Blanks.NONE), Bound.Stage.STORED);
  }
}
