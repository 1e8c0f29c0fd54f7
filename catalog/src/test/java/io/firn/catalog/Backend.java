package io.firn.catalog;

import io.firn.core.Secret;
import io.firn.testing.Postgres;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jdbi.v3.core.Jdbi;

/** The databases that the catalog's SQL must run on. */
enum Backend {
  SQLITE,
  POSTGRESQL;

  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  /** Connects to one new, empty database each time it is asked. */
  Supplier<Database> newDatabase(Path folder) {
    if (this == SQLITE) {
      return () -> Databases.sqlite(folder.resolve("catalog.db"));
    }
    Secret url = new Secret(newSchema(Postgres.shared().port()));
    return () -> Databases.postgres(url, Optional.empty(), Optional.empty());
  }

  /** The URL of an empty schema, which is quicker to make than a database. */
  static String newSchema(int throughPort) {
    String schema = "test" + SCHEMAS.incrementAndGet();
    Jdbi.create(url(Postgres.shared().port()))
        .useHandle(handle -> handle.execute("CREATE SCHEMA " + schema));
    return url(throughPort) + "&currentSchema=" + schema;
  }

  private static String url(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + Postgres.USER;
  }
}
