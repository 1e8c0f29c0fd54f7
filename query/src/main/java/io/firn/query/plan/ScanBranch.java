package io.firn.query.plan;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.firn.catalog.Partition;
import io.firn.core.ColumnZone;
import io.firn.core.Field;
import io.firn.core.FixedColumn;
import io.firn.core.ValueType;
import io.firn.query.plan.Bound.Column;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.plan.Bound.Read;
import io.firn.query.value.Flattener;
import io.firn.query.value.JsonText;
import io.firn.query.value.Literals;
import io.firn.query.value.SqlType;
import io.firn.query.value.Target;
import io.firn.reader.PartitionFiles;
import io.firn.reader.pick.ColumnTest;
import io.firn.reader.pick.Selection;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The SQL for partitions that are all read the same way. It names only the columns it uses. */
final class ScanBranch {
  /** The field id under which a copy of a file has an array's rows. No stored column has it. */
  private static final int FLATTENED_ID = Integer.MAX_VALUE - 1;

  private final List<Partition> partitions;
  private final boolean rawOnly;
  private final Function<Probe, TypedProbe> typedProbes;

  /** The executor's type of each column by field id. */
  private final Map<Integer, String> fieldsRead = new TreeMap<>();

  /** From the SQL for a path's JSON to its name, so that it is worked out once. */
  private final Map<String, String> slices = new LinkedHashMap<>();

  private Optional<Selection.Mapped> flattenedArray = Optional.empty();

  /** The name of the one column, if the scan gives a FLATTEN's rows one by one. */
  private Optional<String> unnestedName = Optional.empty();

  private boolean readsAddress;
  private DeadRows dead = DeadRows.NONE;
  private List<ColumnTest.Between> ranges = List.of();

  ScanBranch(List<Partition> partitions, boolean rawOnly, Function<Probe, TypedProbe> typedProbes) {
    this.partitions = partitions;
    this.rawOnly = rawOnly;
    this.typedProbes = typedProbes;
  }

  ScanBranch without(DeadRows rows) {
    dead = rows;
    if (!rows.isEmpty()) {
      fixed(FixedColumn.LOAD_ID);
      fixed(FixedColumn.FILE_ROW_NUMBER);
    }
    return this;
  }

  /** Rows outside these ranges may be left out. */
  ScanBranch within(List<ColumnTest.Between> tests) {
    ranges = tests;
    return this;
  }

  StoredScan.Part part(SqlWriter writer, Map<Leaf, String> columns) {
    String list =
        writer.selectList(
            columns,
            leaf ->
                leaf instanceof Read read
                    ? probe(read.probe())
                    : TableScan.address(leaf)
                        .map(this::address)
                        .orElseGet(() -> fixed(TableScan.fixed((Column) leaf))));
    unnestedName =
        columns.values().stream()
            .findFirst()
            .filter(any -> Flatten.isUnnestedByScan(columns.keySet()));
    boolean inParts = unnestedName.isPresent() && fieldsRead.keySet().equals(Set.of(FLATTENED_ID));
    // Where the array itself is wanted too, copies must keep it.
    Optional<Selection.Mapped> mapped =
        flattenedArray
            .filter(array -> !fieldsRead.containsKey(array.fieldId()))
            .map(
                array ->
                    new Selection.Mapped(array.fieldId(), FLATTENED_ID, array.mapping(), inParts));
    flattenedArray.ifPresent(array -> read(array.fieldId(), "VARCHAR"));
    // A schema cannot be empty, but a column that nothing selects is not read.
    Map<Integer, String> fields =
        fieldsRead.isEmpty()
            ? Map.of(FixedColumn.LOAD_ID.fieldId(), physical(FixedColumn.LOAD_ID.type()))
            : fieldsRead;
    return new StoredScan.Part(
        new PartitionFiles.Columns(partitions, Set.copyOf(fields.keySet())),
        new StoredScan.Select() {
          @Override
          public Optional<Selection.Mapped> mapped() {
            return mapped;
          }

          @Override
          public String sql(int first, List<Path> files) {
            if (inParts && ParquetSql.allHave(files, FLATTENED_ID)) {
              return "SELECT f%s AS %s FROM %s"
                  .formatted(
                      FLATTENED_ID,
                      unnestedName.orElseThrow(),
                      parquet(files, Map.of(FLATTENED_ID, "VARCHAR"), writer));
            }
            List<Partition> inFiles = partitions.subList(first, first + files.size());
            String rows =
                addressed(
                    files.isEmpty() ? noRows(fields) : parquet(files, fields, writer), inFiles);
            return select(list, dead.leaveOut(filtered(rows), inFiles));
          }

          @Override
          public Optional<String> sqlOfValues(Map<Integer, List<@Nullable String>> values) {
            return values.values().iterator().next().isEmpty()
                ? Optional.of(sql(0, List.of()))
                : GivenRows.sql(fields, values).map(rows -> select(list, rows));
          }
        });
  }

