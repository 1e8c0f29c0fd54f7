package io.firn.pipes.kafka;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.firn.catalog.Offsets;
import io.firn.core.TableName;
import io.firn.query.load.PipeStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the threads of a pipe have found out, and the status that follows from it. */
final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);

  /** Each fails and recovers by itself. The status shows the first that has failed. */
  enum Part {
    WATCHER,
    READER,
    GROUP
  }

  private static final Duration LONGEST_STANDSTILL = Duration.ofSeconds(30);

  /** A partition that has lag, at an offset. */
  private record Place(Offsets.TopicPartition partition, long next) {}

  private record Commit(long at, long next, long end) {}

  private final TableName pipe;
  private final Subscription subscription;
  private final Clock clock;
  private final Map<Part, String> errors = new EnumMap<>(Part.class);
  private final Map<Offsets.TopicPartition, Commit> commits = new HashMap<>();
  private Map<Place, Instant> standingSince = Map.of();
  private Optional<Instant> lastIngestedAt = Optional.empty();
  private volatile Optional<Topology> topology = Optional.empty();
  private volatile Optional<Survey> survey = Optional.empty();

  Health(TableName pipe, Subscription subscription, Clock clock) {
    this.pipe = pipe;
    this.subscription = subscription;
    this.clock = clock;
  }

  Optional<Topology> topology() {
    return topology;
  }

  Optional<Survey> survey() {
    return survey;
  }

  /** Says whether it is news. */
  @CanIgnoreReturnValue
  synchronized boolean saw(Topology now) {
    boolean changed = !topology.equals(Optional.of(now));
    if (changed) {
      commits.clear();
      topology = Optional.of(now);
    }
    return changed;
  }

  synchronized void saw(Survey now) {
    survey = Optional.of(now);
    commits.values().removeIf(commit -> commit.at() - now.begunAt() < 0);
    Map<Place, Instant> earlier = standingSince;
    standingSince =
        now.lags().stream()
            .filter(partition -> partition.lag() > 0)
            .map(partition -> new Place(partition.partition(), partition.nextOffset()))
            .collect(
                Collectors.toMap(
                    place -> place, place -> earlier.getOrDefault(place, clock.instant())));
    standingSince.entrySet().stream()
        .filter(entry -> entry.getValue().plus(LONGEST_STANDSTILL).isBefore(clock.instant()))
        .map(entry -> entry.getKey().partition())
        .findAny()
        .ifPresentOrElse(
            stuck ->
                failed(
                    Part.GROUP,
                    "Partition %d of topic %s is not being read; if something else uses the group %s, give the pipe its own GROUP_ID"
                        .formatted(stuck.partition(), stuck.topic(), subscription.group())),
            () -> recovered(Part.GROUP));
  }

  synchronized void committed(Batcher.Write write, Map<TopicPartition, Long> ends) {
    long now = System.nanoTime();
    write
        .next()
        .forEach(
            (partition, next) ->
                commits.put(
                    Topology.stored(partition),
                    new Commit(now, next, ends.getOrDefault(partition, next))));
    if (write.hasRecords()) {
      lastIngestedAt = Optional.of(clock.instant());
    }
    recovered(Part.READER);
  }

  /** Logs only the first failure of a run of them. */
  synchronized void failed(Part part, String error) {
    if (errors.isEmpty()) {
      LOG.warn("Pipe {} is stalled, and keeps trying: {}", pipe, error);
    }
    errors.put(part, error);
  }

  synchronized void recovered(Part part) {
    if (errors.remove(part) != null && errors.isEmpty()) {
      LOG.info("Pipe {} has recovered", pipe);
    }
  }

  synchronized boolean isFailing(Part part) {
    return errors.containsKey(part);
  }

  synchronized PipeStatus status() {
    Optional<String> error = errors.values().stream().findFirst();
    PipeStatus.State state = PipeStatus.State.RUNNING;
    if (error.isPresent()) {
      state =
          topology.isEmpty()
              ? PipeStatus.State.STALLED_INITIALIZATION_ERROR
              : PipeStatus.State.STALLED_EXECUTION_ERROR;
    }
    List<PipeStatus.PartitionLag> lags =
        survey.stream().flatMap(last -> last.lags().stream()).map(this::updated).toList();
    return new PipeStatus(
        state,
        0,
        lastIngestedAt,
        Optional.empty(),
        error.or(() -> topology.flatMap(this::absence)),
        lags,
        survey.map(Survey::gaps).orElse(List.of()));
  }

  private PipeStatus.PartitionLag updated(PipeStatus.PartitionLag surveyed) {
    Commit commit = commits.get(surveyed.partition());
    if (commit == null) {
      return surveyed;
    }
    long end = Math.max(commit.end(), surveyed.nextOffset() + surveyed.lag());
    return new PipeStatus.PartitionLag(
        surveyed.partition(), commit.next(), Math.max(0, end - commit.next()));
  }

  private Optional<String> absence(Topology now) {
    List<String> missing =
        subscription.url().topics().stream()
            .filter(name -> !now.topics().containsKey(name))
            .toList();
    if (!missing.isEmpty()) {
      return Optional.of("Waiting for topics that do not exist: " + String.join(", ", missing));
    }
    return now.topics().isEmpty()
        ? Optional.of("Waiting for a topic that matches the PATTERN")
        : Optional.empty();
  }
}
