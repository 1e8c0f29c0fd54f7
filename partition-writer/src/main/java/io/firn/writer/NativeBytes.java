package io.firn.writer;

import com.google.common.primitives.Ints;
import io.firn.typeinfer.column.BufferPool;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** A growing run of bytes outside the heap, which zstd and files can use without a copy. */
final class NativeBytes implements AutoCloseable {
  private final BufferPool pool;
  private ArrowBuf buffer;
  private int size;
  private @Nullable ByteBuffer view;

  NativeBytes(BufferPool pool, long expectedBytes) {
    this.pool = pool;
    this.buffer = pool.take(expectedBytes);
  }

  int size() {
    return size;
  }

  /** How much more fits without growing. */
  int room() {
    return Ints.saturatedCast(buffer.capacity() - size);
  }

  void clear() {
    size = 0;
  }

  void append(ByteWriter source) {
    overwrite(extend(source.size()), source);
  }

  void overwrite(int at, ByteWriter source) {
    buffer.setBytes(at, source.array(), 0, source.size());
  }

  void append(ArrowBuf source, int start, int length) {
    int at = extend(length);
    buffer.setBytes(at, source, start, length);
  }

  void append(NativeBytes source, int start, int length) {
    append(source.buffer, start, length);
  }

  /** Adds {@code length} bytes for the caller to fill, and returns where they start. */
  int extend(int length) {
    long needed = (long) size + length;
    if (needed > buffer.capacity()) {
      buffer = pool.grow(buffer, size, needed);
      view = null;
    }
    size = Math.toIntExact(needed);
    return size - length;
  }

  /** Valid until the next change. */
  ByteBuffer view() {
    if (view == null) {
      view = buffer.nioBuffer(0, Ints.saturatedCast(buffer.capacity())); // made by reflection
    }
    return view.clear().limit(size);
  }

  @Override
  public void close() {
    pool.give(buffer);
  }
}