  private String filtered(String source) {
    StringJoiner terms =
        new StringJoiner(" AND ", "(SELECT * FROM " + source + " WHERE ", ")")
            .setEmptyValue(source);
    flattenedArray.ifPresent(
        array ->
            terms.add(
                "(f%s IS NOT NULL OR f%s IS NOT NULL)"
                    .formatted(array.fieldId(), array.newFieldId())));
    for (ColumnTest.Between range : ranges) {
      String type = fieldsRead.getOrDefault(range.fieldId(), "");
      if (type.startsWith("TIMESTAMP")) {
        String term = "f" + range.fieldId() + " %s " + GivenRows.convert("%s", type);
        if (range.low() != Long.MIN_VALUE) {
          terms.add(term.formatted(">=", range.low()));
        }
        if (range.high() != Long.MAX_VALUE) {
          terms.add(term.formatted("<=", range.high()));
        }
      }
    }
    return terms.toString();
  }

  private String address(RowAddress part) {
    readsAddress = true;
    return part.name();
  }

  private String addressed(String source, List<Partition> inFiles) {
    if (!readsAddress) {
      return source;
    }
    String ids = Joiner.on(", ").join(Lists.transform(inFiles, Partition::id));
    return "(SELECT *, CAST(%s AS BIGINT) AS %s, CAST(%s AS BIGINT) AS %s FROM %s)"
        .formatted(
            inFiles.isEmpty() ? "NULL" : "[" + ids + "][CAST(file_index AS BIGINT) + 1]",
            RowAddress.PARTITION_ID,
            inFiles.isEmpty() ? "NULL" : "file_row_number",
            RowAddress.PARTITION_ROW,
            source);
  }

  private String select(String list, String source) {
    StringBuilder sliceList = new StringBuilder();
    slices.forEach((json, name) -> sliceList.append(", ").append(json).append(" AS ").append(name));

    String rows =
        "SELECT "
            + list
            + " FROM "
            + (slices.isEmpty() ? source : "(SELECT *" + sliceList + " FROM " + source + ")");
    return unnestedName
        .map(name -> "SELECT unnest(%s) AS %s FROM (%s)".formatted(Flatten.split(name), name, rows))
        .orElse(rows);
  }

  boolean readsRaw() {
    return fieldsRead.containsKey(FixedColumn.RAW.fieldId());
  }

  /** The stored bytes of the columns that {@link #part} named. */
  long bytes() {
    long bytes = 0;
    for (Partition partition : partitions) {
      for (int fieldId : fieldsRead.keySet()) {
        ColumnZone zone = partition.zones().column(fieldId);
        bytes += zone == null ? 0 : zone.storedBytes();
      }
    }
    return bytes;
  }

