package io.firn.ingest;

import io.firn.catalog.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Writes batches of Kafka records: they are encoded side by side, and committed in order, each with
 * its offsets. Once one fails, so do all later ones. For one thread, which bounds the batches in
 * flight.
 */
public final class MessageWriter {
  /** The threads for a batch of so many bytes. */
  interface Encoders {
    Executor forBytes(long bytes);
  }

  private final Services services;
  private final Destination destination;
  private final Encoders encoders;
  private final Executor committers;
  private final PackingChoice choice;
  private CompletableFuture<LoadResult> last =
      CompletableFuture.completedFuture(LoadResult.SKIPPED);

  MessageWriter(
      Services services, Destination destination, Encoders encoders, Executor committers) {
    this.services = services;
    this.destination = destination;
    this.encoders = encoders;
    this.committers = committers;
    choice = PackingChoice.of(services);
  }

  /**
   * Never blocks. With no messages it commits only the offsets. A fenced commit is
   * CONCURRENT_CHANGE.
   *
   * @param bytes of all the values
   */
  public CompletableFuture<LoadResult> write(
      Iterable<Message> messages, long bytes, Progress.OffsetsAdvanced offsets) {
    CompletableFuture<LoadResult> earlier = last;
    CompletableFuture<LoadResult> reply = new CompletableFuture<>();
    last = reply;
    // Each batch in flight has a thread to wait on, so none can keep an earlier one from its own.
    committers.execute(
        () -> {
          try {
            reply.complete(load(messages, bytes, offsets, earlier));
          } catch (RuntimeException | Error e) {
            earlier.exceptionally(failure -> LoadResult.SKIPPED).join();
            reply.completeExceptionally(Failures.explained(destination.table().name(), e));
          }
        });
    return reply;
  }

  private LoadResult load(
      Iterable<Message> messages,
      long bytes,
      Progress.OffsetsAdvanced offsets,
      CompletableFuture<LoadResult> earlier) {
    services.checkRunning();
    try (MessageBatch batch = new MessageBatch(services, destination, bytes)) {
      Executor threads = encoders.forBytes(bytes);
      choice.inputRead();
      CompletableFuture.runAsync(() -> encode(batch, messages, threads), threads).join();
      choice.rowGroupEncoded();
      batch.store();
      choice.rowGroupWritten();
      earlier.join();
      return batch.commit(offsets);
    }
  }

  private void encode(MessageBatch batch, Iterable<Message> messages, Executor helpers) {
    choice.inputTaken();
    try {
      batch.encode(messages, choice::packing, helpers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
