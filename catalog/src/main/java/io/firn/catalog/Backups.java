package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.storage.Keyring;
import io.firn.storage.ObjectStore;
import io.firn.storage.TableStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/**
 * Backup and restore. A backup is a folder with a SQLite catalog and a copy of every file, whatever
 * the original uses, so it needs nothing of the original, nor a restored server anything of it.
 */
public final class Backups {
  /** What was copied, and the ids of the keys that it is encrypted under. */
  public record Summary(long tables, long files, long bytes, List<String> keyIds) {}

  private static final String KEY_FILE = "secret.key";

  private Backups() {}

  /**
   * Works beside a running server. The folder appears only once the backup is whole and durable.
   */
  public static Summary backUp(Settings settings, ObjectStore store, Path folder, Clock clock) {
    Path target = folder.toAbsolutePath().normalize();
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new FirnException(
          ErrorCode.ALREADY_EXISTS, target + " already exists; name a new folder for the backup");
    }
    if (settings.catalog().url().isEmpty() && !Files.exists(settings.catalogFile())) {
      throw new FirnException(
          ErrorCode.NOT_FOUND,
          "There is no catalog in " + settings.data() + "; give the server's --data or --config");
    }
    try (Database source = Catalogs.database(settings)) {
      requireThisRelease(source);
      Files.createDirectories(requireNonNull(target.getParent()));
      // Only its owner can read such a folder.
      Path partial =
          Files.createTempDirectory(target.getParent(), target.getFileName() + ".partial-");
      try {
        Summary summary = write(source, store, settings, partial, clock);
        for (String keyId : summary.keyIds()) {
          source.change(handle -> KeyRecords.backedUp(handle, keyId, clock));
        }
        sync(partial);
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        sync(target.getParent());
        return summary;
      } finally {
        if (Files.exists(partial)) {
          MoreFiles.deleteRecursively(partial, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      }
    } catch (IOException e) {
      throw new FirnException(
          ErrorCode.STORAGE_UNAVAILABLE, "Cannot write the backup " + target + ": " + e, e);
    }
  }

  private static Summary write(
      Database source, ObjectStore store, Settings settings, Path folder, Clock clock)
      throws IOException {
    Settings local =
        SettingsLoader.forData(
            folder, Map.of("history.retention", settings.history().retention().toMillis() + "ms"));
    ObjectStore copies = TableStore.inFolder(local.store(), store);
    Readers readers = new Readers();
    // The lease and the pin hold the server's collection back, as a query would.
    try (Leases unused = new Leases(source, readers, "backup", clock)) {
      readers.pin(0);
      try (Database target = Catalogs.database(local)) {
        Migrations.apply(target);
        target.change(handle -> CatalogCopy.copy(source, handle, Set.of()));
      }
      // The files of what was already retired may be gone.
      try (Catalog catalog = Catalogs.open(local, copies, clock)) {
        catalog.upkeep().collectRetired();
      }
      copyKey(settings.data(), folder);
      try (Database target = Catalogs.database(local)) {
        return copyFiles(target, store, copies, UnaryOperator.identity());
      }
    }
  }

  /**
   * Fills an empty catalog, which no server may be using. The files get new names, so even in the
   * original's bucket neither server can touch a file of the other.
   */
  public static Summary restore(Path folder, Settings settings, ObjectStore store) {
    Settings backup = SettingsLoader.forData(folder, Map.of());
    if (!Files.exists(backup.catalogFile())) {
      throw new FirnException(
          ErrorCode.NOT_FOUND, folder + " is not a backup: it has no catalog.db");
    }
    try (FolderLock unused = FolderLock.acquire(settings.data());
        Closeable unusedScratch = scratchFolder(settings.scratch());
        // Opening a catalog writes to it, and a backup may be read-only.
        Database source = Databases.sqlite(copyOf(backup.catalogFile(), settings.scratch()));
        Database target = Catalogs.database(settings)) {
      Migrations.apply(source);
      Migrations.apply(target);
      KeyRecords.check(source, store.keyring());
      Map<String, String> tokens = new HashMap<>();
      source
          .read(Backups::files)
          .forEach(file -> tokens.computeIfAbsent(folderOf(file.key()), old -> Lease.newToken()));
      target.change(
          handle -> {
            requireEmpty(handle);
            tokens.values().forEach(token -> addEndedLease(handle, token));
          });
      copyKey(folder, settings.data());
      Summary summary =
          copyFiles(
              source,
              TableStore.inFolder(backup.store(), store),
              store,
              key -> tokens.get(folderOf(key)) + key.substring(key.indexOf('/')));
      target.change(
          handle -> {
            requireEmpty(handle);
            handle.execute("DELETE FROM leases WHERE id > 0");
            handle.execute("UPDATE catalog_store SET name = ''");
            CatalogCopy.copy(source, handle, Set.of("leases", "pending_deletes"));
            tokens.forEach((old, token) -> rename(handle, old, token));
          });
      return summary;
    } catch (IOException e) {
      throw new FirnException(
          ErrorCode.STORAGE_UNAVAILABLE, "Cannot restore into " + settings.data() + ": " + e, e);
    }
  }

  private static Closeable scratchFolder(Path folder) throws IOException {
    Files.createDirectories(folder);
    return () -> MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static Path copyOf(Path file, Path folder) throws IOException {
    Path copy = folder.resolve(UUID.randomUUID() + ".db");
    try (InputStream in = Files.newInputStream(file)) {
      Files.copy(in, copy);
    }
    return copy;
  }

  private static void requireThisRelease(Database database) {
    int found =
        database.read(
            handle ->
                handle.select("SELECT schema_version FROM catalog_format").mapTo(int.class).one());
    if (found != Migrations.SCHEMA_VERSION) {
      throw new FirnException(
          ErrorCode.NOT_SUPPORTED,
          "The catalog's schema is version %d, and this Firn's is %d; back it up with the Firn that runs it"
              .formatted(found, Migrations.SCHEMA_VERSION));
    }
  }

  private static void requireEmpty(Handle handle) {
    for (String rows :
        List.of("tables", "views", "definitions", "namespaces", "leases WHERE ended_at IS NULL")) {
      if (handle.select("SELECT count(*) FROM " + rows).mapTo(long.class).one() > 0) {
        throw new FirnException(
            ErrorCode.ALREADY_EXISTS,
            "The catalog to restore into is in use; give a new data folder, and with PostgreSQL an empty database");
      }
    }
  }

  /**
   * If the restore is cut short, collection finds its files by this. No real lease has such an id.
   */
  private static void addEndedLease(Handle handle, String token) {
    handle.execute(
        "INSERT INTO leases (id, token, holder, heartbeat_at, horizon, ended_at) VALUES (?, ?, 'restore', 0, 0, 0)",
        ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0),
        token);
  }

  private static void rename(Handle handle, String oldToken, String token) {
    for (String rows : List.of("partitions", "reject_batches")) {
      handle.execute(
          "UPDATE %s SET object_key = ? || substr(object_key, %d) WHERE %s = ?"
              .formatted(rows, token.length() + 1, ForeignFiles.FOLDER),
          token,
          oldToken);
    }
  }

  private static String folderOf(String key) {
    return key.substring(0, key.indexOf('/'));
  }

  private static List<StoredFile> files(Handle handle) {
    return handle
        .select(
            """
            SELECT object_key, stored_bytes FROM partitions WHERE object_key IS NOT NULL
            UNION ALL SELECT object_key, 0 FROM reject_batches WHERE object_key IS NOT NULL""")
        .map(StoredFile.FROM_ROW)
        .list();
  }

  private static Summary copyFiles(
      Database catalog, ObjectStore from, ObjectStore to, UnaryOperator<String> newKey) {
    List<StoredFile> files = catalog.read(Backups::files);
    long total = 0;
    for (StoredFile file : files) {
      total += file.copy(from, to, newKey.apply(file.key()));
    }
    List<String> keyIds =
        catalog.read(handle -> KeyRecords.uses(handle, from.keyring())).stream()
            .filter(use -> use.files() + use.values() > 0 && !use.id().equals(Keyring.CLEAR))
            .map(Encryption.KeyUse::id)
            .toList();
    long tables =
        catalog.read(
            handle ->
                handle
                    .select("SELECT count(*) FROM tables WHERE dropped_at IS NULL")
                    .mapTo(long.class)
                    .one());
    return new Summary(tables, files.size(), total, keyIds);
  }

  private static void copyKey(Path from, Path to) throws IOException {
    if (Files.exists(from.resolve(KEY_FILE))) {
      sync(
          Files.copy(
              from.resolve(KEY_FILE),
              to.resolve(KEY_FILE),
              StandardCopyOption.COPY_ATTRIBUTES,
              StandardCopyOption.REPLACE_EXISTING));
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
