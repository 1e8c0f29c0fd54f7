package io.firn.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large load whose store is slower than its cores. */
class SlowStoreTest {
  private static final int ROW_GROUP_BYTES = 64 << 10;
  private static final String RECORDS = Rig.numbered(0, 100_000);

  private final AtomicInteger objects = new AtomicInteger();
  @TempDir Path data;

  @Test
  void readsOnlyAFewSegmentsAheadOfTheStore() {
    ByteArrayInputStream input = input();
    AtomicInteger readMeanwhile = new AtomicInteger();
    Runnable stall =
        () -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
          readMeanwhile.set(RECORDS.length() - input.available());
        };
    try (Rig rig = rigThatAtObject(1, stall)) {
      rig.load(upload(input));
      assertThat(readMeanwhile.get()).isBetween(1, 16 * ROW_GROUP_BYTES);
      assertThat(rig.text()).isEqualTo(RECORDS);
    }
  }

  @Test
  void aFailedWriteLeavesNoRowAndTheRetryLoadsAll() {
    Runnable stallAndFail =
        () -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
          throw new FirnException(ErrorCode.STORAGE_UNAVAILABLE, "The disk is full");
        };
    try (Rig rig = rigThatAtObject(3, stallAndFail)) {
      assertThatThrownBy(() -> rig.load(upload(input()))).hasMessageContaining("The disk is full");
      assertThat(objects).hasValue(3);
      assertThat(rig.rows()).isEmpty();

      rig.load(upload(input()));
      assertThat(rig.text()).isEqualTo(RECORDS);
    }
  }

  private Rig rigThatAtObject(int number, Runnable trouble) {
    return new Rig(
        data,
        Map.of(
            "ingest.threads", "2",
            "ingest.row_group_bytes", ROW_GROUP_BYTES + "B",
            "ingest.partition_bytes", "256KB",
            "ingest.inline_bytes", "0B"),
        UnaryOperator.identity(),
        store ->
            Reflection.newProxy(
                ObjectStore.class,
                (proxy, method, arguments) -> {
                  if (method.getName().equals("create") && objects.incrementAndGet() == number) {
                    trouble.run();
                  }
                  return method.invoke(store, arguments);
                }));
  }

  private static ByteArrayInputStream input() {
    return new ByteArrayInputStream(RECORDS.getBytes(UTF_8));
  }

  private static Upload upload(ByteArrayInputStream input) {
    return new Upload(
        Rig.TABLE,
        new Upload.Rows(Optional.empty()),
        Map.of(),
        Optional.empty(),
        Optional.empty(),
        new Upload.Streamed(input, OptionalLong.empty()));
  }
}
