package io.firn.query.plan;

import io.firn.catalog.Table;
import io.firn.core.DeclaredColumn;
import io.firn.core.KeyPath;
import io.firn.core.TableSchema;
import io.firn.query.value.Target;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that a declared table shows. */
public final class DeclaredColumns {
  private DeclaredColumns() {}

  /** Those it was given and then, if it evolves, the further keys with their inferred types. */
  public static List<DeclaredColumn> shown(Table.Declaration declaration, TableSchema schema) {
    Stream<DeclaredColumn> evolved =
        evolved(declaration, schema).stream()
            .map(
                path ->
                    new DeclaredColumn(
                        path.lastKey(),
                        Target.of(ShownType.of(schema.fieldsAt(path))).label(),
                        true));
    return Stream.concat(declaration.columns().stream(), evolved).toList();
  }

  /** The top-level keys that are shown although no column was declared for them. */
  public static List<KeyPath> evolved(Table.Declaration declaration, TableSchema schema) {
    if (!declaration.evolves()) {
      return List.of();
    }
    Set<String> declared =
        declaration.columns().stream().map(DeclaredColumn::name).collect(Collectors.toSet());
    return schema.children(KeyPath.ROOT).stream()
        .filter(path -> !declared.contains(path.lastKey()))
        .toList();
  }
}
