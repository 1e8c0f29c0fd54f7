package io.firn.storage;

import static io.firn.storage.SampleFile.RAW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.config.Settings;
import io.firn.config.SettingsLoader;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.storage.TableStore.Need;
import io.firn.storage.TableStore.Pin;
import io.firn.testing.S3Server;
import io.firn.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachingStoreTest {
  private static final SampleFile FILE = new SampleFile("1");
  private static final int BLOCK = 4096;

  /** Room for two files' footers and one column each, but not for three. */
  private static final int TWO_COLUMNS = 16 * BLOCK;

  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();
  private final TcpProxy proxy = new TcpProxy(s3.port());
  private final List<S3Server.Read> reads = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @TempDir Path data;
  private TableStore store;

  @AfterEach
  void close() {
    s3.onRead(read -> {});
    threads.shutdownNow();
    store.close();
    proxy.close();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "one column, 101, 20004-30003 70004-80003",
    "neighbours, 100 101, 10004-30003 60004-80003",
    "a small gap is read through but raw is not, 100 103, 10004-50003 60004-100003",
    "raw when it is asked for, 1, 4-10003 50004-60003",
    "a column that the file lacks, 999, ''"
  })
  void fetchesTheFooterAndTheColumnsOnce(String why, String fields, String ranges)
      throws IOException {
    open(1 << 20, 1);
    Integer[] ids = Stream.of(fields.split(" ", -1)).map(Integer::valueOf).toArray(Integer[]::new);
    Set<Integer> expected =
        Stream.of(ids).filter(SampleFile.FIELD_IDS::contains).collect(Collectors.toSet());
    assertThat(read(need(0, ids))).isEqualTo(expected);
    assertThat(
            reads.stream()
                .skip(2)
                .map(read -> read.range().substring("bytes=".length()))
                .sorted()
                .collect(Collectors.joining(" ")))
        .isEqualTo(ranges);

    reads.clear();
    assertThat(read(need(0, ids))).isEqualTo(expected);
    assertThat(reads).isEmpty();
  }

  @Test
  void racingReadersFetchNoRangeTwice() throws Exception {
    open(1 << 20, 1);
    Callable<Set<Integer>> reader = () -> read(need(0, 101));
    for (Future<Set<Integer>> found : threads.invokeAll(Collections.nCopies(8, reader))) {
      assertThat(found.get()).containsExactly(101);
    }
    assertThat(read(need(0, 101, 103))).containsExactlyInAnyOrder(101, 103);
    assertThat(reads).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void evictsWhatWasUsedLeastRecentlyAndNothingPinned() throws IOException {
    open(TWO_COLUMNS, 3);
    for (int file : List.of(0, 1, 0, 2)) {
      read(need(file, 101));
    }
    assertThat(cached()).containsExactly(0, 2);
    try (Pin pin = store.pinWhatFits(List.of(need(2, 101), need(0, 101), need(1, 101)), () -> {})) {
      assertThat(pin.count()).isEqualTo(2);
      assertThat(FILE.fieldsIn(store.localPath(key(0)))).containsExactly(101);
      assertThat(FILE.fieldsIn(store.localPath(key(2)))).containsExactly(101);
      assertThat(blocksInUse() * BLOCK).isLessThanOrEqualTo(TWO_COLUMNS);
    }
  }

  @Test
  void aReaderWaitsForRoomUnlessItGivesUp() throws Exception {
    open(TWO_COLUMNS, 3);
    Future<Set<Integer>> waiting;
    try (Pin held = store.pinWhatFits(List.of(need(0, 101), need(1, 101)), () -> {})) {
      assertThat(held.count()).isEqualTo(2);
      waiting = threads.submit(() -> read(need(2, 101)));
      AtomicInteger checks = new AtomicInteger();
      Runnable impatient =
          () -> {
            if (checks.incrementAndGet() > 8) {
              throw new CancellationException();
            }
          };
      assertThatThrownBy(() -> store.pinAtLeastOne(List.of(need(2, 101)), impatient))
          .isInstanceOf(CancellationException.class);
      assertThat(waiting).isNotDone();
    }
    assertThat(waiting.get(1, TimeUnit.MINUTES)).contains(101);
  }

  @Test
  void otherColumnsOfAFileMakeWayButOneNeedMustFit() throws IOException {
    open(TWO_COLUMNS, 1);
    assertThat(read(need(0, 100, 101))).containsExactlyInAnyOrder(100, 101);
    assertThat(read(need(0, 102, 103))).containsExactlyInAnyOrder(102, 103);
    assertFails(ErrorCode.LIMIT_EXCEEDED, "storage.cache_bytes", need(0, RAW, 100, 101, 102));
  }

  @Test
  void manyReadersShareASmallCache() throws Exception {
    long seed = Long.getLong("firn.seed", 1);
    System.out.println("CachingStoreTest seed " + seed);
    open(2 * TWO_COLUMNS, 12);
    List<Callable<Integer>> scans = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      Random random = new Random(seed + i);
      List<Need> needs =
          random
              .ints(8, 0, 12)
              .mapToObj(
                  file -> need(file, random.nextBoolean() ? RAW : 100, 101 + random.nextInt(3)))
              .toList();
      scans.add(() -> scan(needs));
    }
    for (Future<Integer> scanned : threads.invokeAll(scans, 1, TimeUnit.MINUTES)) {
      assertThat(scanned.get()).isEqualTo(8);
    }
    // No pin is left over: one reader can still have nearly all the room.
    assertThat(read(need(0, SampleFile.FIELD_IDS.toArray(Integer[]::new)))).hasSize(5);
    assertThat(blocksInUse() * BLOCK).isLessThanOrEqualTo(2 * TWO_COLUMNS);
  }

  @Test
  void aFailedFetchLeavesNothingMarkedPresent() throws IOException {
    open(1 << 20, 1);
    read(need(0, 100));
    s3.onRead(
        read -> {
          if (read.range().startsWith("bytes=70004")) {
            proxy.stop();
          }
        });
    assertFails(ErrorCode.STORAGE_UNAVAILABLE, key(0), need(0, 101));
    assertThat(read(need(0, 100))).contains(100);

    s3.onRead(reads::add);
    proxy.start();
    assertThat(read(need(0, 101))).contains(100, 101);
  }

  @Test
  void refusesWhatIsNotThePartitionThatWasStored() {
    open(1 << 20, 0);
    s3.put(bucket, "firn/" + key(0), new SampleFile("2").bytes);
    s3.put(bucket, "firn/" + key(1), Arrays.copyOf(FILE.bytes, FILE.bytes.length - 3));
    s3.put(bucket, "firn/" + key(2), new byte[FILE.bytes.length]);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertFails(ErrorCode.NEWER_FORMAT, "has format 2", need(0));
      assertFails(ErrorCode.STORAGE_UNAVAILABLE, key(1), need(1));
      assertFails(ErrorCode.STORAGE_UNAVAILABLE, "not the Parquet file", need(2));
      assertFails(ErrorCode.STORAGE_UNAVAILABLE, "NoSuchKey", need(3));
    }
  }

  @ParameterizedTest
  @CsvSource({"1000000, true", "500000, false"})
  void aNewPartitionIsKeptUnlessItIsLarge(int cacheBytes, boolean kept) throws IOException {
    open(cacheBytes, 0);
    store.put(key(0), FILE.bytes);
    assertThat(read(need(0, RAW))).contains(RAW);
    assertThat(reads.isEmpty()).isEqualTo(kept);
    store.delete(key(0));
    assertThat(cached()).isEmpty();
  }

  @Test
  void theFolderIsEmptiedOnFirstUseAndMayBeClearedLater() throws IOException {
    Path stale = Files.createDirectories(data.resolve("cache/objects")).resolve("stale");
    Files.createFile(stale);
    open(1 << 20, 1);
    assertThat(stale).exists();
    read(need(0, 100));
    assertThat(stale).doesNotExist();
    Files.delete(store.localPath(key(0)));
    assertThat(read(need(0, 100))).containsExactly(100);
  }

  private void open(long cacheBytes, int files) {
    IntStream.range(0, files).forEach(file -> s3.put(bucket, "firn/" + key(file), FILE.bytes));
    Map<String, String> settings = new HashMap<>(s3.storageSettings(bucket));
    settings.put("storage.endpoint", proxy.endpoint().toString());
    Settings loaded = SettingsLoader.forData(data, settings);
    store =
        new CachingStore(
            BucketStore.open(loaded.storage()), loaded.cache().resolve("objects"), cacheBytes);
    s3.onRead(reads::add);
  }

  private Set<Integer> read(Need need) throws IOException {
    try (Pin pin = store.pinAtLeastOne(List.of(need), () -> {})) {
      assertThat(pin.count()).isEqualTo(1);
      return FILE.fieldsIn(store.localPath(need.key()));
    }
  }

  private int scan(List<Need> needs) throws IOException {
    int done = 0;
    while (done < needs.size()) {
      try (Pin wave = store.pinAtLeastOne(needs.subList(done, needs.size()), () -> {})) {
        for (Need need : needs.subList(done, done + wave.count())) {
          assertThat(FILE.fieldsIn(store.localPath(need.key()))).containsAll(need.fieldIds());
        }
        done += wave.count();
      }
    }
    return done;
  }

  private void assertFails(ErrorCode code, String text, Need need) {
    assertThatThrownBy(() -> read(need))
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(FirnException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  private List<Integer> cached() {
    return IntStream.range(0, 12)
        .filter(file -> Files.exists(store.localPath(key(file))))
        .boxed()
        .toList();
  }

  /** The blocks of the cached files that are not holes. */
  private int blocksInUse() throws IOException {
    int blocks = 0;
    for (int file : cached()) {
      byte[] bytes = Files.readAllBytes(store.localPath(key(file)));
      blocks +=
          (int)
              IntStream.range(0, bytes.length)
                  .filter(i -> bytes[i] != 0)
                  .map(i -> i / BLOCK)
                  .distinct()
                  .count();
    }
    return blocks;
  }

  private static Need need(int file, Integer... fieldIds) {
    return new Need(key(file), FILE.bytes.length, Set.of(fieldIds));
  }

  private static String key(int file) {
    return "lease/t1-" + file + ".parquet";
  }
}
