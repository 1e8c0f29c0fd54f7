package io.firn.query.plan;

import static java.util.Objects.requireNonNull;

import io.firn.query.exec.Preparation.Statements;
import io.firn.reader.PartitionFiles;
import io.firn.reader.PartitionFiles.Columns;
import io.firn.storage.TableStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The files of one statement. It reads them all at once if the cache has room, and otherwise each
 * scan in waves. It never holds room while it waits for more, so statements cannot deadlock.
 */
public final class ScanFiles implements AutoCloseable {
  private final TableScan.Storage storage;
  private final List<Runnable> releases = new ArrayList<>();

  public ScanFiles(TableScan.Storage storage) {
    this.storage = storage;
  }

  /** For a statement that ends before this one opens anything. */
  ScanFiles another() {
    return new ScanFiles(storage);
  }

  void check() {
    storage.check();
  }

  /** Makes the scans readable until this is closed, and gives the SQL that stands for each. */
  Map<ScanPlan, String> open(List<ScanPlan> scans, Statements statements, Supplier<String> names)
      throws SQLException {
    Map<ScanPlan, String> sources = new HashMap<>();
    Map<ScanPlan, StoredScan> stored = new LinkedHashMap<>();
    for (ScanPlan scan : scans) {
      storage.check();
      scan.gathered()
          .ifPresentOrElse(
              table -> sources.put(scan, table), () -> stored.put(scan, scan.stored()));
    }
    Map<ExternalReads, List<Path>> copies = new HashMap<>();
    boolean fetched = fetchAll(stored.values(), copies);
    for (Map.Entry<ScanPlan, StoredScan> scan : stored.entrySet()) {
      if (fetched) {
        sources.put(scan.getKey(), located(scan.getValue(), copies));
      } else {
        WaveScan waves = new WaveScan(names.get(), statements, storage);
        waves.add(scan.getValue());
        sources.put(scan.getKey(), waves.table());
      }
    }
    return sources;
  }

  /** Holds the room for all of them or for none. */
  private boolean fetchAll(Collection<StoredScan> scans, Map<ExternalReads, List<Path>> copies) {
    List<StoredScan.Part> parts = scans.stream().flatMap(scan -> scan.parts().stream()).toList();
    int heldBefore = releases.size();
    boolean fetched =
        fetchStored(parts)
            && parts.stream()
                .flatMap(part -> part.external().stream())
                .allMatch(external -> fetchExternal(external, copies));
    if (!fetched) {
      List<Runnable> added = releases.subList(heldBefore, releases.size());
      added.forEach(Runnable::run);
      added.clear();
    }
    return fetched;
  }

  private boolean fetchStored(List<StoredScan.Part> parts) {
    if (!storage.files().areRemote()) {
      return true;
    }
    List<Columns> wanted =
        parts.stream()
            .filter(part -> part.external().isEmpty())
            .map(StoredScan.Part::columns)
            .toList();
    Optional<TableStore.Pin> fetched = storage.files().fetchAll(wanted, storage::check);
    fetched.ifPresent(pin -> releases.add(pin::close));
    return fetched.isPresent();
  }

  private boolean fetchExternal(ExternalReads external, Map<ExternalReads, List<Path>> copies) {
    Optional<PartitionFiles.Pinned> fetched = external.pinAll();
    fetched.ifPresent(
        pinned -> {
          releases.add(pinned::close);
          copies.put(external, pinned.paths());
        });
    return fetched.isPresent();
  }

  private String located(StoredScan scan, Map<ExternalReads, List<Path>> copies) {
    return scan.sql(
        part -> {
          if (part.external().isPresent()) {
            return requireNonNull(copies.get(part.external().get()));
          }
          PartitionFiles.Pinned located =
              storage.files().locate(scan.snapshot(), part.columns(), part.select().mapped());
          releases.add(located::close);
          return located.paths();
        });
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
  }
}
