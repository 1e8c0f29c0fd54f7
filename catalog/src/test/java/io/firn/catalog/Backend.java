package io.firn.catalog;

import com.google.common.base.Suppliers;
import io.firn.core.Secret;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jdbi.v3.core.Jdbi;

/** The databases that the catalog's SQL must run on. */
enum Backend {
  SQLITE,
  POSTGRESQL;

  /** It stops with the JVM. */
  private static final Supplier<EmbeddedPostgres> SERVER = Suppliers.memoize(Backend::startServer);

  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  /** Connects to one new, empty database each time it is asked. */
  Supplier<Database> newDatabase(Path folder) {
    if (this == SQLITE) {
      return () -> Databases.sqlite(folder.resolve("catalog.db"));
    }
    String schema = "test" + SCHEMAS.incrementAndGet();
    Jdbi.create(SERVER.get().getPostgresDatabase())
        .useHandle(handle -> handle.execute("CREATE SCHEMA " + schema));
    Secret url =
        new Secret(SERVER.get().getJdbcUrl("postgres", "postgres") + "&currentSchema=" + schema);
    return () -> Databases.postgres(url, Optional.empty(), Optional.empty());
  }

  private static EmbeddedPostgres startServer() {
    try {
      return EmbeddedPostgres.builder().setServerConfig("listen_addresses", "127.0.0.1").start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
