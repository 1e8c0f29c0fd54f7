package io.firn.catalog;

import io.firn.core.Reject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What each table has already taken from its sources. */
public interface Ledger {
  /**
   * What is known of one file.
   *
   * @param revision rises with each commit about the file; 0 for a file never seen
   * @param contents everything ever loaded from it, oldest first
   * @param truncated whether the table has been emptied since
   */
  record FileEntry(long revision, String stamp, List<LoadedContent> contents, boolean truncated) {
    public static final FileEntry UNSEEN = new FileEntry(0, "", List.of());

    public FileEntry(long revision, String stamp, List<LoadedContent> contents) {
      this(revision, stamp, contents, false);
    }
  }

  /** The earlier request with an idempotency key, and up to its first 100 rejects. */
  record Answer(String bodyHash, Load load, List<Reject> firstRejects) {}

  /** The entries of those URLs that the table has seen. */
  Map<String, FileEntry> files(Table table, Collection<String> urls);

  /** Forgets what was loaded from those of the files that are {@link FileEntry#truncated}. */
  void forgetTruncated(Table table, Collection<String> urls);

  /** The loads that made rows of these loads' rejects. */
  Set<Long> replaysOf(Table table, Collection<Long> loadIds);

  /** Those of the idempotency keys that have an {@link #answer}. */
  Set<String> usedKeys(Table table, List<String> idempotencyKeys);

  Optional<Answer> answer(Table table, String idempotencyKey);
}
