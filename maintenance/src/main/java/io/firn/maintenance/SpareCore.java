package io.firn.maintenance;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Tells a thread whether the rest of the process leaves it a core. A low priority is not enough: on
 * a busy machine such a thread still delays those that wake often, such as small appends. For that
 * one thread.
 */
final class SpareCore {
  static final Duration LOOK = Duration.ofSeconds(1);

  /** More than one, because the work that this thread slows down looks less busy than it is. */
  private static final double FREE_CORES = 1.3;

  /** A server that is busy for longer than this must do the work all the same. */
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private final double mostBusyCores;
  private final LongSupplier nanoTime;
  private final LongSupplier othersCpuNanos;
  private boolean looked;
  private long lookedAt;
  private long lastFreeAt;
  private long othersCpuThen;
  private boolean free = true;

  SpareCore() {
    this(Runtime.getRuntime().availableProcessors(), System::nanoTime, SpareCore::othersCpuNanos);
  }

  SpareCore(int cores, LongSupplier nanoTime, LongSupplier othersCpuNanos) {
    this.mostBusyCores = Math.max(0.5, cores - FREE_CORES);
    this.nanoTime = nanoTime;
    this.othersCpuNanos = othersCpuNanos;
  }

  private static long othersCpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos()
        - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** How long to wait before asking again, if no core has been free since the last look. */
  Optional<Duration> lacking() {
    long now = nanoTime.getAsLong();
    if (!looked || now - lookedAt >= LOOK.toNanos()) {
      long cpu = othersCpuNanos.getAsLong();
      free = !looked || cpu - othersCpuThen < mostBusyCores * (now - lookedAt);
      lastFreeAt = free ? now : lastFreeAt;
      looked = true;
      lookedAt = now;
      othersCpuThen = cpu;
    }
    return free || now - lastFreeAt > PATIENCE.toNanos() ? Optional.empty() : Optional.of(LOOK);
  }
}
