package io.firn.query.plan;

import io.firn.query.plan.Bound.Column;
import io.firn.query.plan.Bound.Leaf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rows that the executor already has with all their columns in order, such as VALUES. */
public final class ListedRows extends Relation {
  private final List<QueryPlan.Output> columns;
  private final Input source;

  public ListedRows(List<QueryPlan.Output> columns, Input source) {
    this.columns = columns;
    this.source = source;
  }

  public QueryPlan asPlan() {
    List<SelectPlan.Item> items = new ArrayList<>();
    for (QueryPlan.Output column : columns) {
      items.add(new SelectPlan.Item(column.name(), new Column(this, items.size(), column.type())));
    }
    return SelectPlan.projection(items, this);
  }

  @Override
  public String columnName(int index) {
    return columns.get(index).name();
  }

  @Override
  int scale(int index) {
    return columns.get(index).scale();
  }

  @Override
  protected String sql(SqlWriter writer, Map<Leaf, String> wanted, Filter filter) {
    List<String> names = columns.stream().map(column -> writer.newName()).toList();
    return "(SELECT %s FROM %s AS %s(%s))"
        .formatted(
            writer.selectList(wanted, leaf -> names.get(((Column) leaf).index())),
            source.sql(writer, filter),
            writer.newName(),
            String.join(", ", names));
  }
}
