package io.firn.typeinfer.column;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Arrow buffers in sizes that are powers of two, kept for reuse: memory fresh from the system costs
 * a page fault for every 4 KB written. Their content is whatever was there before.
 */
public final class BufferPool implements AutoCloseable {
  private static final int SMALLEST = 256;

  private final BufferAllocator allocator = new RootAllocator();
  private final long keptBytes;
  private final List<Deque<ArrowBuf>> spareBySize =
      Stream.<Deque<ArrowBuf>>generate(ArrayDeque::new).limit(Long.SIZE).toList();
  private long spareBytes;

  /** Keeps at most {@code keptBytes} in buffers that are not in use. */
  public BufferPool(long keptBytes) {
    this.keptBytes = keptBytes;
  }

  public ArrowBuf take(long atLeast) {
    int sizeClass = sizeClass(Math.max(atLeast, SMALLEST));
    synchronized (this) {
      ArrowBuf spare = spareBySize.get(sizeClass).pollLast();
      if (spare != null) {
        spareBytes -= spare.capacity();
        return spare;
      }
    }
    return allocator.buffer(1L << sizeClass);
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
    spareBySize.get(sizeClass(buffer.capacity())).addLast(buffer);
    spareBytes += buffer.capacity();
    while (spareBytes > keptBytes) {
      // The size that holds the most is the one most likely left over from other data.
      Deque<ArrowBuf> fullest =
          Collections.max(
              spareBySize,
              Comparator.comparingLong(
                  spare -> spare.isEmpty() ? 0 : spare.size() * spare.element().capacity()));
      ArrowBuf unwanted = fullest.removeFirst();
      spareBytes -= unwanted.capacity();
      unwanted.close();
    }
  }

  private static int sizeClass(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
  }

  /** Fails if a buffer was never given back. */
  @Override
  public synchronized void close() {
    for (Deque<ArrowBuf> spare : spareBySize) {
      spare.forEach(ArrowBuf::close);
      spare.clear();
    }
    spareBytes = 0;
    allocator.close();
  }
}
