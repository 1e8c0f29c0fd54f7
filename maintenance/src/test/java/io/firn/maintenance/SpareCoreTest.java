package io.firn.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpareCoreTest {
  private final AtomicLong now = new AtomicLong();
  private final AtomicLong othersCpu = new AtomicLong();

  @ParameterizedTest(name = "{1} of {0} cores are busy")
  @CsvSource({
    "1, 0.4, true",
    "1, 0.6, false",
    "2, 0.6, true",
    "2, 0.9, false",
    "16, 14, true",
    "16, 15, false"
  })
  void goesByTheTimeSinceTheLastLook(int cores, double busy, boolean free) {
    SpareCore spare = new SpareCore(cores, now::get, othersCpu::get);
    assertThat(spare.lacking()).isEmpty();
    pass(1000, busy);
    assertThat(spare.lacking().isEmpty()).isEqualTo(free);
    pass(10, 0);
    assertThat(spare.lacking().isEmpty()).as("a moment says nothing").isEqualTo(free);
    pass(1000, 0);
    assertThat(spare.lacking()).isEmpty();
  }

  @Test
  void aServerThatIsAlwaysBusyGoesOnInTheEnd() {
    SpareCore spare = new SpareCore(2, now::get, othersCpu::get);
    assertThat(spare.lacking()).isEmpty();
    pass(SpareCore.PATIENCE.toMillis(), 2);
    assertThat(spare.lacking()).isPresent();
    pass(1000, 2);
    assertThat(spare.lacking()).isEmpty();
  }

  private void pass(long millis, double busyCores) {
    now.addAndGet(millis * 1_000_000);
    othersCpu.addAndGet((long) (millis * 1_000_000 * busyCores));
  }
}
