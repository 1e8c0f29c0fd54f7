package io.firn.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The typed columns of a table at one version.
 *
 * <p>A path in the schema was inspected in every row, so a partition without one of its columns has
 * no such value. A path outside the schema can occur only below the nearest object that is in it,
 * and only where that object is {@link Trait#OPEN}. The root is an OBJECT field like any other;
 * records that are not objects are in raw alone.
 */
public final class TableSchema {
  public static final TableSchema EMPTY = new TableSchema(List.of());

  private final List<Field> fields;
  private final Map<KeyPath, List<Field>> fieldsByPath = new HashMap<>();
  private final Map<KeyPath, List<KeyPath>> childrenByPath = new HashMap<>();

  public TableSchema(Collection<Field> fields) {
    this.fields = fields.stream().sorted(Comparator.comparingInt(Field::id)).toList();
    for (Field field : this.fields) {
      KeyPath path = field.path();
      if (!path.isRoot() && !fieldsByPath.containsKey(path)) {
        childrenByPath.computeIfAbsent(path.parent(), parent -> new ArrayList<>()).add(path);
      }
      fieldsByPath.computeIfAbsent(path, absent -> new ArrayList<>()).add(field);
    }
  }

  /** Every field, in order of first appearance. */
  public List<Field> fields() {
    return fields;
  }

  /** The types that occur at a path; empty when the path is not in the schema. */
  public List<Field> fieldsAt(KeyPath path) {
    return Collections.unmodifiableList(fieldsByPath.getOrDefault(path, List.of()));
  }

  public Optional<Field> field(KeyPath path, ValueType type) {
    return fieldsAt(path).stream().filter(field -> field.type() == type).findFirst();
  }

  /** The paths one key below {@code path}, in order of first appearance. */
  public List<KeyPath> children(KeyPath path) {
    return Collections.unmodifiableList(childrenByPath.getOrDefault(path, List.of()));
  }
}
