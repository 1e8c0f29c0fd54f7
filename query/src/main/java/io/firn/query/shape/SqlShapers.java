package io.firn.query.shape;

import io.firn.catalog.Copy;
import io.firn.catalog.Table;
import io.firn.config.Settings;
import io.firn.core.RowShaper;
import io.firn.query.load.Shapers;
import io.firn.query.sql.SqlError;
import java.time.Clock;
import java.util.Optional;

/** Chooses and compiles the shaper for a load. */
public final class SqlShapers implements Shapers {
  public SqlShapers(Settings settings, Clock clock) {}

  @Override
  public Optional<RowShaper> forCopy(Table table, Copy copy, boolean messages) {
    if (copy.transform().isPresent()) {
      throw SqlError.unsupported("A SELECT in COPY");
    }
    return forTable(table);
  }

  @Override
  public Optional<RowShaper> forTable(Table table) {
    if (!table.declaration().columns().isEmpty()) {
      throw SqlError.unsupported("Loading a declared table");
    }
    return Optional.empty();
  }
}
