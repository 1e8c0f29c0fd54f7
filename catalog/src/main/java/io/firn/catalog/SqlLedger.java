package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import io.firn.core.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Reads and records the files and idempotency keys that tables have seen. */
final class SqlLedger implements Ledger {
  static final Duration KEY_LIFETIME = Duration.ofDays(7);

  private static final int ANSWER_REJECTS = 100;

  /** An answer stops short once its rejects have this much text. */
  private static final long ANSWER_CHARACTERS = 4 << 20;

  private final Database database;
  private final RejectBatches rejects;
  private final Clock clock;

  SqlLedger(Database database, RejectBatches rejects, Clock clock) {
    this.database = database;
    this.rejects = rejects;
    this.clock = clock;
  }

  @Override
  public Map<String, FileEntry> files(Table table, Collection<String> urls) {
    Map<String, FileEntry> entries = new HashMap<>();
    for (List<String> some :
        Lists.partition(urls.stream().distinct().toList(), Database.LIST_SIZE)) {
      entries.putAll(
          database.read(
              handle ->
                  handle
                      .createQuery(
                          """
                          SELECT url, f.revision, stamp, truncated, load_id, continues_load_id, record_count,
                            fingerprint, first_record_hash, layout
                          FROM source_files f LEFT JOIN source_file_contents c
                            ON c.table_id = f.table_id AND c.url_hash = f.url_hash
                          WHERE f.table_id = :table AND f.url_hash IN (<hashes>)
                          ORDER BY c.revision""")
                      .bind("table", table.id())
                      .bindList("hashes", Lists.transform(some, StoredText::hash))
                      .scanResultSet((rows, context) -> readFiles(rows.get()))));
    }
    return entries;
  }

  @Override
  public void forgetTruncated(Table table, Collection<String> urls) {
    database.change(
        handle -> {
          Timeline.tick(handle, table.id(), clock);
          urls.forEach(url -> ForgottenFiles.forgetIfTruncated(handle, table, url));
        });
  }

  @Override
  public Set<Long> replaysOf(Table table, Collection<Long> loadIds) {
    Set<Long> replays = new HashSet<>();
    for (List<Long> some : Iterables.partition(loadIds, Database.LIST_SIZE)) {
      replays.addAll(
          database.read(
              handle ->
                  handle
                      .createQuery(
                          "SELECT DISTINCT replayed_by FROM replayed_rejects WHERE table_id = :table AND load_id IN (<ids>)")
                      .bind("table", table.id())
                      .bindList("ids", some)
                      .mapTo(long.class)
                      .set()));
    }
    // A replay can have rejects of its own.
    if (!replays.isEmpty()) {
      replays.addAll(replaysOf(table, replays));
    }
    return replays;
  }

  @Override
  public Set<String> usedKeys(Table table, List<String> idempotencyKeys) {
    Set<String> used = new HashSet<>();
    for (List<String> keys : Plain.inRoundNumbers(idempotencyKeys)) {
      Map<HashCode, String> byHash = new HashMap<>();
      List<Object> values = new ArrayList<>();
      for (String key : keys) {
        byte[] hash = StoredText.hash(key);
        byHash.put(HashCode.fromBytes(hash), key);
        values.add(hash);
      }
      Collections.addAll(values, table.id(), Micros.ago(clock, KEY_LIFETIME));
      // For a list after IN, PostgreSQL would keep the scan that it chose while there were few
      // keys.
      String sql =
          "SELECT column1 FROM (VALUES "
              + Plain.repeat("(?)", keys.size())
              + ") AS asked WHERE (SELECT answered_at FROM answered_requests WHERE table_id = ? AND key_hash = column1) >= ?";
      used.addAll(
          database.read(
              handle ->
                  Plain.rows(
                      handle,
                      sql,
                      row -> requireNonNull(byHash.get(HashCode.fromBytes(row.getBytes(1)))),
                      values.toArray())));
    }
    return used;
  }

  @Override
  public Optional<Answer> answer(Table table, String idempotencyKey) {
    record Earlier(String bodyHash, Load load) {}
    return database
        .read(
            handle ->
                handle
                    .select(
                        "SELECT body_hash, "
                            + LoadRows.COLUMNS
                            + " FROM answered_requests a JOIN loads l ON l.table_id = a.table_id AND id = load_id"
                            + " WHERE a.table_id = ? AND key_hash = ? AND answered_at >= ?",
                        table.id(),
                        StoredText.hash(idempotencyKey),
                        Micros.ago(clock, KEY_LIFETIME))
                    .map(
                        (row, context) ->
                            new Earlier(StoredText.read(row, "body_hash"), LoadRows.read(row)))
                    .findOne())
        .map(
            earlier ->
                new Answer(
                    earlier.bodyHash(), earlier.load(), firstRejects(table, earlier.load())));
  }

  /** Returns false if any of it is stale, and the transaction must then be rolled back. */
  static boolean record(Handle handle, Table table, List<Progress> progress, Clock clock) {
    List<Progress.FileSeen> files = only(Progress.FileSeen.class, progress);
    List<Progress.RequestAnswered> requests = only(Progress.RequestAnswered.class, progress);
    if (progress.contains(new Progress.Truncated())) {
      ForgottenFiles.markTruncated(handle, table);
    }
    return (files.isEmpty() || recordFiles(handle, table, files))
        && (requests.isEmpty() || recordRequests(handle, table, requests, clock))
        && only(Progress.OffsetsAdvanced.class, progress).stream()
            .allMatch(offsets -> SqlOffsets.record(handle, table, offsets))
        && only(Progress.ChannelAdvanced.class, progress).stream()
            .allMatch(append -> SqlChannels.record(handle, table, append))
        && only(Progress.RejectsReplayed.class, progress).stream()
            .allMatch(replayed -> ReplayedRejects.record(handle, table, replayed));
  }

