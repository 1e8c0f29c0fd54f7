package io.firn.writer;

import com.google.common.collect.Lists;
import io.firn.core.Awaiting;
import io.firn.core.FixedColumn;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The raw column of a row group, compressed in slices. Threads that have nothing else to do take
 * some from the end, so that the cores finish a load together.
 */
final class RecordChunk implements AutoCloseable {
  /** A little under a whole number of pages, so that no sliver is left for one more. */
  private static final int SLICE_BYTES = 2000 << 10;

  private record Pages(OutputBlocks bytes, long uncompressedBytes) {}

  /** Whoever takes it compresses it. A helper leaves the result in {@code helped}. */
  private record Slice(int first, int count, AtomicBoolean taken, CompletableFuture<Pages> helped) {
    boolean take() {
      return taken.compareAndSet(false, true);
    }
  }

  private final BytesColumn raw;
  private final Packing packing;
  private final BufferPool pool;
  private final Deque<Slice> slices = new ArrayDeque<>();

  RecordChunk(BytesColumn raw, Packing packing, BufferPool pool) {
    this.raw = raw;
    this.packing = packing;
    this.pool = pool;
    for (int first = 0; first < raw.count(); ) {
      int count = raw.valuesWithin(SLICE_BYTES, first, raw.count() - first);
      slices.add(new Slice(first, count, new AtomicBoolean(), new CompletableFuture<>()));
      first += count;
    }
  }

  void offerTo(Executor helpers) {
    Lists.reverse(slices.stream().skip(1).toList())
        .forEach(slice -> helpers.execute(() -> help(slice)));
  }

  /** Compresses what no helper has taken, and appends all the pages to the empty output. */
  Chunk writeTo(OutputBlocks output) {
    try (ChunkEncoder encoder = new ChunkEncoder(raw.count(), packing, pool, output)) {
      while (!slices.isEmpty()) {
        Slice slice = slices.remove();
        if (slice.take()) {
          encoder.addRecords(raw, slice.first(), slice.count());
        } else {
          Pages pages = Awaiting.resultOf(slice.helped());
          try (OutputBlocks bytes = pages.bytes()) {
            encoder.addPages(bytes, pages.uncompressedBytes());
          }
        }
      }
      return encoder.endRecords(ColumnSpec.of(FixedColumn.RAW), raw);
    }
  }

  private void help(Slice slice) {
    if (slice.take()) {
      var unused = slice.helped().completeAsync(() -> encode(slice), Runnable::run);
    }
  }

  private Pages encode(Slice slice) {
    OutputBlocks bytes = new OutputBlocks(pool);
    try (ChunkEncoder encoder = new ChunkEncoder(slice.count(), packing, pool, bytes)) {
      return new Pages(bytes, encoder.addRecords(raw, slice.first(), slice.count()));
    } catch (RuntimeException | Error e) {
      bytes.close();
      throw e;
    }
  }

  /** Returns only once no helper reads the column, since its memory may then be freed. */
  @Override
  public void close() {
    for (Slice slice : slices) {
      if (!slice.take()) {
        // A failure of its own can be dropped: the one that left these slices is on its way.
        slice
            .helped()
            .thenAccept(pages -> pages.bytes().close())
            .exceptionally(failure -> null)
            .join();
      }
    }
    slices.clear();
  }
}
