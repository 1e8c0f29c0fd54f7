package io.firn.ingest;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import com.google.common.collect.Comparators;
import io.firn.core.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds inbox files that may be new or changed: from the system's events, and by listing. */
final class InboxWatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InboxWatcher.class);

  /** Listing may take at most this share of the time. */
  private static final int REST_PER_LISTING = 20;

  private final Path root;
  private final Duration interval;
  private final Consumer<Path> found;
  private final WatchService events;
  private final Thread eventThread =
      Threads.named("firn-inbox-events").newThread(this::followEvents);
  private final ScheduledExecutorService lister =
      Executors.newSingleThreadScheduledExecutor(Threads.named("firn-inbox-list"));
  private final Set<Path> foldersToList = ConcurrentHashMap.newKeySet();
  private final Set<String> endingsToList = new HashSet<>();
  private long nextSearchNanos = System.nanoTime();

  /**
   * Starts watching. {@code found} gets paths relative to the root, and may block to slow it down.
   */
  InboxWatcher(Path root, Duration interval, Consumer<Path> found) throws IOException {
    this.root = root;
    this.interval = interval;
    this.found = found;
    events = root.getFileSystem().newWatchService();
  }

  void start() {
    eventThread.start();
    lister.execute(this::listAndRepeat);
  }

  /** Lists a folder soon. */
  void list(Path folder) {
    if (foldersToList.add(folder)) {
      Inbox.later(
          lister,
          Duration.ZERO,
          () -> {
            foldersToList.remove(folder);
            walk(folder);
          });
    }
  }

  /**
   * Lists soon the folders at the top whose names, in lower case, end so. Calls share a search for
   * them, or a thousand new tables would each go through a thousand folders.
   */
  synchronized void listFoldersEndingIn(String ending) {
    if (endingsToList.isEmpty()) {
      Inbox.later(
          lister, Duration.ofNanos(nextSearchNanos - System.nanoTime()), this::searchFolders);
    }
    endingsToList.add(ending);
  }

  private void searchFolders() {
    long start = System.nanoTime();
    Set<String> endings;
    synchronized (this) {
      endings = Set.copyOf(endingsToList);
      endingsToList.clear();
    }
    try (Stream<Path> folders = Files.list(root)) {
      folders.filter(folder -> endsInAny(folder, endings)).forEach(this::list);
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Cannot list the inbox now: {}", e.toString());
    }
    synchronized (this) {
      nextSearchNanos = start + (System.nanoTime() - start) * REST_PER_LISTING;
    }
  }

  private static boolean endsInAny(Path folder, Set<String> endings) {
    String name = String.valueOf(folder.getFileName()).toLowerCase(Locale.ROOT);
    return IntStream.range(0, name.length()).mapToObj(name::substring).anyMatch(endings::contains);
  }

  private void listAndRepeat() {
    long start = System.nanoTime();
    try {
      Files.createDirectories(root);
    } catch (IOException e) {
      LOG.warn("Cannot create the inbox: {}", e.toString());
    }
    walk(root);
    Duration rest = Duration.ofNanos(System.nanoTime() - start).multipliedBy(REST_PER_LISTING);
    Inbox.later(lister, Comparators.max(interval, rest), this::listAndRepeat);
  }

  private void followEvents() {
    try {
      while (true) {
        WatchKey key = events.take();
        Path folder = (Path) key.watchable();
        for (WatchEvent<?> event : key.pollEvents()) {
          if (event.context() instanceof Path name) {
            notice(folder.resolve(name));
          } else {
            list(folder); // events were lost
          }
        }
        key.reset();
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      LOG.debug("Stopped watching the inbox");
    }
  }

  private void notice(Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      list(path);
    } else if (isData(path)) {
      found.accept(root.relativize(path));
    }
  }

  private boolean isData(Path path) {
    return path.equals(root) || !NotData.matches(String.valueOf(path.getFileName()));
  }

  private void walk(Path folder) {
    try {
      Files.walkFileTree(folder, new Visitor());
    } catch (IOException e) {
      LOG.warn("Cannot list {}: {}", folder, e.toString());
    } catch (ClosedWatchServiceException e) {
      LOG.debug("Stopped listing the inbox");
    }
  }

  private final class Visitor extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      if (!isData(folder)) {
        return FileVisitResult.SKIP_SUBTREE;
      }
      try {
        folder.register(events, ENTRY_CREATE, ENTRY_MODIFY);
      } catch (IOException e) {
        LOG.debug("{} is only listed, not watched: {}", folder, e.toString());
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (isData(file)) {
        found.accept(root.relativize(file));
      }
      return lister.isShutdown() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
      if (!(failure instanceof NoSuchFileException)) {
        LOG.warn("Cannot list {}: {}", file, failure.toString());
      }
      return FileVisitResult.CONTINUE;
    }
  }

  @Override
  public void close() {
    lister.shutdownNow();
    eventThread.interrupt();
    IOUtils.closeQuietly(events);
  }
}