  private static boolean recordFiles(Handle handle, Table table, List<Progress.FileSeen> files) {
    PreparedBatch revisions =
        handle.prepareBatch(
            """
            INSERT INTO source_files (table_id, url_hash, url, revision, stamp)
            SELECT :table, :hash, :url, :seen + 1, :stamp
            WHERE :seen = coalesce(
              (SELECT revision FROM source_files WHERE table_id = :table AND url_hash = :hash), 0)
            ON CONFLICT (table_id, url_hash)
            DO UPDATE SET revision = excluded.revision, stamp = excluded.stamp,
              truncated = source_files.truncated AND NOT :loaded""");
    PreparedBatch contents =
        handle.prepareBatch(
            """
            INSERT INTO source_file_contents (table_id, url_hash, revision, load_id, continues_load_id,
              record_count, fingerprint, first_record_hash, layout, recorded_at)
            VALUES (?, ?, ?, ?, nullif(?, -1), ?, ?, ?, ?, (SELECT changed_at FROM tables WHERE id = ?))""");
    for (Progress.FileSeen file : files) {
      byte[] hash = StoredText.hash(file.url());
      if (!file.replacedLoadIds().isEmpty()) {
        ForgottenFiles.forgetContents(handle, table, file.url());
      }
      revisions
          .bind("table", table.id())
          .bind("hash", hash)
          .bind("url", StoredText.encode(file.url()))
          .bind("seen", file.seenRevision())
          .bind("loaded", file.content().isPresent())
          .bind("stamp", StoredText.encode(file.stamp()))
          .add();
      file.content()
          .ifPresent(
              content ->
                  contents.add(
                      table.id(),
                      hash,
                      file.seenRevision() + 1,
                      content.loadId(),
                      content.continuesLoadId().orElse(-1),
                      content.records(),
                      content.fingerprint(),
                      content.firstRecordHash(),
                      StoredText.encode(content.layout()),
                      table.id()));
    }
    return changesARowEach(revisions) && changesARowEach(contents);
  }

  private static boolean recordRequests(
      Handle handle, Table table, List<Progress.RequestAnswered> requests, Clock clock) {
    long now = Micros.now(clock);
    // A statement for many would touch so many pages that SQLite journals it in a file of its own.
    int[] changed =
        Plain.batch(
            handle,
            """
            INSERT INTO answered_requests (table_id, key_hash, body_hash, load_id, answered_at)
            VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (table_id, key_hash) DO UPDATE
            SET body_hash = excluded.body_hash, load_id = excluded.load_id, answered_at = excluded.answered_at
            WHERE answered_requests.answered_at < ?""",
            Lists.transform(
                requests,
                request ->
                    new Object[] {
                      table.id(),
                      StoredText.hash(request.idempotencyKey()),
                      StoredText.encode(request.bodyHash()),
                      request.loadId(),
                      now,
                      now - Micros.of(KEY_LIFETIME)
                    }));
    return Arrays.stream(changed).allMatch(rows -> rows == 1);
  }

  static boolean changesARowEach(PreparedBatch batch) {
    return Arrays.stream(batch.execute()).allMatch(changed -> changed == 1);
  }

  private static <T> List<T> only(Class<T> type, List<Progress> progress) {
    return progress.stream().filter(type::isInstance).map(type::cast).toList();
  }

  private static Map<String, FileEntry> readFiles(ResultSet rows) throws SQLException {
    Map<String, FileEntry> entries = new HashMap<>();
    while (rows.next()) {
      FileEntry first =
          new FileEntry(
              rows.getLong("revision"),
              StoredText.read(rows, "stamp"),
              new ArrayList<>(),
              rows.getBoolean("truncated"));
      FileEntry entry = entries.computeIfAbsent(StoredText.read(rows, "url"), url -> first);
      if (rows.getObject("load_id") != null) {
        long continues = rows.getLong("continues_load_id");
        OptionalLong continuesLoadId =
            rows.wasNull() ? OptionalLong.empty() : OptionalLong.of(continues);
        entry
            .contents()
            .add(
                new LoadedContent(
                    rows.getLong("load_id"),
                    continuesLoadId,
                    StoredText.read(rows, "layout"),
                    rows.getLong("record_count"),
                    rows.getLong("fingerprint"),
                    rows.getLong("first_record_hash")));
      }
    }
    entries.replaceAll(
        (url, entry) ->
            new FileEntry(
                entry.revision(), entry.stamp(), List.copyOf(entry.contents()), entry.truncated()));
    return entries;
  }

  private List<Reject> firstRejects(Table table, Load load) {
    List<Reject> first = new ArrayList<>();
    AtomicLong characters = new AtomicLong();
    rejects.read(
        table,
        load.origin().loadId(),
        reject -> {
          first.add(reject);
          return first.size() < ANSWER_REJECTS
              && characters.addAndGet(reject.record().length()) < ANSWER_CHARACTERS;
        });
    return first;
  }
}
