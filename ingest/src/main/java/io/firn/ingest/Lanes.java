package io.firn.ingest;

import com.google.common.collect.Lists;
import io.firn.config.Settings;
import io.firn.core.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Queues small inputs by table. Whatever arrives while a table's last group is being committed
 * becomes its next group, so commits are shared. Many senders that each wait for their answer would
 * fall into two groups that take turns, so after answering many the lane lingers for their return.
 */
final class Lanes {
  private static final int MAX_GROUP_JOBS = 2048;

  /** A backlog this large is worth another core, at the price of another partition. */
  private static final long BYTES_FOR_ANOTHER_THREAD = 2 << 20;

  /** Fewer senders gain too little from sharing a commit to be kept waiting for each other. */
  private static final int FEWEST_AWAITED = 8;

  private static final long LONGEST_LINGER_NANOS = 5_000_000;

  private static final class Lane {
    final Deque<Job> jobs = new ArrayDeque<>();
    long bytes;
    int threads;

    /** The jobs that there will be once the senders of the last group are back. */
    int awaited;

    @Nullable Thread lingering;

    boolean isGathered() {
      return jobs.size() >= awaited || bytes >= BYTES_FOR_ANOTHER_THREAD;
    }
  }

  private final Settings.Ingest settings;
  private final UnaryOperator<List<Job>> loader;
  private final ThreadPoolExecutor executor;
  private final LongSupplier nanoTime;
  private final Map<TableName, Lane> lanes = new HashMap<>();

  /** The {@code loader} is as {@link GroupLoader#load}. */
  Lanes(
      Settings.Ingest settings,
      UnaryOperator<List<Job>> loader,
      ThreadPoolExecutor executor,
      LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.settings = settings;
    this.loader = loader;
    this.executor = executor;
  }

  synchronized void add(Job job) {
    TableName table = job.input().table().folded();
    Lane lane = lanes.computeIfAbsent(table, name -> new Lane());
    lane.jobs.add(job);
    lane.bytes += job.input().estimatedBytes();
    if (lane.lingering != null && lane.isGathered()) {
      LockSupport.unpark(lane.lingering);
    }
    staff(table, lane);
  }

  private void staff(TableName table, Lane lane) {
    while (!lane.jobs.isEmpty()
        && (lane.threads == 0
            || (lane.threads < settings.threads() && lane.bytes >= BYTES_FOR_ANOTHER_THREAD))) {
      executor.execute(() -> loadGroups(table, lane));
      lane.threads++;
    }
    if (lane.threads == 0) {
      lanes.remove(table);
    }
  }

  private void loadGroups(TableName table, Lane lane) {
    List<Job> leftOver;
    do {
      leftOver = loadOneGroup(lane);
    } while (goesOn(table, lane, leftOver));
  }

  private List<Job> loadOneGroup(Lane lane) {
    List<Job> group = take(lane);
    if (!group.isEmpty() && group.get(0).input() instanceof UploadInput) {
      Ingest.onAnswer(group.get(0).reply(), (result, failure) -> expect(lane, group.size()));
    }
    long start = nanoTime.getAsLong();
    List<Job> leftOver = group.isEmpty() ? group : loader.apply(group);
    if (leftOver.isEmpty()) {
      // To wait longer than a commit takes would cost more than the commit that it saves.
      linger(lane, Math.min(nanoTime.getAsLong() - start, LONGEST_LINGER_NANOS));
    }
    return leftOver;
  }

  private synchronized void expect(Lane lane, int returning) {
    int senders = lane.jobs.size() + returning;
    lane.awaited = senders >= FEWEST_AWAITED ? senders : 0;
  }

  private void linger(Lane lane, long nanos) {
    long deadline = nanoTime.getAsLong() + nanos;
    for (long left = nanos; left > 0 && mayLinger(lane); left = deadline - nanoTime.getAsLong()) {
      LockSupport.parkNanos(left);
    }
  }

  /** Not while another table may want the thread. */
  private synchronized boolean mayLinger(Lane lane) {
    lane.lingering = Thread.currentThread();
    return !lane.isGathered() && lane.threads == 1 && lanes.size() <= settings.threads();
  }

  private synchronized List<Job> take(Lane lane) {
    long wanted =
        Math.min(
            settings.rowGroupBytes(),
            Math.max(BYTES_FOR_ANOTHER_THREAD, lane.bytes / lane.threads));
    long bytesAfter = lane.bytes - wanted;
    List<Job> group = new ArrayList<>();
    while (!lane.jobs.isEmpty() && lane.bytes > bytesAfter && group.size() < MAX_GROUP_JOBS) {
      Job job = lane.jobs.remove();
      lane.bytes -= job.input().estimatedBytes();
      group.add(job);
    }
    return group;
  }

  /** The thread stays, with its caches warm, unless other work waits for one. */
  private synchronized boolean goesOn(TableName table, Lane lane, List<Job> leftOver) {
    for (Job job : Lists.reverse(leftOver)) {
      lane.jobs.addFirst(job);
      lane.bytes += job.input().estimatedBytes();
    }
    lane.awaited = 0;
    lane.lingering = null;
    boolean stays = lane.threads == 1 && !lane.jobs.isEmpty() && executor.getQueue().isEmpty();
    if (!stays) {
      lane.threads--;
    }
    staff(table, lane);
    return stays;
  }
}
