package io.firn.query;

import io.firn.query.exec.Gathering;
import io.firn.query.plan.SqlWriter;
import io.firn.query.plan.StoredScan;
import io.firn.reader.PartitionFiles;
import io.firn.storage.TableStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The files of one statement. It reads them all at once if the cache has room, and otherwise each
 * scan in waves. It never holds room while it waits for more, so statements cannot deadlock.
 */
final class ScanFiles implements AutoCloseable {
  private final PartitionFiles files;
  private final Runnable check;
  private final List<StoredScan> scans = new ArrayList<>();
  private final List<Gathering> gatherings = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private boolean inWaves;

  ScanFiles(PartitionFiles files, Runnable check) {
    this.files = files;
    this.check = check;
  }

  /** The SQL that stands for the scan. Nothing is fetched yet. */
  String read(SqlWriter writer, StoredScan scan) {
    if (inWaves) {
      String name = writer.newName();
      gatherings.add(new WaveScan(name, scan, files, check));
      return name;
    }
    scans.add(scan);
    return scan.sql(
        part -> {
          PartitionFiles.Pinned located =
              files.locate(scan.snapshot(), part.columns().partitions());
          releases.add(located::close);
          return located.paths();
        });
  }

  /** Fetches what the SQL so far reads. After false, that SQL must be written again, for waves. */
  boolean fetchAll() {
    if (!files.areRemote() || scans.isEmpty()) {
      return true;
    }
    Optional<TableStore.Pin> fetched =
        scans.stream().allMatch(ScanFiles::mayStopEarly)
            ? Optional.empty()
            : files.fetchAll(
                scans.stream()
                    .flatMap(scan -> scan.parts().stream())
                    .map(StoredScan.Part::columns)
                    .toList(),
                check);
    fetched.ifPresent(pin -> releases.add(pin::close));
    inWaves = fetched.isEmpty();
    return !inWaves;
  }

  List<Gathering> gatherings() {
    return List.copyOf(gatherings);
  }

  private static boolean mayStopEarly(StoredScan scan) {
    return scan.enoughRows().isPresent()
        && scan.parts().stream()
                .flatMap(part -> part.columns().partitions().stream())
                .filter(partition -> partition.objectKey().isPresent())
                .count()
            > 1;
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
  }
}
