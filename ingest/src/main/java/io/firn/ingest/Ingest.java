package io.firn.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.firn.catalog.Catalog;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.reader.StoredRecords;
import io.firn.storage.ObjectStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads files and requests: small ones in groups, and each large one on every core. */
public final class Ingest implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Ingest.class);
  private static final int LARGE_FILES_AT_ONCE = 4;
  private static final int STREAMS_AT_ONCE = 16;
  private static final Duration STOP_TIME = Duration.ofSeconds(10);

  /** Two inputs with the same claim must not be loaded at once: each would find itself new. */
  private record Claim(TableName table, boolean isFile, String key) {}

  private final Services services;
  private final ExecutorService groups;
  private final ExecutorService workers;
  private final ExecutorService largeFiles = pool("firn-file", LARGE_FILES_AT_ONCE);
  private final ExecutorService streams = pool("firn-stream", STREAMS_AT_ONCE);
  private final Lanes lanes;
  private final Map<Claim, CompletableFuture<LoadResult>> lastByClaim = new ConcurrentHashMap<>();
  private final Set<Job> unanswered = ConcurrentHashMap.newKeySet();

  public Ingest(
      Settings settings,
      Catalog catalog,
      ObjectStore store,
      StoredRecords storedRecords,
      Clock clock) {
    services =
        new Services(
            settings,
            catalog,
            store,
            storedRecords,
            clock,
            new RootAllocator(),
            new SegmentMemory(settings.ingest()),
            new Registries(catalog, settings.inference()),
            new AtomicBoolean());
    groups = pool("firn-group", settings.ingest().threads());
    workers = pool("firn-shred", settings.ingest().threads());
    lanes = new Lanes(settings.ingest(), new GroupLoader(services, this::loadLarge), groups);
  }

  /** Never blocks. The reply comes once the rows are durable and visible, or is a FirnException. */
  public CompletableFuture<LoadResult> load(Upload upload) {
    try {
      return load(new UploadInput(upload, services.settings()));
    } catch (FirnException e) {
      if (upload.body() instanceof Upload.Streamed streamed) {
        IOUtils.closeQuietly(streamed.bytes());
      }
      return CompletableFuture.failedFuture(e);
    }
  }

  CompletableFuture<LoadResult> load(Input input) {
    Job job = new Job(input, new CompletableFuture<>());
    CompletableFuture<LoadResult> reply = new CompletableFuture<>();
    unanswered.add(job);
    Optional<Claim> claim = claim(input);
    CompletableFuture<LoadResult> earlier =
        claim.map(key -> lastByClaim.put(key, job.reply())).orElse(null);
    onAnswer(
        job.reply(),
        (result, failure) -> {
          input.close();
          unanswered.remove(job);
          claim.ifPresent(key -> lastByClaim.remove(key, job.reply()));
          if (failure == null) {
            reply.complete(result);
          } else {
            reply.completeExceptionally(explained(input, failure));
          }
        });
    if (earlier == null) {
      start(job);
    } else {
      onAnswer(earlier, (result, failure) -> start(job));
    }
    return reply;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the actions throw nothing
  static void onAnswer(
      CompletableFuture<LoadResult> reply, BiConsumer<LoadResult, @Nullable Throwable> action) {
    reply.whenComplete(action);
  }

  private static Optional<Claim> claim(Input input) {
    TableName table = input.table().folded();
    return input.identity() instanceof Upload.Rows rows
        ? rows.idempotencyKey().map(key -> new Claim(table, false, key))
        : Optional.of(new Claim(table, true, ((Upload.File) input.identity()).url()));
  }

  private void start(Job job) {
    try {
      services.checkRunning();
      if (job.input().isRemote()
          || job.estimatedBytes() > GroupLoader.largestInput(services.settings().ingest())) {
        loadLarge(job);
      } else {
        lanes.add(job);
      }
    } catch (FirnException | RejectedExecutionException e) {
      job.reply().completeExceptionally(Services.shuttingDown());
    }
  }

  private void loadLarge(Job job) {
    (job.input().isRemote() ? streams : largeFiles)
        .execute(() -> ParallelLoad.run(services, workers, job));
  }

  private static FirnException explained(Input input, Throwable failure) {
    if (failure instanceof FirnException known) {
      return known;
    }
    if (failure instanceof Input.Interrupted interrupted) {
      String message =
          "The input broke off ("
              + requireNonNull(interrupted.getCause()).getMessage()
              + "); nothing was loaded";
      return new FirnException(ErrorCode.BAD_REQUEST, message, failure);
    }
    LOG.error("A load into table {} failed", input.table(), failure);
    return new FirnException(
        ErrorCode.INTERNAL, "The load failed; the server's log has the cause", failure);
  }

  static ExecutorService pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), threads(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
  }

  /** Lets commits that are under way finish, and undoes the loads that have not got that far. */
  @Override
  public void close() {
    services.stopping().set(true);
    CompletableFuture.allOf(
            unanswered.stream().map(Job::reply).toArray(CompletableFuture<?>[]::new))
        .orTimeout(STOP_TIME.toSeconds(), TimeUnit.SECONDS)
        .exceptionally(failure -> null)
        .join();
    Stream.of(groups, largeFiles, streams, workers).forEach(ExecutorService::shutdown);
  }
}
