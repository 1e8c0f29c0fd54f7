package io.firn.ingest;

import io.firn.catalog.Ledger;
import io.firn.catalog.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What the ledger has of an input.
 *
 * @param keyUsed whether a request with its idempotency key has been answered
 */
record Earlier(Ledger.FileEntry file, boolean keyUsed) {
  /** Looks all the inputs up at once. */
  static Function<Input, Earlier> lookUp(
      Services services, Table table, List<? extends Input> inputs) {
    List<String> urls = new ArrayList<>();
    Set<String> sent = new HashSet<>();
    List<String> keys = new ArrayList<>();
    for (Input input : inputs) {
      input.url().ifPresent(urls::add);
      input.url().filter(url -> input instanceof UploadInput).ifPresent(sent::add);
      input.idempotencyKey().ifPresent(keys::add);
    }
    Map<String, Ledger.FileEntry> files =
        urls.isEmpty() ? Map.of() : services.ledgerEntries(table, urls, sent::contains);
    Set<String> used = services.catalog().ledger().usedKeys(table, keys);
    return input ->
        new Earlier(
            input.url().map(files::get).orElse(Ledger.FileEntry.UNSEEN),
            input.idempotencyKey().filter(used::contains).isPresent());
  }
}
