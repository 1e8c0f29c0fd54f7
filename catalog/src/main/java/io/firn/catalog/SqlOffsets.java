package io.firn.catalog;

import static java.util.Objects.requireNonNull;

import io.firn.core.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Kafka's offsets. They change only under the table's row lock, so never beside a commit. */
final class SqlOffsets implements Offsets {
  private static final int SHOWN_GAPS = 100;
  private static final String ONE_PARTITION =
      " WHERE table_id = ? AND pipe_hash = ? AND topic = ? AND partition_number = ?";

  private final Database database;

  SqlOffsets(Database database) {
    this.database = database;
  }

  @Override
  public Map<TopicPartition, Ownership> take(
      Table table, TableName pipe, Collection<TopicPartition> partitions) {
    return database.write(handle -> take(handle, table, pipe, Set.copyOf(partitions)));
  }

  @Override
  public void seek(Table table, TableName pipe, Map<TopicPartition, Position> positions) {
    database.change(
        handle -> {
          List<Progress.OffsetsAdvanced.Advance> moves = new ArrayList<>();
          take(handle, table, pipe, positions.keySet())
              .forEach(
                  (partition, owned) ->
                      moves.add(
                          new Progress.OffsetsAdvanced.Advance(
                              partition, owned.epoch(), requireNonNull(positions.get(partition)))));
          advance(handle, table, pipe, moves);
        });
  }

  @Override
  public Map<TopicPartition, Position> positions(Table table, TableName pipe) {
    Map<TopicPartition, Position> positions = new HashMap<>();
    database
        .read(handle -> ownerships(handle, table, pipe))
        .forEach(
            (partition, owned) ->
                owned.position().ifPresent(position -> positions.put(partition, position)));
    return positions;
  }

  @Override
  public List<Gap> gaps(Table table, TableName pipe) {
    String sql =
        """
        SELECT * FROM (
          SELECT * FROM offset_gaps WHERE table_id = ? AND pipe_hash = ? ORDER BY id DESC LIMIT ?
        ) latest ORDER BY id""";
    return database.read(
        handle ->
            handle
                .select(sql, table.id(), TableRows.hash(pipe), SHOWN_GAPS)
                .map(
                    (row, context) ->
                        new Gap(
                            readPartition(row),
                            row.getLong("from_offset"),
                            row.getLong("to_offset"),
                            StoredText.read(row, "reason"),
                            Micros.toInstant(row.getLong("noticed_at"))))
                .list());
  }

  /** Returns false if an epoch has ended, and the transaction must then be rolled back. */
  static boolean record(Handle handle, Table table, Progress.OffsetsAdvanced progress) {
    for (Gap gap : progress.gaps()) {
      handle.execute(
          """
          INSERT INTO offset_gaps (table_id, pipe_hash, id, topic, partition_number, from_offset,
            to_offset, reason, noticed_at)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
          table.id(),
          TableRows.hash(progress.pipe()),
          Counter.GAP.take(handle, 1),
          StoredText.encode(gap.partition().topic()),
          gap.partition().partition(),
          gap.from(),
          gap.to(),
          StoredText.encode(gap.reason()),
          Micros.of(gap.noticedAt()));
    }
    return advance(handle, table, progress.pipe(), progress.partitions());
  }

  private static boolean advance(
      Handle handle, Table table, TableName pipe, List<Progress.OffsetsAdvanced.Advance> moves) {
    byte[] pipeHash = TableRows.hash(pipe);
    PreparedBatch batch =
        handle.prepareBatch(
            "UPDATE offsets SET source = ?, next_offset = ?" + ONE_PARTITION + " AND epoch = ?");
    for (Progress.OffsetsAdvanced.Advance move : moves) {
      batch.add(
          StoredText.encode(move.position().source()),
          move.position().next(),
          table.id(),
          pipeHash,
          StoredText.encode(move.partition().topic()),
          move.partition().partition(),
          move.epoch());
    }
    return SqlLedger.changesARowEach(batch);
  }

  private static Map<TopicPartition, Ownership> take(
      Handle handle, Table table, TableName pipe, Set<TopicPartition> partitions) {
    String lock = "UPDATE tables SET version = version WHERE id = ? AND dropped_at IS NULL";
    if (handle.execute(lock, table.id()) == 0) {
      throw TableRows.dropped(table);
    }
    byte[] pipeHash = TableRows.hash(pipe);
    PreparedBatch batch =
        handle.prepareBatch(
            """
            INSERT INTO offsets (table_id, pipe_hash, topic, partition_number, epoch)
            VALUES (?, ?, ?, ?, 1)
            ON CONFLICT (table_id, pipe_hash, topic, partition_number)
            DO UPDATE SET epoch = offsets.epoch + 1""");
    for (TopicPartition partition : partitions) {
      batch.add(table.id(), pipeHash, StoredText.encode(partition.topic()), partition.partition());
    }
    batch.execute();
    Map<TopicPartition, Ownership> owned = new HashMap<>(ownerships(handle, table, pipe));
    owned.keySet().retainAll(partitions);
    return owned;
  }

  private static Map<TopicPartition, Ownership> ownerships(
      Handle handle, Table table, TableName pipe) {
    return handle
        .select(
            "SELECT * FROM offsets WHERE table_id = ? AND pipe_hash = ?",
            table.id(),
            TableRows.hash(pipe))
        .map(
            (row, context) -> {
              long next = row.getLong("next_offset");
              Optional<Position> position =
                  row.wasNull()
                      ? Optional.empty()
                      : Optional.of(new Position(StoredText.read(row, "source"), next));
              return Map.entry(readPartition(row), new Ownership(row.getLong("epoch"), position));
            })
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  private static TopicPartition readPartition(ResultSet row) throws SQLException {
    return new TopicPartition(StoredText.read(row, "topic"), row.getInt("partition_number"));
  }
}
