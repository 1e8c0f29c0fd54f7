package io.firn.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.TableName;
import io.firn.core.Threads;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The loader takes as long as the test says, and time passes only in it or on demand. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LanesTest {
  private final Settings settings =
      SettingsLoader.forData(Path.of("unused"), Map.of("ingest.threads", "1"));
  private final ThreadPoolExecutor thread = Threads.pool("lanes-test", 1);
  private final AtomicLong now = new AtomicLong();
  private final BlockingQueue<List<Job>> groups = new LinkedBlockingQueue<>();
  private final Semaphore commits = new Semaphore(0);
  private final Lanes lanes = new Lanes(settings.ingest(), this::load, thread, now::get);

  @AfterEach
  void stop() {
    commits.release(100);
    thread.shutdown();
  }

  @Test
  void whatArrivesDuringACommitSharesTheNext() {
    List<Job> first = send("a", 1);
    assertThat(nextGroup()).isEqualTo(first);
    List<Job> waiting = send("a", 5);
    commits.release();
    assertThat(nextGroup()).isEqualTo(waiting);
  }

  @Test
  void manySendersAreAwaited() {
    List<Job> many = gather(8);
    commits.release();
    many.get(7).reply().join();
    List<Job> returned = new ArrayList<>();
    for (int sender = 0; sender < 8; sender++) {
      returned.addAll(send("a", 1));
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
    }
    assertThat(nextGroup()).isEqualTo(returned);
  }

  @Test
  void aSenderThatStaysAwayIsNotAwaitedForLong() {
    gather(8);
    commits.release();
    List<Job> returned = send("a", 1);
    assertThat(nextGroupAsTimePasses()).isEqualTo(returned);
  }

  @Test
  void fewSendersAreNotAwaited() {
    List<Job> few = gather(6);
    commits.release();
    few.get(5).reply().join();
    List<Job> returned = send("a", 1);
    assertThat(nextGroup()).isEqualTo(returned);
  }

  @Test
  void aBusyTableTakesTurnsWithAnother() {
    gather(8);
    send("a", 8);
    List<Job> other = send("b", 1);
    commits.release();
    assertThat(nextGroup()).isEqualTo(other);
    commits.release();
    assertThat(nextGroup()).hasSize(8);
  }

  /** Returns once a group of so many is being loaded. */
  private List<Job> gather(int senders) {
    send("a", 1);
    nextGroup();
    List<Job> jobs = send("a", senders);
    commits.release();
    assertThat(nextGroupAsTimePasses()).isEqualTo(jobs);
    return jobs;
  }

  private List<Job> nextGroupAsTimePasses() {
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(
            () -> {
              now.addAndGet(1_000_000);
              return !groups.isEmpty();
            });
    return nextGroup();
  }

  private List<Job> nextGroup() {
    return Uninterruptibles.takeUninterruptibly(groups);
  }

  private List<Job> send(String table, int count) {
    Upload upload =
        new Upload(
            TableName.of(table),
            new Upload.Rows(Optional.empty()),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            new Upload.Buffered(ByteBuffer.allocate(2)));
    List<Job> jobs =
        Stream.generate(() -> new Job(new UploadInput(upload, settings), new CompletableFuture<>()))
            .limit(count)
            .toList();
    jobs.forEach(lanes::add);
    return jobs;
  }

  private List<Job> load(List<Job> group) {
    groups.add(group);
    commits.acquireUninterruptibly();
    now.addAndGet(1_000_000);
    group.forEach(job -> job.reply().complete(LoadResult.SKIPPED));
    return List.of();
  }
}
