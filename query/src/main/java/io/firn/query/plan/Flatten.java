package io.firn.query.plan;

import io.firn.core.ValueType;
import io.firn.query.plan.Bound.Column;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.value.CastSql;
import io.firn.query.value.Flattener;
import io.firn.query.value.Flattener.Field;
import io.firn.query.value.Flattener.Member;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows of an input, each repeated for the elements of a value. It is written as an unnest in a
 * select list, which streams, and not as a lateral join, which would first deduplicate the values.
 */
public final class Flatten extends Relation {
  public record Options(String path, boolean outer, boolean recursive, Flattener.Mode mode) {}

  private static final List<Field> FIELDS = List.of(Field.values());

  private final Bound value;
  private final Options options;
  private final Input left;
  private final List<Member> members = new ArrayList<>();
  private Filter leftFilter = Filter.always();

  public Flatten(Input left, Bound value, Options options) {
    this.left = left;
    this.value = value;
    this.options = options;
  }

  public Bound input() {
    return value;
  }

  /** The left input together with this relation. */
  public Input joined() {
    return new Joined(this);
  }

  /** A FROM clause that ends in a FLATTEN, and so gives each of its elements once. */
  record Joined(Flatten flatten) implements Input {
    @Override
    public String sql(SqlWriter writer, Filter filter) {
      flatten.leftFilter = filter;
      return flatten.sql(writer, filter);
    }
  }

  /**
   * For keys of VALUE and casts to text, a column that is worked out while the elements are found.
   * Any other expression is returned as it is.
   */
  static Bound asColumn(Bound value) {
    if (!(value instanceof Bound.Call call)) {
      return value;
    }
    boolean isText = call.type() == SqlType.VARCHAR && call.meaning() instanceof Bound.Converts;
    Optional<List<JsonText.Step>> steps = isText ? Optional.of(List.of()) : JsonPaths.steps(call);
    if (steps.isEmpty()
        || !(asColumn(call.arguments().get(0)) instanceof Column base
            && base.relation() instanceof Flatten flatten)
        || base.type() != SqlType.VARIANT
        || !isElement(base)) {
      return value;
    }
    List<JsonText.Step> path =
        new ArrayList<>(flatten.member(base).map(Member::path).orElse(List.of()));
    path.addAll(steps.get());
    Member member = new Member(path, isText);
    if (!flatten.members.contains(member)) {
      flatten.members.add(member);
    }
    Column column =
        new Column(flatten, FIELDS.size() + flatten.members.indexOf(member), call.type());
    return flatten.canGive(column) ? column : value;
  }

  /** Whether a column of a FLATTEN is VALUE or a part of it. */
  static boolean isElement(Column column) {
    return column.index() >= FIELDS.size() || field(column) == Field.VALUE;
  }

  private Optional<Member> member(Leaf leaf) {
    int index = ((Column) leaf).index() - FIELDS.size();
    return index < 0 ? Optional.empty() : Optional.of(members.get(index));
  }

  public Column column(Field field) {
    SqlType type =
        switch (field) {
          case SEQ, INDEX -> SqlType.BIGINT;
          case KEY, PATH -> SqlType.VARCHAR;
          case VALUE, THIS -> SqlType.VARIANT;
        };
    return new Column(this, FIELDS.indexOf(field), type);
  }

  @Override
  public String columnName(int index) {
    return (index < FIELDS.size() ? FIELDS.get(index) : Field.VALUE).name();
  }

