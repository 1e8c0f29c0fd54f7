package io.firn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Publications;
import io.firn.catalog.Table;
import io.firn.storage.TableStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The objects that are written for one snapshot. */
final class NewFiles {
  /** Not the ending of a partition, which the store would also keep in this node's cache. */
  static final String PARQUET = "parq";

  private final Table table;
  private final Publications publications;
  private final TableStore store;
  private final Map<String, Publications.File> files = new LinkedHashMap<>();

  NewFiles(Table table, Publications publications, TableStore store) {
    this.table = table;
    this.publications = publications;
    this.store = store;
  }

  /** The key for an object that will be there by the time the snapshot is added. */
  String newKey(String extension) {
    String key = publications.newKey(table, extension);
    files.put(key, new Publications.File(key, false, Optional.empty()));
    return key;
  }

  String url(String key) {
    return store.url(key);
  }

  void write(String key, byte[] bytes) {
    store.put(key, bytes);
  }

  String writeText(String extension, String text) {
    String key = newKey(extension);
    write(key, text.getBytes(UTF_8));
    return key;
  }

  /** Lets later snapshots take the manifest over. Only a large one is worth keeping for long. */
  void offer(Manifest manifest) {
    boolean lasting = manifest.files() >= Sources.FILES_PER_MANIFEST / 2;
    files.put(
        manifest.key(),
        new Publications.File(manifest.key(), lasting, Optional.of(Json.write(manifest))));
  }

  List<Publications.File> all() {
    return List.copyOf(files.values());
  }

  /** Only for a snapshot that is known not to have been added. */
  void discard() {
    files.keySet().forEach(store::delete);
  }
}
