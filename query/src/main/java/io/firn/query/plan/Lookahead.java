package io.firn.query.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.firn.catalog.Partition;
import io.firn.query.exec.Preparation.Statements;
import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Kind;
import io.firn.query.plan.Draft.Fragment;
import io.firn.query.sql.Comparison;
import io.firn.query.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs subqueries and the small sides of joins ahead of the statement, so that their values prune
 * its scans. The statement then reads the very rows that were found, so even a relation that could
 * give other rows the next time prunes on proof.
 */
final class Lookahead {
  private static final Logger LOG = LoggerFactory.getLogger(Lookahead.class);

  /** A relation with more rows is left to the statement. */
  private static final int MAX_ROWS = 100_000;

  /** Of more keys than this, only the least and the greatest are used. */
  private static final int MAX_KEYS = 1000;

  /** The small side of a join scans at most one row for so many of the other side's. */
  private static final int SIZE_RATIO = 2;

  /**
   * With fewer partitions than this, or nothing to tell them apart, only a side of so few rows is
   * worth the time.
   */
  private static final int MANY_PARTITIONS = 8;

  private static final int FEW_ROWS = 10_000;

  /** Where their bounds all overlap as well, only so few keys are likely to miss one of them. */
  private static final int VERY_FEW_ROWS = 100;

  /** What a fragment needs in order to run by itself. */
  private record Needs(Set<ScanPlan> scans, List<Fragment> commonTables) {}

  /** The temporary table that has a fragment's rows. */
  private record Kept(String table, long rows) {}

  private final Draft draft;
  private final Statements statements;
  private final ScanFiles files;
  private final Map<Fragment, Optional<Needs>> needs = new HashMap<>();
  private final Map<Fragment, Optional<Kept>> kept = new HashMap<>();
  private final Set<ScanPlan> deciding = new HashSet<>();
  private final Set<ScanPlan> decided = new HashSet<>();

  Lookahead(Draft draft, Statements statements, ScanFiles files) {
    this.draft = draft;
    this.statements = statements;
    this.files = files;
  }

  /** Settles which partitions a scan reads. */
  void decide(ScanPlan scan) throws SQLException {
    if (decided.contains(scan)) {
      return;
    }
    deciding.add(scan);
    try {
      scan.pruneByName(statements);
      if (scan.candidates().size() > 1) {
        scan.pruneBy(foreignValues(scan));
      }
      if (!scan.pickFewRows()) {
        scan.gatherFirstRows(statements, draft::newName);
      }
      decided.add(scan);
    } finally {
      deciding.remove(scan);
    }
  }

  /** Fills the holes of SQL whose scans are decided. Their files stay until those given close. */
  String readable(String sql, ScanFiles holder) throws SQLException {
    List<ScanPlan> scans = scansAmong(draft.inside(sql)).toList();
    Map<ScanPlan, String> sources = holder.open(scans, statements, draft::newName);
    return draft.fill(sql, scan -> requireNonNull(sources.get(scan)));
  }

  private Map<Bound, Range> foreignValues(ScanPlan scan) {
    Map<Bound, Range> values = new HashMap<>();
    for (Filter test : scan.filter().tests().toList()) {
      if (!test.operands().allMatch(Lookahead::mayBeBounded)) {
        continue;
      }
      if (test instanceof Filter.Joined joined && !values.containsKey(joined.key())) {
        ofKeys(joined, largestSmallSide(scan, joined.operand()))
            .ifPresent(keys -> values.put(joined.key(), keys));
      }
      test.operands()
          .flatMap(operand -> Operands.parts(operand, Bound.Subquery.class).stream())
          .forEach(subquery -> values.computeIfAbsent(subquery, absent -> ofSubquery(subquery)));
    }
    values.values().removeIf(range -> !range.bounded());
    return values;
  }

  private static long largestSmallSide(ScanPlan scan, Bound operand) {
    long rows = scan.candidateRows() / SIZE_RATIO;
    List<Partition> partitions = scan.candidates();
    List<TableScan> tables =
        Operands.relations(operand).stream().map(TableScan.class::cast).toList();
    boolean overlap = tables.stream().allMatch(table -> allOverlap(table, partitions, operand));
    if (partitions.size() < MANY_PARTITIONS) {
      return Math.min(rows, overlap ? VERY_FEW_ROWS : FEW_ROWS);
    }
    return overlap
            && tables.stream().noneMatch(table -> BloomPruning.mayAsk(table, partitions, operand))
        ? Math.min(rows, FEW_ROWS)
        : rows;
  }

  private static boolean allOverlap(TableScan table, List<Partition> partitions, Bound operand) {
    Range first = new Ranges(table, partitions.get(0).zones()).of(operand);
    return Lists.reverse(partitions).stream()
        .allMatch(
            other ->
                first.mayCompare(Comparison.EQUAL, new Ranges(table, other.zones()).of(operand)));
  }

  /** Nothing is run for a test that could prove nothing with it. */
  private static boolean mayBeBounded(Bound operand) {
    return operand instanceof Call call
        ? (call.meaning() != Kind.SCALAR || call.formula().isPresent())
            && call.arguments().stream().allMatch(Lookahead::mayBeBounded)
        : operand.type() != SqlType.VARIANT;
  }

  private Optional<Range> ofKeys(Filter.Joined joined, long mostRows) {
    Bound key = Guards.lenient(joined.key());
    if (!Range.orders(key.type()) || !Operands.isWithin(key, joined.other().demanded())) {
      return Optional.empty();
    }
    return draft
        .fragment(joined.other())
        .filter(other -> scannedRows(other) <= mostRows)
        .flatMap(this::keep)
        .map(rows -> values(new SqlWriter().expression(key), key.type(), rows));
  }

