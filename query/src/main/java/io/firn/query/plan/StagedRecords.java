package io.firn.query.plan;

import io.firn.query.value.SqlType;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The records that the SELECT of a COPY reads: a table that holds only the parts it uses. */
public final class StagedRecords extends Relation {
  /** What is known of a record as it is loaded. */
  public enum Part {
    RECORD(SqlType.VARIANT, "$1"),
    FILENAME(SqlType.VARCHAR, "METADATA$FILENAME"),
    FILE_ROW_NUMBER(SqlType.BIGINT, "METADATA$FILE_ROW_NUMBER"),
    LOAD_TIME(SqlType.TIMESTAMP_TZ, "METADATA$LOAD_TIME"),
    START_SCAN_TIME(SqlType.TIMESTAMP_TZ, "METADATA$START_SCAN_TIME"),
    RECORD_METADATA(SqlType.VARIANT, RecordMetadata.NAME);

    private final SqlType type;
    private final String label;

    Part(SqlType type, String label) {
      this.type = type;
      this.label = label;
    }

    public SqlType type() {
      return type;
    }

    public String label() {
      return label;
    }
  }

  public static final String TABLE = "staged";

  private static final List<Part> PARTS = List.of(Part.values());

  private final Set<Part> used = EnumSet.noneOf(Part.class);

  public Bound column(Part part) {
    return new Bound.Column(this, PARTS.indexOf(part), part.type());
  }

  /** The columns that {@link #TABLE} needs, by their enum names, for the SQL written so far. */
  public List<Part> used() {
    return List.copyOf(used);
  }

  @Override
  public String columnName(int index) {
    return PARTS.get(index).label();
  }

  @Override
  protected String sql(SqlWriter writer, Map<Bound.Leaf, String> columns, Filter filter) {
    columns.keySet().forEach(leaf -> used.add(part(leaf)));
    return "(SELECT %s FROM %s)"
        .formatted(writer.selectList(columns, leaf -> part(leaf).name()), TABLE);
  }

  private static Part part(Bound.Leaf leaf) {
    return PARTS.get(((Bound.Column) leaf).index());
  }
}