  private String probe(Probe probe) {
    TypedProbe typed = typedProbes.apply(probe);
    boolean ofRecord = probe.root() == Probe.Root.RECORD;
    // Partitions without typed columns still have those of their messages.
    if (!(rawOnly && ofRecord)
        && partitions.stream().noneMatch(partition -> typed.needsRaw(partition.zones()))) {
      return probe
          .flattening()
          .map(request -> flattened(typed, request))
          .orElseGet(
              () ->
                  typed.sql(
                      field -> column(field.id(), physical(field)),
                      Lists.transform(partitions, Partition::zones)));
    }
    String whole =
        ofRecord
            ? fixed(FixedColumn.RAW)
            : slice(
                RecordMetadata.sql(column -> column(column.fieldId(), physical(column.type()))));
    String path = Literals.text(JsonText.encode(JsonText.steps(probe.path().keys())));
    String json = probe.path().isRoot() ? whole : slice("firn_get(" + whole + ", " + path + ")");
    String value = probe.fromJson().replace("{0}", json);
    return probe.flattening().map(request -> request.sql(value)).orElse(value);
  }

  /** Objects need raw, and scalars give no rows, so only the arrays matter here. */
  private String flattened(TypedProbe typed, Flattener.Request request) {
    Optional<Field> array =
        typed.parts().stream()
            .filter(part -> part.type() == ValueType.ARRAY && occurs(part.id()))
            .findAny();
    if (array.isEmpty()) {
      return Literals.of(SqlType.VARCHAR, null);
    }
    flattenedArray =
        Optional.of(new Selection.Mapped(array.get().id(), FLATTENED_ID, request, false));
    return "CASE WHEN f%1$s IS NOT NULL THEN %2$s WHEN %3$s <> chr(%4$s) THEN %3$s END"
        .formatted(
            array.get().id(),
            request.sql("f" + array.get().id()),
            read(FLATTENED_ID, "VARCHAR"),
            (int) Flattener.NO_ROWS);
  }

  private String slice(String json) {
    return slices.computeIfAbsent(json, absent -> "s" + slices.size());
  }

  private Optional<String> column(int fieldId, String type) {
    return occurs(fieldId) ? Optional.of(read(fieldId, type)) : Optional.empty();
  }

  private String fixed(FixedColumn column) {
    if (partitions.isEmpty()) {
      return Literals.of(ShownType.ofPart(column.type()), null);
    }
    if (column != FixedColumn.SOURCE) {
      return read(column.fieldId(), physical(column.type()));
    }
    String raw = fixed(FixedColumn.RAW);
    // See StoredRow.isUpdated.
    return occurs(column.fieldId())
        ? "coalesce(nullif("
            + read(column.fieldId(), physical(column.type()))
            + ", chr(0)), "
            + raw
            + ")"
        : raw;
  }

  private boolean occurs(int fieldId) {
    return partitions.stream().anyMatch(partition -> partition.zones().column(fieldId) != null);
  }

  private String read(int fieldId, String type) {
    fieldsRead.put(fieldId, type);
    return "f" + fieldId;
  }

  private static String noRows(Map<Integer, String> fields) {
    StringJoiner nulls = new StringJoiner(", ", "(SELECT ", " WHERE false)");
    fields.forEach((id, type) -> nulls.add("CAST(NULL AS " + type + ") AS f" + id));
    return nulls.toString();
  }

  private String parquet(List<Path> files, Map<Integer, String> fields, SqlWriter writer) {
    return writer.joins() && !readsAddress
        ? ParquetSql.estimable(files, fields)
        : ParquetSql.byFieldId(files, fields);
  }

  private static String physical(Field field) {
    return field
        .digits()
        .filter(any -> field.type() != ValueType.DOUBLE)
        .map(size -> Target.decimal(size.precision(), size.scale()).physical())
        .orElse(physical(field.type()));
  }

  private static String physical(ValueType type) {
    return type.isMarker() ? "BOOLEAN" : ShownType.ofPart(type).physical();
  }
}
