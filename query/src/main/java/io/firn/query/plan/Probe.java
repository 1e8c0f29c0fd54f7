package io.firn.query.plan;

import static com.google.common.base.Preconditions.checkState;

import io.firn.core.Field;
import io.firn.core.FixedColumn;
import io.firn.core.KeyPath;
import io.firn.core.Pin;
import io.firn.core.TableSchema;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.query.value.CastSql;
import io.firn.query.value.Flattener;
import io.firn.query.value.PinFunction;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One column that a scan works out from a path, whether from typed columns or from raw.
 *
 * @param root what the path starts from
 * @param target the type of a VALUE, or of the value whose WITNESS this is
 * @param pin for a pinned column, which is always a VALUE of its own type
 * @param flattening makes a VARIANT into the text of the rows that FLATTEN gives for it; the scan
 *     may then leave out a row for which it gives none
 */
public record Probe(
    Root root,
    KeyPath path,
    Blanks blanks,
    Form form,
    Target target,
    Optional<Pin> pin,
    Optional<Flattener.Request> flattening) {
  /** The whole stored record. */
  public static final Probe RECORD = whole(Root.RECORD);

  /** The whole of {@link RecordMetadata}. */
  public static final Probe MESSAGE = whole(Root.MESSAGE);

  public enum Root {
    RECORD,
    MESSAGE
  }

  /** Which stored values count as SQL NULL. */
  public enum Blanks {
    NONE,
    JSON_NULL,
    JSON_NULL_AND_EMPTY_STRING;

    /** The SQL that makes them so in JSON text. */
    public String template() {
      return switch (this) {
        case NONE -> "{0}";
        case JSON_NULL -> "CASE WHEN {0} <> 'null' THEN {0} END";
        case JSON_NULL_AND_EMPTY_STRING -> CastSql.witness(SqlType.VARIANT);
      };
    }
  }

  public enum Form {
    VALUE,
    /** What to name in the error where VALUE is NULL; NULL where that is no error. */
    WITNESS,
    /** The one JSON text of all equal values. */
    CANONICAL,
    TYPE_NAME,
    /** True where there is a value, and otherwise NULL. */
    PRESENT
  }

  private Probe(Root root, KeyPath path, Blanks blanks, Form form, Target target) {
    this(root, path, blanks, form, target, Optional.empty(), Optional.empty());
  }

  private static Probe whole(Root root) {
    return new Probe(root, KeyPath.ROOT, Blanks.NONE, Form.VALUE, Target.of(SqlType.VARIANT));
  }

  /** Another path from the same root, as a VARIANT. */
  public Probe variant(KeyPath otherPath, Blanks otherBlanks) {
    return new Probe(root, otherPath, otherBlanks, Form.VALUE, Target.of(SqlType.VARIANT));
  }

  /** Another path from the same root, as a column or a dotted path shows it. */
  public Probe shown(TableSchema schema, KeyPath otherPath) {
    Target shown = ShownType.target(schema, otherPath);
    Blanks shownBlanks =
        shown.type().isTextual() ? Blanks.JSON_NULL : Blanks.JSON_NULL_AND_EMPTY_STRING;
    Optional<Pin> converting = schema.pin(otherPath).filter(each -> !each.type().isVariant());
    return new Probe(root, otherPath, shownBlanks, Form.VALUE, shown, converting, Optional.empty());
  }

  /** The path from the table. */
  public KeyPath fullPath() {
    return root == Root.RECORD
        ? path
        : new KeyPath(Stream.concat(Stream.of(RecordMetadata.NAME), path.keys().stream()).toList());
  }

  /** A path as SQL names it. */
  public static String label(KeyPath path) {
    return path.isRoot() ? FixedColumn.RAW.columnName() : path.toString();
  }

  public Probe as(Form otherForm) {
    checkState(pin.isEmpty(), "A pinned column has no other form");
    return new Probe(root, path, blanks, otherForm, target);
  }

  public Probe to(Target otherTarget) {
    checkState(pin.isEmpty(), "A pinned column has no other type");
    return new Probe(root, path, blanks, form, otherTarget);
  }

  /** Only a scan of a stored table can give this. */
  Probe flattened(Flattener.Request request) {
    return new Probe(root, path, blanks, form, target, pin, Optional.of(request));
  }

  public SqlType type() {
    return switch (form) {
      case VALUE -> target.type();
      case WITNESS, TYPE_NAME -> SqlType.VARCHAR;
      case CANONICAL -> SqlType.VARIANT;
      case PRESENT -> SqlType.BOOLEAN;
    };
  }

  /**
   * The probe's SQL given the stored JSON text as {@code {0}}. This defines what it means, before
   * any flattening.
   */
  public String fromJson() {
    if (pin.isPresent()) {
      return PinFunction.template(pin.get().type());
    }
    String json = blanks.template();
    return switch (form) {
      case VALUE ->
          target.type() == SqlType.VARIANT
              ? json
              : CastSql.inJava(SqlType.VARIANT, target).replace("{0}", json);
      case WITNESS -> CastSql.witness(SqlType.VARIANT);
      case CANONICAL -> "firn_canonical(" + json + ")";
      case TYPE_NAME -> "firn_type_name(" + json + ")";
      case PRESENT -> "CASE WHEN " + json + " IS NOT NULL THEN true END";
    };
  }

  /** Whether the values of a field all count as NULL here. */
  boolean ignores(ValueType type, Set<Trait> traits) {
    boolean converts =
        (form == Form.VALUE || form == Form.WITNESS) && target.type() != SqlType.VARIANT;
    if (type == ValueType.NULL) {
      return converts || blanks != Blanks.NONE;
    }
    return ShownType.isOnlyEmptyStrings(type, traits)
        && ((converts && target.type() != SqlType.VARCHAR)
            || blanks == Blanks.JSON_NULL_AND_EMPTY_STRING);
  }

  /** Whether the schema allows a value that does not convert to the target. */
  public boolean mayFail(TableSchema schema) {
    if (target.type().isTextual()) {
      return false;
    }
    return path.isRoot()
        || openAncestor(schema).isPresent()
        || schema.fieldsAt(path).stream().anyMatch(this::mayFail);
  }

  boolean mayFail(Field field) {
    return !ignores(field.type(), field.traits())
        && !CastSql.isTotal(ShownType.ofPart(field.type()), target);
  }

  /** For a path outside the schema, the object past whose cap it may lie. */
  public Optional<Field> openAncestor(TableSchema schema) {
    return schema.openAncestor(path);
  }
}
