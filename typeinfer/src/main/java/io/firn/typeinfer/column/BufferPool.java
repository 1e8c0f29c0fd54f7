package io.firn.typeinfer.column;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Arrow buffers in a few sizes, kept for reuse: memory fresh from the system costs a page fault for
 * every 4 KB written. Their content is whatever was there before.
 */
public final class BufferPool implements AutoCloseable {
  private static final int SMALLEST = 256;

  /** Up to here sizes double. Beyond it that would waste too much of what may be kept. */
  private static final int LARGE = 1 << 20;

  private static final int STEPS_PER_DOUBLING = 4;

  /** The {@code order} is the number of buffers that came back before it. */
  private record Spare(ArrowBuf buffer, long order) {}

  private final BufferAllocator allocator =
      new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, exactly -> exactly);
  private final long keptBytes;
  private final NavigableMap<Long, Deque<Spare>> spareBySize = new TreeMap<>();
  private long returns;
  private long spareBytes;

  /** Keeps at most {@code keptBytes} in buffers that are not in use. */
  public BufferPool(long keptBytes) {
    this.keptBytes = keptBytes;
  }

  public ArrowBuf take(long atLeast) {
    long size = usualSize(Math.max(atLeast, SMALLEST));
    synchronized (this) {
      // One that is too large is still better than new memory.
      Long found = spareBySize.ceilingKey(size);
      if (found != null && found <= size * (size < LARGE ? 1 : 2)) {
        return remove(found, Deque::removeLast);
      }
    }
    return allocator.buffer(size);
  }

  /** Exchanges a buffer for a larger one with the same first {@code usedBytes}. */
  public ArrowBuf grow(ArrowBuf buffer, long usedBytes, long atLeast) {
    // Small buffers grow faster: there the exchange costs more than the room.
    ArrowBuf larger =
        take(Math.max(atLeast, buffer.capacity() * (buffer.capacity() < 1 << 16 ? 4 : 2)));
    // Whole words, because the JDK copies by the largest unit that divides the length.
    larger.setBytes(0, buffer, 0, (usedBytes + Long.BYTES - 1) & -Long.BYTES);
    give(buffer);
    return larger;
  }

  public synchronized void give(ArrowBuf buffer) {
    spareBySize
        .computeIfAbsent(buffer.capacity(), size -> new ArrayDeque<>())
        .addLast(new Spare(buffer, returns++));
    spareBytes += buffer.capacity();
    while (spareBytes > keptBytes) {
      // What has waited longest is most likely left over from other data.
      long stalest =
          Collections.min(
                  spareBySize.entrySet(),
                  Comparator.comparingLong(spare -> spare.getValue().getFirst().order()))
              .getKey();
      remove(stalest, Deque::removeFirst).close();
    }
  }

  private ArrowBuf remove(long size, Function<Deque<Spare>, Spare> end) {
    Deque<Spare> spare = requireNonNull(spareBySize.get(size));
    ArrowBuf buffer = end.apply(spare).buffer();
    if (spare.isEmpty()) {
      spareBySize.remove(size);
    }
    spareBytes -= size;
    return buffer;
  }

  private static long usualSize(long atLeast) {
    long power = LongMath.ceilingPowerOfTwo(atLeast);
    long step = power <= LARGE ? power : power / 2 / STEPS_PER_DOUBLING;
    return (atLeast + step - 1) / step * step;
  }

  /** Fails if a buffer was never given back. */
  @Override
  public synchronized void close() {
    spareBySize.values().forEach(spare -> spare.forEach(each -> each.buffer().close()));
    spareBySize.clear();
    spareBytes = 0;
    allocator.close();
  }
}
