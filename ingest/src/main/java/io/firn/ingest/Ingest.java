package io.firn.ingest;

import io.firn.catalog.Catalog;
import io.firn.catalog.Ledger;
import io.firn.catalog.Table;
import io.firn.catalog.TableEditor;
import io.firn.config.Settings;
import io.firn.core.FirnException;
import io.firn.core.RowShaper;
import io.firn.core.TableName;
import io.firn.core.Threads;
import io.firn.reader.StoredRecords;
import io.firn.storage.ObjectStore;
import io.firn.typeinfer.column.BufferPool;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Loads files and requests: small ones in groups, and each large one on every core. */
public final class Ingest implements AutoCloseable {

  private static final Duration STOP_TIME = Duration.ofSeconds(10);

  /** Two inputs with the same claim must not be loaded at once: each would find itself new. */
  private record Claim(TableName table, Class<? extends Upload.Identity> kind, String key) {}

  /** Large loads give way to short queries and small loads, but not to long queries. */
  static final int BULK_PRIORITY = Thread.MIN_PRIORITY + 1;

  private final Services services;
  private final ThreadPoolExecutor groups;
  private final ExecutorService workers;
  private final ExecutorService committers =
      Executors.newCachedThreadPool(Threads.named("firn-commit"));
  private final Lanes lanes;
  private final LargeLoader large;
  private final Editor editor;
  private final Replacing replacing;
  private final Map<Claim, CompletableFuture<LoadResult>> lastByClaim = new ConcurrentHashMap<>();
  private final Set<Job> unanswered = ConcurrentHashMap.newKeySet();

  /** {@code shapers} fit the records of the inbox and of HTTP to a declared table's columns. */
  public Ingest(
      Settings settings,
      Catalog catalog,
      ObjectStore store,
      StoredRecords storedRecords,
      Clock clock,
      Function<Table, Optional<RowShaper>> shapers) {
    services =
        new Services(
            settings,
            catalog,
            store,
            storedRecords,
            clock,
            new BufferPool(settings.ingest().memoryBytes()),
            new SegmentMemory(settings.ingest()),
            new Registries(catalog, settings),
            shapers,
            new AtomicBoolean());
    groups = Threads.pool("firn-group", settings.ingest().threads());
    workers = Threads.pool(Threads.named("firn-shred", BULK_PRIORITY), settings.ingest().threads());
    editor = new Editor(services, workers);
    replacing = new Replacing(services, editor);
    large = new LargeLoader(services, workers, replacing);
    lanes =
        new Lanes(
            settings.ingest(),
            new GroupLoader(services, large::load)::load,
            groups,
            System::nanoTime);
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

  /** Never blocks. Small files that wait at the same time share a partition and a commit. */
  public CompletableFuture<LoadResult> load(Destination destination, StagedFile file) {
    return load(FileInput.ofStage(file, destination));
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
            reply.completeExceptionally(Failures.explained(input.table(), failure));
          }
        });
    if (earlier == null) {
      start(job);
    } else {
      onAnswer(earlier, (result, failure) -> start(job));
    }
    return reply;
  }

  /** The files that a load would have to read: those that the ledger does not have as they are. */
  public <T extends StagedFile> List<T> changed(Destination destination, List<T> files) {
    return changed(destination, files, destination.pipe().isEmpty());
  }

  /** The same. Only files that a user {@code asked} for are loaded again after a TRUNCATE. */
  public <T extends StagedFile> List<T> changed(
      Destination destination, List<T> files, boolean asked) {
    Recipe recipe = Recipe.forStage(destination, 0);
    Map<String, Ledger.FileEntry> entries =
        services.ledgerEntries(
            destination.table(), files.stream().map(StagedFile::url).toList(), url -> asked);
    return files.stream()
        .filter(
            file ->
                !recipe.isSettled(
                    file.stamp(),
                    entries.getOrDefault(file.url(), Ledger.FileEntry.UNSEEN),
                    services.settings().limits()))
        .toList();
  }

  /** Loads the files in one commit, on this thread. If one fails, nothing is loaded. */
  public List<LoadResult> loadTogether(
      Destination destination, List<? extends StagedFile> files, BooleanSupplier cancelled) {
    try (AtomicLoad load = new AtomicLoad(services, workers, replacing, destination.table())) {
      return load.load(
          files.stream().map(file -> FileInput.ofStage(file, destination)).toList(), cancelled);
    } catch (RuntimeException e) {
      throw Failures.explained(destination.table().name(), e);
    }
  }

  public TableEditor editor() {
    return editor;
  }

  public Previews previews() {
    return new Previews(services);
  }

  public Recovery recovery() {
    return new Recovery(services, this::load);
  }

  public MessageWriter messageWriter(Destination destination) {
    // Small batches must not queue behind the segments of large files.
    return new MessageWriter(
        services,
        destination,
        bytes -> SmallRead.suits(bytes, services.settings().ingest()) ? groups : workers,
        committers);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the actions throw nothing
  static void onAnswer(
      CompletableFuture<LoadResult> reply, BiConsumer<LoadResult, @Nullable Throwable> action) {
    reply.whenComplete(action);
  }

  private static Optional<Claim> claim(Input input) {
    Optional<String> key = input.url().or(input::idempotencyKey);
    if (input.identity() instanceof Upload.Append append) {
      key = Optional.of(append.channel().toLowerCase(Locale.ROOT));
    }
    return key.map(found -> new Claim(input.table().folded(), input.identity().getClass(), found));
  }

  private void start(Job job) {
    try {
      services.checkRunning();
      if (SmallRead.suits(job.input(), services.settings().ingest())) {
        lanes.add(job);
      } else {
        large.load(job);
      }
    } catch (RuntimeException e) {
      job.reply().completeExceptionally(e);
    }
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
    editor.hybrids().close();
    large.close();
    Stream.of(groups, workers, committers).forEach(ExecutorService::shutdown);
  }
}
