package io.firn.catalog;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far each pipe has read Kafka into each table. They advance only in a commit of rows. */
public interface Offsets {
  record TopicPartition(String topic, int partition) {}

  /**
   * Where to go on.
   *
   * @param source identifies the cluster and topic that {@code next} counts in
   */
  record Position(String source, long next) {}

  /**
   * The right to commit for a partition.
   *
   * @param epoch stays valid until the partition is next taken or sought
   * @param position empty if nothing was ever committed
   */
  record Ownership(long epoch, Optional<Position> position) {}

  /** Offsets that retention removed before they were read, or a topic that was replaced. */
  record Gap(TopicPartition partition, long from, long to, String reason, Instant noticedAt) {}

  /** Takes the partitions over. From now on a commit under an earlier epoch is refused. */
  Map<TopicPartition, Ownership> take(
      Table table, TableName pipe, Collection<TopicPartition> partitions);

  /** Sets positions outright, and so ends the epochs of those partitions. */
  void seek(Table table, TableName pipe, Map<TopicPartition, Position> positions);

  Map<TopicPartition, Position> positions(Table table, TableName pipe);

  /** The latest 100, oldest first. */
  List<Gap> gaps(Table table, TableName pipe);
}
