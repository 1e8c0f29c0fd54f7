package io.firn.query.cluster;

import io.firn.catalog.Snapshot;
import io.firn.core.TableName;
import io.firn.query.bind.QueryBinder;
import io.firn.query.bind.RowEnvironment;
import io.firn.query.bind.Transform;
import io.firn.query.plan.Bound;
import io.firn.query.plan.KeyPart;
import io.firn.query.plan.Relation;
import io.firn.query.plan.SelectPlan;
import io.firn.query.plan.StagedRecords;
import io.firn.query.plan.TableScan;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.StatementParser;
import io.firn.query.value.SqlType;
import io.firn.reader.PartitionFiles;
import java.util.List;

/** Binds one expression of a key, which sees one row of its table and nothing else. */
final class KeyEnvironment implements RowEnvironment, TableScan.Storage {
  private final TableScan scan;
  private final PartitionFiles files;
  private boolean tableGiven;

  KeyEnvironment(Snapshot snapshot, PartitionFiles files) {
    this.files = files;
    this.scan = new TableScan(snapshot, this);
  }

  /** Fails with {@link SqlError}. */
  KeyPart bind(String expression) {
    Statement.Select select =
        (Statement.Select) StatementParser.parse("SELECT " + expression + " FROM \"the table\"");
    SelectPlan plan = (SelectPlan) QueryBinder.bind(select.query(), this);
    KeyPart part = new KeyPart(scan, plan.items().get(0).value());
    part.over(new StagedRecords(false, (writer, used) -> Transform.TABLE));
    if (!part.readsTable()) {
      throw SqlError.invalid("it is the same in every row");
    }
    return part;
  }

  KeyPart absent() {
    return new KeyPart(scan, Bound.Constant.NULL);
  }

  @Override
  public Relation table(TableName name) {
    if (tableGiven) {
      throw refusal("a subquery");
    }
    tableGiven = true;
    return scan;
  }

  /** Every call asks for this, so it is refused only where it turns out to be used. */
  @Override
  public Bound now() {
    return Bound.call(Bound.Kind.VOLATILE, SqlType.TIMESTAMP_TZ, "now()", List.of());
  }

  @Override
  public SqlError refusal(String what) {
    return SqlError.invalid("a key cannot have " + what);
  }

  @Override
  public boolean useTypedColumns() {
    return true;
  }

  @Override
  public PartitionFiles files() {
    return files;
  }

  @Override
  public void check() {}
}
