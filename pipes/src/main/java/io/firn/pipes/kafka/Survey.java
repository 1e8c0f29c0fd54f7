package io.firn.pipes.kafka;

import static java.util.Objects.requireNonNull;

import io.firn.catalog.Offsets;
import io.firn.query.load.PipeStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * How the cluster and the catalog stood at one time.
 *
 * @param begunAt the {@link System#nanoTime} before anything was asked
 * @param stored the catalog's offsets that count in the topics as they are now
 */
record Survey(
    long begunAt,
    Map<TopicPartition, Long> stored,
    List<PipeStatus.PartitionLag> lags,
    List<Offsets.Gap> gaps) {

  static Survey take(Topology topology, Cluster cluster, PipeOffsets offsets) {
    long begunAt = System.nanoTime();
    List<TopicPartition> partitions = topology.partitions();
    Map<TopicPartition, Long> earliest = cluster.earliest(partitions);
    Map<TopicPartition, Long> latest = cluster.latest(partitions);
    Map<Offsets.TopicPartition, Offsets.Position> positions = offsets.positions();
    Map<TopicPartition, Long> stored = new HashMap<>();
    List<PipeStatus.PartitionLag> lags = new ArrayList<>();
    for (TopicPartition partition : partitions) {
      long next = requireNonNull(earliest.get(partition));
      Offsets.Position position = positions.get(Topology.stored(partition));
      if (position != null && topology.isCurrent(partition, position)) {
        stored.put(partition, position.next());
        next = Math.max(next, position.next());
      }
      long lag = Math.max(0, requireNonNull(latest.get(partition)) - next);
      lags.add(new PipeStatus.PartitionLag(Topology.stored(partition), next, lag));
    }
    return new Survey(begunAt, stored, lags, offsets.gaps());
  }
}
