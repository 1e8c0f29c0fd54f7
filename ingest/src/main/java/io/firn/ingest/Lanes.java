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
import java.util.concurrent.Executor;

/**
 * Queues small inputs by table. Whatever arrives while a table's last group is being committed
 * becomes its next group, so commits are shared without anyone waiting for a timer.
 */
final class Lanes {
  private static final int MAX_GROUP_JOBS = 2048;

  /** A backlog this large is worth another core, at the price of another partition. */
  private static final long BYTES_FOR_ANOTHER_THREAD = 2 << 20;

  private static final class Lane {
    final Deque<Job> jobs = new ArrayDeque<>();
    long bytes;
    int threads;
  }

  private final Settings.Ingest settings;
  private final GroupLoader loader;
  private final Executor executor;
  private final Map<TableName, Lane> lanes = new HashMap<>();

  Lanes(Settings.Ingest settings, GroupLoader loader, Executor executor) {
    this.settings = settings;
    this.loader = loader;
    this.executor = executor;
  }

  synchronized void add(Job job) {
    TableName table = job.input().table().folded();
    Lane lane = lanes.computeIfAbsent(table, name -> new Lane());
    lane.jobs.add(job);
    lane.bytes += job.input().estimatedBytes();
    staff(table, lane);
  }

  private void staff(TableName table, Lane lane) {
    while (!lane.jobs.isEmpty()
        && (lane.threads == 0
            || (lane.threads < settings.threads() && lane.bytes >= BYTES_FOR_ANOTHER_THREAD))) {
      executor.execute(() -> loadOneGroup(table, lane));
      lane.threads++;
    }
    if (lane.threads == 0) {
      lanes.remove(table);
    }
  }

  /**
   * Only one, and then to the back of the executor's queue, so that a busy table starves no other.
   */
  private void loadOneGroup(TableName table, Lane lane) {
    List<Job> group = take(lane);
    finish(table, lane, group.isEmpty() ? group : loader.load(group));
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

  private synchronized void finish(TableName table, Lane lane, List<Job> leftOver) {
    for (Job job : Lists.reverse(leftOver)) {
      lane.jobs.addFirst(job);
      lane.bytes += job.input().estimatedBytes();
    }
    lane.threads--;
    staff(table, lane);
  }
}
