package io.firn.maintenance;

import io.firn.catalog.Partition;
import io.firn.config.Settings;
import io.firn.core.SortMark;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Chooses what to merge. Only neighbours are merged, so rows stay in load order and the bounds of
 * time columns stay narrow. Sizes are bytes of raw text.
 */
final class MergePolicy {
  /** How many partitions of one tier are merged, which is also the step in size to the next. */
  static final int FAN_IN = 10;

  private static final int MANY_FRESH = 64;
  private static final int MAX_INPUTS = 4096;
  private static final long SETTLED_BYTES = 32 << 20;

  /** Below this size a rewrite costs mostly its commit, so all are one tier. */
  private static final long TINY_BYTES = 256 << 10;

  /** A flush takes along a stored partition below this size, rather than make two files. */
  private static final long STRAY_BYTES = 4 << 20;

  /** How long partitions may wait to be merged once rather than twice. */
  private static final Duration LONGEST_FILLING = Duration.ofSeconds(5);

  /** A tier reaches down to its largest member's size divided by this. */
  private static final int TIER_SPREAD = 5;

  private final long targetBytes;
  private final long settledBytes;
  private final int manyFresh;
  private final Duration flushAfter;

  MergePolicy(Settings settings) {
    this(settings, settings.ingest().partitionBytes());
  }

  MergePolicy(Settings settings, long targetBytes) {
    this.targetBytes = targetBytes;
    settledBytes = Math.min(SETTLED_BYTES, targetBytes / 4);
    manyFresh = Math.max(2, Math.min(MANY_FRESH, settings.ingest().maxInlinePartitions() / 2));
    flushAfter = settings.maintenance().flushAfter();
  }

  /** Whether it is too large to be merged again. */
  boolean isSettled(Partition partition) {
    return partition.rawBytes() >= settledBytes;
  }

  /** Moves fresh partitions to the store with typed columns, once they are many, large or old. */
  Plan flush(List<Partition> partitions, Instant now) {
    List<Partition> fresh = partitions.stream().filter(MergePolicy::isFresh).toList();
    if (fresh.isEmpty()) {
      return new Plan.Nothing();
    }
    Instant oldest =
        fresh.stream().map(Partition::createdAt).min(Comparator.naturalOrder()).orElseThrow();
    Duration age = Duration.between(oldest, now);
    // A negative age means that the clock was set back, perhaps by a lot.
    boolean young = !age.isNegative() && age.compareTo(flushAfter) < 0;
    if (young && fresh.size() < manyFresh && rawBytes(fresh) < settledBytes) {
      return new Plan.Wait(flushAfter.minus(age).plusMillis(1));
    }
    int start = partitions.indexOf(fresh.get(0));
    int end = start + 1;
    if (fresh.get(0).rawBytes() < settledBytes) {
      end =
          endOfRun(
              partitions,
              start,
              each ->
                  each.rawBytes()
                      < (isFresh(each) ? settledBytes : Math.min(settledBytes, STRAY_BYTES)));
    }
    while (!isFresh(partitions.get(end - 1))) {
      end--;
    }
    List<Partition> run = partitions.subList(start, end);
    // Short of a full partition, the result must stay small enough to be merged into one.
    return mergeFirstOf(run, rawBytes(run) >= targetBytes ? targetBytes : settledBytes - 1);
  }

  /** Merges small stored partitions with others of about their size. */
  Plan compact(List<Partition> partitions) {
    for (int start = 0; start < partitions.size(); start++) {
      int end =
          endOfRun(partitions, start, each -> !isFresh(each) && each.rawBytes() < settledBytes);
      List<Partition> run = partitions.subList(start, end);
      boolean canGrow = end == partitions.size() || isFresh(partitions.get(end));
      Optional<List<Partition>> due = canGrow || run.size() < 2 ? fullTier(run) : Optional.of(run);
      if (due.isPresent()) {
        return mergeFirstOf(due.get(), targetBytes);
      }
      start = end;
    }
    return new Plan.Nothing();
  }

  /** Puts off a sizeable merge whose inputs come so fast that they will soon make a settled one. */
  Plan unlessFilling(Plan plan, Instant now) {
    if (!(plan instanceof Plan.Merge merge)) {
      return plan;
    }
    long bytes = rawBytes(merge.inputs());
    if (bytes < STRAY_BYTES || bytes >= settledBytes) {
      return plan;
    }
    Duration age = Duration.between(merge.inputs().get(0).createdAt(), now);
    Duration filling = age.multipliedBy(settledBytes).dividedBy(bytes);
    return filling.compareTo(age) > 0 && filling.compareTo(LONGEST_FILLING) <= 0
        ? new Plan.Wait(filling.minus(age).plusMillis(1))
        : plan;
  }

  /** As {@link #compact}, but joins a sorted partition only with those that go on in its order. */
  Plan compactClustered(List<Partition> withMarks) {
    int start = 0;
    for (int end = 1; end <= withMarks.size(); end++) {
      if (end == withMarks.size() || !mayJoin(withMarks.get(end - 1), withMarks.get(end))) {
        if (compact(withMarks.subList(start, end)) instanceof Plan.Merge merge) {
          return merge;
        }
        start = end;
      }
    }
    return new Plan.Nothing();
  }

  private static boolean mayJoin(Partition one, Partition next) {
    Optional<SortMark> first = SortMark.in(one.zones());
    Optional<SortMark> second = SortMark.in(next.zones());
    return (first.isPresent() && second.isPresent())
        ? first.get().precedes(second.get())
        : first.equals(second);
  }

  /**
   * A tier runs to the last partition near the size of the largest, smaller ones between included.
   */
  private Optional<List<Partition>> fullTier(List<Partition> run) {
    for (List<Partition> rest = run; rest.size() > 1; ) {
      long largest = rest.stream().mapToLong(Partition::rawBytes).max().orElseThrow();
      long least = largest < TINY_BYTES ? 0 : largest / TIER_SPREAD;
      int end = rest.size();
      while (rest.get(end - 1).rawBytes() < least) {
        end--;
      }
      List<Partition> tier = rest.subList(0, end);
      if (tier.size() >= FAN_IN || rawBytes(tier) >= targetBytes) {
        return Optional.of(tier);
      }
      rest = rest.subList(end, rest.size());
    }
    return Optional.empty();
  }

  static long rawBytes(List<Partition> partitions) {
    return partitions.stream().mapToLong(Partition::rawBytes).sum();
  }

  private static Plan mergeFirstOf(List<Partition> candidates, long mostBytes) {
    int count = 1;
    long bytes = candidates.get(0).rawBytes();
    for (; count < Math.min(candidates.size(), MAX_INPUTS); count++) {
      bytes += candidates.get(count).rawBytes();
      if (bytes > mostBytes) {
        break;
      }
    }
    return new Plan.Merge(List.copyOf(candidates.subList(0, count)));
  }

  private static int endOfRun(List<Partition> partitions, int start, Predicate<Partition> member) {
    int end = start;
    while (end < partitions.size() && member.test(partitions.get(end))) {
      end++;
    }
    return end;
  }

  static boolean isFresh(Partition partition) {
    return partition.objectKey().isEmpty() || !partition.typed();
  }
}
