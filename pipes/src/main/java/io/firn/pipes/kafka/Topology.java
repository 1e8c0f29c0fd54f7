package io.firn.pipes.kafka;

import static java.util.Objects.requireNonNull;

import io.firn.catalog.Offsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The topics of a subscription that exist, by name. */
record Topology(Map<String, Topic> topics) {
  /**
   * One life of a topic.
   *
   * @param source the cluster's id and the topic's, which together say what an offset counts in
   */
  record Topic(String source, int partitions) {}

  List<TopicPartition> partitions() {
    List<TopicPartition> all = new ArrayList<>();
    new TreeMap<>(topics)
        .forEach(
            (name, topic) ->
                IntStream.range(0, topic.partitions())
                    .forEach(number -> all.add(new TopicPartition(name, number))));
    return all;
  }

  boolean has(TopicPartition partition) {
    Topic topic = topics.get(partition.topic());
    return topic != null && partition.partition() < topic.partitions();
  }

  Offsets.Position position(TopicPartition partition, long next) {
    return new Offsets.Position(requireNonNull(topics.get(partition.topic())).source(), next);
  }

  /** Whether a stored position counts in the topic as it is now. */
  boolean isCurrent(TopicPartition partition, Offsets.Position position) {
    return position.equals(position(partition, position.next()));
  }

  static Offsets.TopicPartition stored(TopicPartition partition) {
    return new Offsets.TopicPartition(partition.topic(), partition.partition());
  }
}
