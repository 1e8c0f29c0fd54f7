package io.firn.typeinfer.avro;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Words;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A block or message in Avro's binary encoding. It believes no length or count. */
final class AvroInput {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Nulls and empty records take no bytes, so any number of them could be claimed. */
  private static final int MAX_EMPTY_ITEMS = 100_000;

  private final byte[] bytes;
  private final int end;
  private final int maxDepth;
  private int at;
  private long itemsLeft;
  private int depth;

  AvroInput(ByteBuffer data, int maxDepth) {
    this.bytes = data.array();
    this.at = data.arrayOffset() + data.position();
    this.end = at + data.remaining();
    this.maxDepth = maxDepth;
    // A record of a block and the items inside it may each own the same byte.
    this.itemsLeft = 2L * data.remaining() + MAX_EMPTY_ITEMS;
  }

  byte[] bytes() {
    return bytes;
  }

  int position() {
    return at;
  }

  void expectEnd() throws IOException {
    if (at < end) {
      throw new IOException((end - at) + " bytes are left after the last value");
    }
  }

  long readLong() throws IOException {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
      byte next = bytes[at++];
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw new IOException("a number does not end");
  }

  int readInt() throws IOException {
    long value = readLong();
    if (value != (int) value) {
      throw new IOException("an int is out of range");
    }
    return (int) value;
  }

  int readIndex(int choices) throws IOException {
    long index = readLong();
    if (index < 0 || index >= choices) {
      throw new IOException("a union or enum has no choice " + index);
    }
    return (int) index;
  }

  boolean readBoolean() throws IOException {
    byte value = bytes[skip(1)];
    if (value != 0 && value != 1) {
      throw new IOException("a boolean is neither 0 nor 1");
    }
    return value == 1;
  }

  float readFloat() throws IOException {
    return Float.intBitsToFloat((int) INTS.get(bytes, skip(Float.BYTES)));
  }

  double readDouble() throws IOException {
    return Double.longBitsToDouble(Words.at(bytes, skip(Double.BYTES)));
  }

  /** Passes over a string or bytes, and returns where they start. */
  int skipBytes() throws IOException {
    return skip(readLong());
  }

  /** Passes over this many bytes, and returns where they start. */
  int skip(long length) throws IOException {
    if (length < 0 || length > end - at) {
      throw new IOException("a value runs past the end of its data");
    }
    at += (int) length;
    return at - (int) length;
  }

  /** The number of items in the next block of an array or map. */
  long readCount() throws IOException {
    long count = readLong();
    if (count < 0) {
      readLong(); // the block's size, for readers that skip
      count = -count;
    }
    claim(count);
    return count;
  }

  void claim(long items) throws IOException {
    if (items < 0 || items > itemsLeft) {
      throw new IOException("it counts more items than its data can hold");
    }
    itemsLeft -= items;
  }

  void enter() {
    if (++depth > maxDepth) {
      throw new FirnException(
          ErrorCode.LIMIT_EXCEEDED,
          "A record is nested deeper than limits.nesting (" + maxDepth + ")");
    }
  }

  void leave() {
    depth--;
  }
}
