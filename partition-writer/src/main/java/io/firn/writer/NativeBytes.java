package io.firn.writer;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A growing run of bytes outside the heap, which zstd and files can use without a copy. */
final class NativeBytes implements AutoCloseable {
  private final BufferAllocator allocator;
  private ArrowBuf buffer;
  private int size;

  NativeBytes(BufferAllocator allocator, long expectedBytes) {
    this.allocator = allocator;
    this.buffer = allocator.buffer(expectedBytes);
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void append(ByteWriter source) {
    int at = extend(source.size());
    buffer.setBytes(at, source.array(), 0, source.size());
  }

  void append(ArrowBuf source, int start, int length) {
    int at = extend(length);
    buffer.setBytes(at, source, start, length);
  }

  void append(NativeBytes source, int length) {
    append(source.buffer, 0, length);
  }

  /** Adds {@code length} bytes for the caller to fill, and returns where they start. */
  int extend(int length) {
    long needed = (long) size + length;
    if (needed > buffer.capacity()) {
      ArrowBuf larger = allocator.buffer(Math.max(needed, buffer.capacity() * 2));
      larger.setBytes(0, buffer, 0, size);
      buffer.close();
      buffer = larger;
    }
    size = Math.toIntExact(needed);
    return size - length;
  }

  /** Valid until the next change. */
  ByteBuffer view() {
    return buffer.nioBuffer(0, size);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
