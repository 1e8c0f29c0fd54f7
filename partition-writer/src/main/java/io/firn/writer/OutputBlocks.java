package io.firn.writer;

import io.firn.typeinfer.column.BufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Bytes on their way to a file. They lie in blocks of a few sizes, so none is copied as they grow,
 * and the pool can use the same blocks for any data.
 */
final class OutputBlocks implements AutoCloseable {
  private static final int SMALLEST = 16 << 10;
  private static final int LARGEST = 1 << 20;

  private final BufferPool pool;
  private final List<NativeBytes> blocks = new ArrayList<>();
  private int size;

  OutputBlocks(BufferPool pool) {
    this.pool = pool;
  }

  int size() {
    return size;
  }

  void append(NativeBytes source, int start, int end) {
    for (int at = start; at < end; ) {
      if (blocks.isEmpty() || last().room() == 0) {
        blocks.add(new NativeBytes(pool, Math.min(LARGEST, SMALLEST + 3L * size + end - at)));
      }
      int length = Math.min(last().room(), end - at);
      last().append(source, at, length);
      size = Math.addExact(size, length);
      at += length;
    }
  }

  /** Leaves the other empty. */
  void takeAll(OutputBlocks other) {
    size = Math.addExact(size, other.size);
    blocks.addAll(other.blocks);
    other.blocks.clear();
    other.size = 0;
  }

  void writeTo(Consumer<ByteBuffer> output) {
    blocks.forEach(block -> output.accept(block.view()));
  }

  private NativeBytes last() {
    return blocks.get(blocks.size() - 1);
  }

  @Override
  public void close() {
    blocks.forEach(NativeBytes::close);
    blocks.clear();
  }
}