  private long scannedRows(Fragment fragment) {
    return kept.getOrDefault(fragment, Optional.empty())
        .map(Kept::rows)
        .or(
            () ->
                needs(fragment)
                    .map(all -> all.scans().stream().mapToLong(ScanPlan::candidateRows).sum()))
        .orElse(Long.MAX_VALUE);
  }

  private Range ofSubquery(Bound.Subquery subquery) {
    Derived relation = subquery.rows();
    if (relation.outputs().size() != 1 || !Range.orders(relation.outputs().get(0).type())) {
      return Range.UNKNOWN;
    }
    // Where one value is wanted and there are several, the statement must get as far as failing.
    boolean isValue = subquery.type() != SqlType.NULL;
    return draft
        .fragment(relation)
        .flatMap(this::keep)
        .filter(rows -> !isValue || rows.rows() <= 1)
        .map(rows -> values("#1", relation.outputs().get(0).type(), rows))
        .orElse(Range.UNKNOWN);
  }

  private Range values(String value, SqlType type, Kept rows) {
    String source = "(SELECT %s AS k FROM %s) WHERE k IS NOT NULL".formatted(value, rows.table());
    String text = "SELECT " + ValueTexts.sql("k", type);
    try {
      List<String> texts =
          statements.texts(
              "%s FROM (SELECT DISTINCT k FROM %s LIMIT %d)".formatted(text, source, MAX_KEYS + 1));
      boolean many = texts.size() > MAX_KEYS;
      if (many) {
        texts =
            statements.texts(
                "%s FROM (SELECT unnest([min(k), max(k)]) AS k FROM %s)".formatted(text, source));
      }
      List<Range> keys = texts.stream().map(each -> ValueTexts.parse(each, type)).toList();
      if (!keys.stream().allMatch(Range::bounded)) {
        return Range.UNKNOWN;
      }
      Range all = new Range(keys.stream().map(Range::hull).toList(), true, true);
      return many ? new Range(List.of(all.hull()), true, true) : all;
    } catch (SQLException e) {
      giveUp(e);
      return Range.UNKNOWN;
    }
  }

  /** Runs a fragment, unless it is too large or waits for a scan that waits for it. */
  private Optional<Kept> keep(Fragment fragment) {
    Optional<Kept> known = kept.get(fragment);
    if (known != null) {
      return known;
    }
    Optional<Needs> all =
        needs(fragment).filter(each -> Collections.disjoint(each.scans(), deciding));
    if (all.isEmpty()) {
      return Optional.empty();
    }
    Optional<Kept> rows = Optional.empty();
    try {
      rows = run(fragment, all.get());
    } catch (SQLException e) {
      giveUp(e);
    }
    // A table gives the same rows again, and beside a copy of it the executor orders joins badly.
    if (!(fragment.relation instanceof TableScan && scannedRows(fragment) <= FEW_ROWS)) {
      rows.ifPresent(found -> fragment.sql = "(SELECT * FROM " + found.table() + ")");
    }
    kept.put(fragment, rows);
    return rows;
  }

  private Optional<Kept> run(Fragment fragment, Needs all) throws SQLException {
    for (ScanPlan scan : all.scans()) {
      decide(scan);
    }
    StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    for (Fragment common : all.commonTables()) {
      if (keep(common).isEmpty()) {
        return Optional.empty();
      }
      with.add(draft.commonName(common.relation).orElseThrow() + " AS " + common.sql);
    }
    String table = draft.newName();
    String condition = new FilterSql(fragment.relation.demanded(), true).of(fragment.filter);
    try (ScanFiles own = files.another()) {
      long rows =
          statements.run(
              "CREATE TEMPORARY TABLE %s AS %sSELECT * FROM %s WHERE %s LIMIT %d"
                  .formatted(table, with, readable(fragment.sql, own), condition, MAX_ROWS + 1));
      return rows > MAX_ROWS ? Optional.empty() : Optional.of(new Kept(table, rows));
    }
  }

  /** The statement meets the same failure itself, if it needs the rows that cause it. */
  private void giveUp(SQLException cause) {
    files.check();
    LOG.debug("Part of a query failed when it was run ahead", cause);
  }

  /** Empty if the fragment refers to the rows of a query around it. */
  private Optional<Needs> needs(Fragment fragment) {
    Optional<Needs> known = needs.get(fragment);
    if (known == null) {
      known = findNeeds(fragment);
      needs.put(fragment, known);
    }
    return known;
  }

  private Optional<Needs> findNeeds(Fragment fragment) {
    Set<Draft.Hole> inside = draft.inside(fragment.sql);
    inside.add(fragment);
    List<Fragment> parts =
        inside.stream().filter(Fragment.class::isInstance).map(Fragment.class::cast).toList();
    Set<Relation> outside = new HashSet<>();
    parts.forEach(part -> outside.addAll(part.uses));
    parts.forEach(part -> outside.remove(part.relation));
    Needs all =
        new Needs(
            scansAmong(inside).collect(Collectors.toCollection(LinkedHashSet::new)),
            new ArrayList<>());
    for (Relation relation : outside) {
      Optional<Fragment> common =
          draft.commonName(relation).flatMap(name -> draft.fragment(relation));
      Optional<Needs> its = common.flatMap(this::needs);
      if (its.isEmpty()) {
        return Optional.empty();
      }
      all.scans().addAll(its.get().scans());
      all.commonTables().add(common.get());
    }
    return Optional.of(all);
  }

  private static Stream<ScanPlan> scansAmong(Set<Draft.Hole> holes) {
    return holes.stream().filter(ScanPlan.class::isInstance).map(ScanPlan.class::cast);
  }
}
