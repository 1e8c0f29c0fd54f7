package io.firn.pipes.kafka;

import static java.util.Objects.requireNonNull;

import io.firn.catalog.Offsets;
import io.firn.catalog.Progress;
import io.firn.catalog.Table;
import io.firn.core.TableName;
import io.firn.ingest.MessageWriter;
import io.firn.query.load.Loader.SeekTarget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/** One pipe's offsets in the catalog. */
record PipeOffsets(Offsets offsets, Table table, TableName pipe) {
  /**
   * No topic has this name. Its position records that START_POSITION has been applied, even to no
   * topic.
   */
  private static final Offsets.TopicPartition STARTED = new Offsets.TopicPartition("", 0);

  Map<Offsets.TopicPartition, Offsets.Ownership> take(Collection<TopicPartition> partitions) {
    return offsets.take(table, pipe, partitions.stream().map(Topology::stored).toList());
  }

  Map<Offsets.TopicPartition, Offsets.Position> positions() {
    return offsets.positions(table, pipe);
  }

  List<Offsets.Gap> gaps() {
    return offsets.gaps(table, pipe);
  }

  void seek(Topology topology, Map<TopicPartition, Long> next) {
    Map<Offsets.TopicPartition, Offsets.Position> positions = new HashMap<>();
    next.forEach(
        (partition, offset) ->
            positions.put(Topology.stored(partition), topology.position(partition, offset)));
    offsets.seek(table, pipe, positions);
  }

  /**
   * Stores where START_POSITION is in the partitions that exist now, unless the pipe has a position
   * already. Partitions and topics that come to it later are read from their beginning.
   */
  void fixStart(Subscription subscription, Cluster cluster, Supplier<MessageWriter> writer) {
    if (subscription.start() instanceof SeekTarget.Earliest || !positions().isEmpty()) {
      return;
    }
    Topology topology = cluster.topology();
    Map<Offsets.TopicPartition, Offsets.Position> starts =
        new HashMap<>(Map.of(STARTED, new Offsets.Position("started", 0)));
    cluster
        .resolve(topology.partitions(), subscription.start())
        .forEach(
            (partition, offset) ->
                starts.put(Topology.stored(partition), topology.position(partition, offset)));
    // A fenced commit, not a seek, since another server may be starting the same pipe.
    List<Progress.OffsetsAdvanced.Advance> advances = new ArrayList<>();
    offsets
        .take(table, pipe, starts.keySet())
        .forEach(
            (partition, ownership) -> {
              if (ownership.position().isEmpty()) {
                advances.add(
                    new Progress.OffsetsAdvanced.Advance(
                        partition, ownership.epoch(), requireNonNull(starts.get(partition))));
              }
            });
    writer
        .get()
        .write(List.of(), 0, new Progress.OffsetsAdvanced(pipe, advances, List.of()))
        .join();
  }
}
