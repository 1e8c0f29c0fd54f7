package io.firn.catalog;

import io.firn.core.Reject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each table has already taken from its sources. */
public interface Ledger {
  /**
   * What is known of one file.
   *
   * @param revision rises with each commit about the file; 0 for a file never seen
   * @param contents everything ever loaded from it, oldest first
   */
  record FileEntry(long revision, String stamp, List<LoadedContent> contents) {
    public static final FileEntry UNSEEN = new FileEntry(0, "", List.of());
  }

  /** The earlier request with an idempotency key, and up to its first 100 rejects. */
  record Answer(String bodyHash, Load load, List<Reject> firstRejects) {}

  /** The entries of those URLs that the table has seen. */
  Map<String, FileEntry> files(Table table, Collection<String> urls);

  Optional<Answer> answer(Table table, String idempotencyKey);
}
