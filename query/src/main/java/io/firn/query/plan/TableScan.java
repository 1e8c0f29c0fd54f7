package io.firn.query.plan;

import io.firn.catalog.Partition;
import io.firn.catalog.Snapshot;
import io.firn.catalog.Table;
import io.firn.core.FixedColumn;
import io.firn.core.KeyPath;
import io.firn.core.TableName;
import io.firn.core.TableSchema;
import io.firn.query.plan.Bound.Column;
import io.firn.query.plan.Bound.Leaf;
import io.firn.query.plan.Bound.Read;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One use of a table: picks its partitions, and reads each from typed columns where it can. */
public final class TableScan extends Relation {
  /**
   * Past this many changes of the way of reading, keeping the rows in load order costs too much.
   */
  private static final int MAX_BRANCHES = 6;

  private static final List<FixedColumn> FIXED_COLUMNS = List.of(FixedColumn.values());

  /** Where a scan gets its files and reports what it read. */
  public interface Storage {
    boolean useTypedColumns();

    /** The SQL that stands for the scan in a FROM clause. */
    String read(SqlWriter writer, StoredScan scan);

    void report(Report report);
  }

  public record Report(
      TableName table,
      long partitionsTotal,
      long partitionsScanned,
      long partitionsFromRaw,
      long bytesScanned,
      List<KeyPath> paths) {}

  private enum Way {
    TYPED,
    PARTLY_RAW,
    RAW
  }

  private record Run(Way way, List<Partition> partitions) {}

  private final Snapshot snapshot;
  private final Storage storage;
  private final Map<Probe, TypedProbe> probes = new HashMap<>();
  private Narrowing narrowing = Narrowing.NONE;

  public TableScan(Snapshot snapshot, Storage storage) {
    this.snapshot = snapshot;
    this.storage = storage;
  }

  public TableSchema schema() {
    return snapshot.schema();
  }

  TableSchema schema(Probe.Root root) {
    return root == Probe.Root.RECORD ? schema() : RecordMetadata.SCHEMA;
  }

  public Table.Declaration declaration() {
    return snapshot.table().declaration();
  }

  public Read read(Probe probe) {
    return new Read(List.of(this), probe, Bound.Stage.STORED);
  }

  public Column column(FixedColumn column) {
    return new Column(this, FIXED_COLUMNS.indexOf(column), ShownType.ofPart(column.type()));
  }

  @Override
  public String columnName(int index) {
    return "METADATA$" + FIXED_COLUMNS.get(index);
  }

  static FixedColumn fixed(Column column) {
    return FIXED_COLUMNS.get(column.index());
  }

  /** For the SELECT whose only input this is, before it is written. */
  void narrow(Narrowing wanted) {
    narrowing = wanted;
  }

  TypedProbe typed(Probe probe) {
    return probes.computeIfAbsent(probe, absent -> new TypedProbe(probe, schema(probe.root())));
  }

  @Override
  protected String sql(SqlWriter writer, Map<Leaf, String> columns, Filter filter) {
    List<TypedProbe> wanted =
        columns.keySet().stream()
            .filter(Read.class::isInstance)
            .map(leaf -> typed(((Read) leaf).probe()))
            .toList();
    Filter used = storage.useTypedColumns() ? filter : Filter.always();
    List<Partition> partitions = prune(used);
    List<StoredScan.Part> parts = new ArrayList<>();
    long bytes = 0;
    long fromRaw = 0;
    for (Run run : runs(partitions, wanted)) {
      ScanBranch branch = new ScanBranch(run.partitions(), run.way() == Way.RAW, this::typed);
      parts.add(branch.part(writer, columns));
      bytes += branch.bytes();
      fromRaw += branch.readsRaw() ? run.partitions().size() : 0;
    }
    if (parts.isEmpty()) {
      parts.add(new ScanBranch(List.of(), false, this::typed).part(writer, columns));
    }
    List<KeyPath> paths =
        wanted.stream().map(typed -> typed.probe().fullPath()).distinct().toList();
    storage.report(
        new Report(
            snapshot.table().name(),
            snapshot.totals().partitions(),
            partitions.size(),
            fromRaw,
            bytes,
            paths));
    Narrowing own = storage.useTypedColumns() ? narrowing.within(columns.keySet()) : Narrowing.NONE;
    return storage.read(
        writer,
        new StoredScan(
            snapshot,
            parts,
            () -> own.sql(used, columns.keySet()),
            own.order().isEmpty() ? own.limit() : OptionalLong.empty()));
  }

  private List<Partition> prune(Filter filter) {
    // A first pass meets each operand, so that only the zones that matter are fetched.
    filter.substitute(
        leaf -> {
          if (leaf instanceof Read read) {
            typed(read.probe());
          }
          return Optional.of(leaf);
        });
    Set<Integer> fieldIds = new HashSet<>();
    FIXED_COLUMNS.forEach(column -> fieldIds.add(column.fieldId()));
    probes.values().stream().flatMap(TypedProbe::fields).forEach(field -> fieldIds.add(field.id()));
    return snapshot.partitions(fieldIds, zones -> new Ranges(this, zones).mayMatch(filter));
  }

  private List<Run> runs(List<Partition> partitions, List<TypedProbe> wanted) {
    List<TypedProbe> belowRoot =
        wanted.stream()
            .filter(typed -> typed.probe().root() == Probe.Root.RECORD)
            .filter(typed -> !typed.probe().path().isRoot())
            .toList();
    List<Run> runs = new ArrayList<>();
    Map<Way, Run> byWay = new EnumMap<>(Way.class);
    for (Partition partition : partitions) {
      Way way = Way.RAW;
      if (!belowRoot.isEmpty() && partition.typed() && storage.useTypedColumns()) {
        way =
            belowRoot.stream().anyMatch(typed -> typed.needsRaw(partition.zones()))
                ? Way.PARTLY_RAW
                : Way.TYPED;
      }
      if (runs.isEmpty() || runs.get(runs.size() - 1).way() != way) {
        runs.add(new Run(way, new ArrayList<>()));
      }
      runs.get(runs.size() - 1).partitions().add(partition);
      byWay
          .computeIfAbsent(way, first -> new Run(first, new ArrayList<>()))
          .partitions()
          .add(partition);
    }
    return runs.size() <= MAX_BRANCHES ? runs : List.copyOf(byWay.values());
  }
}