  @Override
  protected String sql(SqlWriter writer, Map<Leaf, String> columns, Filter filter) {
    List<Member> wanted = columns.keySet().stream().flatMap(leaf -> member(leaf).stream()).toList();
    List<Field> written =
        columns.keySet().stream()
            .filter(leaf -> member(leaf).isEmpty())
            .map(Flatten::field)
            .filter(this::comesFromJava)
            .toList();
    List<Field> fields = written.isEmpty() && wanted.isEmpty() ? List.of(Field.INDEX) : written;
    Flattener.Request request =
        new Flattener.Request(options.path(), options.recursive(), options.mode(), fields, wanted);
    String input = writer.newName();
    String sequence = writer.newName();
    String row = writer.newName();
    Optional<Bound> byScan = flattenedByScan(request, columns.keySet());
    String inputs = writer.expression(byScan.orElse(value)) + " AS " + input;
    if (columns.containsKey(column(Field.SEQ))) {
      inputs += ", row_number() OVER () AS " + sequence;
    }
    String rows = split(byScan.isPresent() ? input : request.sql(input));
    String unnested =
        byScan.isPresent() && isUnnestedByScan(((TableScan) left).demanded())
            ? input
            : "unnest(" + (options.outer() ? "coalesce(" + rows + ", [NULL])" : rows) + ")";
    String list =
        writer.selectList(
            columns,
            leaf -> {
              Optional<Member> member = member(leaf);
              if (member.isPresent()) {
                return decode(member.get(), request, row);
              }
              Field field = field(leaf);
              if (field == Field.PATH && options.outer()) {
                return "coalesce(%s, CASE WHEN %s IS NOT NULL THEN %s END)"
                    .formatted(
                        decode(field, request, row),
                        input,
                        writer.expression(Constant.of(options.path())));
              }
              if (comesFromJava(field)) {
                return decode(field, request, row);
              }
              return field == Field.SEQ ? sequence : input;
            });
    return "(SELECT *, %s FROM (SELECT *, %s AS %s FROM (SELECT *, %s FROM %s)%s))"
        .formatted(
            list,
            unnested,
            row,
            inputs,
            left.sql(writer, leftFilter),
            byScan.isEmpty() && skipsNulls() ? " WHERE " + input + " IS NOT NULL" : "");
  }

  /** The list of the rows that a {@link Flattener} has joined. */
  static String split(String rows) {
    return "string_split(%s, chr(%s))".formatted(rows, (int) Flattener.ROW_SEPARATOR);
  }

  /** A scan that is asked for nothing but a FLATTEN's rows gives them one by one. */
  static boolean isUnnestedByScan(Set<Leaf> asked) {
    return asked.size() == 1
        && asked.iterator().next() instanceof Bound.Read read
        && read.probe().flattening().isPresent();
  }

  /**
   * Where the input is a column as it is stored, the scan can leave out the rows that have none.
   */
  private boolean skipsNulls() {
    return !options.outer()
        && value instanceof Bound.Read read
        && read.schema().field(read.probe().path(), ValueType.ARRAY).isPresent()
        && read.schema().field(read.probe().path(), ValueType.OBJECT).isEmpty();
  }

  /**
   * The rows of a path of the table to the left, where nothing needs the value itself, nor the rows
   * that have none. The scan may find them already worked out in a copy of a file.
   */
  private Optional<Bound> flattenedByScan(Flattener.Request request, Set<Leaf> columns) {
    return value instanceof Bound.Read read
            && left instanceof TableScan scan
            && read.route().equals(List.of(scan))
            && !(scan.snapshot() instanceof ExternalSnapshot)
            && read.probe().form() == Probe.Form.VALUE
            && read.type() == SqlType.VARIANT
            && read.probe().pin().isEmpty()
            && !options.recursive()
            && !options.outer()
            && Stream.of(Field.SEQ, Field.PATH, Field.THIS)
                .map(this::column)
                .noneMatch(columns::contains)
        ? Optional.of(read.with(read.probe().flattened(request), Bound.Stage.CONVERTED))
        : Optional.empty();
  }

  private boolean comesFromJava(Field field) {
    return field != Field.SEQ && (field != Field.THIS || options.recursive());
  }

  private static Field field(Leaf leaf) {
    return FIELDS.get(((Column) leaf).index());
  }

  private static String part(int index, Flattener.Request request, String row) {
    return request.fields().size() + request.members().size() == 1
        ? row
        : "string_split(%s, chr(%s))[%s]"
            .formatted(row, (int) Flattener.FIELD_SEPARATOR, index + 1);
  }

  private static String decode(Member member, Flattener.Request request, String row) {
    String text = part(request.fields().size() + request.members().indexOf(member), request, row);
    // Text without an escape starts with no control character.
    String template =
        member.asText()
            ? "CASE WHEN {0} >= ' ' THEN {0} WHEN strlen({0}) > 1 THEN "
                + CastSql.inJava(SqlType.VARIANT, Target.of(SqlType.VARCHAR))
                    .replace("{0}", "substr({0}, 2)")
                + " END"
            : "CASE WHEN {0} <> '' THEN {0} END";
    return template.replace("{0}", text);
  }

  private static String decode(Field field, Flattener.Request request, String row) {
    String text = part(request.fields().indexOf(field), request, row);
    return switch (field) {
      case KEY, PATH -> "json_extract_string(nullif(" + text + ", ''), '$')";
      case INDEX -> "TRY_CAST(" + text + " AS BIGINT)";
      case SEQ, VALUE, THIS -> text;
    };
  }
}
