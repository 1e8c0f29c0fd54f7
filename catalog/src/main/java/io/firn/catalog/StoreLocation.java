package io.firn.catalog;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.storage.ObjectStore;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * The object store that a catalog's keys refer to.
 *
 * @param name the S3 URL, or words that tell one local store from another
 * @param endpoint empty for AWS and for a local store
 */
record StoreLocation(String name, String endpoint) {

  /**
   * Ties the catalog to this store, or fails with INVALID_SETTING if it is tied to another. A
   * catalog with no stored file is not tied yet, so a mistyped bucket can be put right.
   *
   * @param own this process's lease, which keeps later servers from tying it elsewhere
   */
  void bind(Database database, ObjectStore store, Lease own) {
    StoreLocation recorded = database.read(StoreLocation::read);
    if (recorded.equals(this)) {
      return;
    }
    // A store can move to another address, but a bucket's name can also be in use at two.
    boolean moved =
        recorded.name.equals(name)
            && database
                .read(StoreLocation::newestKey)
                .filter(key -> store.list(key).contains(key))
                .isPresent();
    database.change(
        handle -> {
          handle.execute("UPDATE catalog_store SET name = name");
          StoreLocation current = read(handle);
          if (!moved && !current.name.isEmpty() && !current.equals(this) && isUsed(handle, own)) {
            throw new FirnException(
                ErrorCode.INVALID_SETTING,
                "This catalog keeps its files in %s, but this server is set up for %s; correct storage.url and storage.endpoint, or use another catalog"
                    .formatted(current.describe(), describe()));
          }
          handle.execute("UPDATE catalog_store SET name = ?, endpoint = ?", name, endpoint);
        });
  }

  private String describe() {
    return endpoint.isEmpty() ? name : name + " at " + endpoint;
  }

  private static StoreLocation read(Handle handle) {
    return handle
        .select("SELECT name, endpoint FROM catalog_store")
        .map((row, context) -> new StoreLocation(row.getString(1), row.getString(2)))
        .one();
  }

  private static boolean isUsed(Handle handle, Lease own) {
    String othersLive = "SELECT count(*) FROM leases WHERE ended_at IS NULL AND id <> ?";
    return handle.select(othersLive, own.id()).mapTo(long.class).one() > 0
        || newestKey(handle).isPresent();
  }

  private static Optional<String> newestKey(Handle handle) {
    return Stream.of(
            "SELECT object_key FROM partitions WHERE object_key IS NOT NULL ORDER BY id DESC LIMIT 1",
            "SELECT object_key FROM reject_batches WHERE object_key IS NOT NULL LIMIT 1")
        .flatMap(sql -> handle.select(sql).mapTo(String.class).findOne().stream())
        .findFirst();
  }
}
