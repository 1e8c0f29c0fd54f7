package io.firn.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.firn.catalog.Commit;
import io.firn.catalog.Load;
import io.firn.catalog.Progress;
import io.firn.core.Format;
import io.firn.core.MessageMetadata;
import io.firn.core.OnError;
import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.Formats;
import io.firn.typeinfer.format.MessageScanner;
import io.firn.typeinfer.format.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import io.firn.typeinfer.typed.Decoded;
import io.firn.writer.Packing;
import io.firn.writer.RowGroup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Kafka records on their way into one commit with their offsets. */
final class MessageBatch implements ShapingReader.Results, AutoCloseable {
  private static final ByteBuffer TOMBSTONE = ByteBuffer.wrap("null".getBytes(UTF_8));

  private final Services services;
  private final Recipe recipe;
  private final Transaction transaction;
  private final RowOrigin origin;
  private final Tally tally;
  private final long bytes;
  private final BatchBuilder builder;
  private @Nullable RowGroup rowGroup;

  MessageBatch(Services services, Destination destination, long bytes) {
    this.services = services;
    this.bytes = bytes;
    recipe = Recipe.forStage(destination, bytes);
    origin = services.origin(services.catalog().writes().nextLoadIds(1), null);
    transaction = new Transaction(services, destination.table());
    tally = transaction.newTally(OnError.CONTINUE);
    builder = transaction.newBatch(bytes);
  }

  /** All the work that needs no turn. Idle {@code helpers} share the compression. */
  void encode(Iterable<Message> messages, Supplier<Packing> packing, Executor helpers)
      throws IOException {
    try (builder) {
      MessageScanner values = scanner(recipe.options().format().orElse(Format.JSON));
      MessageScanner tombstones = scanner(Format.JSON);
      ShapingReader shaping = recipe.shapes() ? new ShapingReader(recipe, origin, this) : null;
      RecordReader reader = shaping != null ? shaping : builder.readerFor(origin);
      SliceParser parser = new SliceParser(services.settings().limits().nesting());
      long number = 0;
      for (Message message : messages) {
        ByteBuffer value = Objects.requireNonNullElse(message.value(), TOMBSTONE);
        int start = value.arrayOffset() + value.position();
        if (shaping != null) {
          shaping.nextIs(message.metadata());
        }
        MessageScanner scanner = message.value() == null ? tombstones : values;
        Decoded decoded = message.decoded();
        int end = start + value.remaining();
        Reject reject =
            decoded == null
                ? scanner.scan(value.array(), start, end, reader, ++number)
                : decoded.scan(parser, value.array(), start, end, reader, ++number);
        if (reject != null) {
          addReject(message.metadata(), reject);
        } else if (shaping == null) {
          builder.describeLastRow(message.metadata());
        }
      }
      if (shaping != null) {
        shaping.flush();
      }
      tally.add(number, builder.rows(), bytes);
      rowGroup =
          builder.rows() == 0
              ? null
              : transaction.encode(transaction.finish(builder), true, packing.get(), helpers);
    }
  }

  private MessageScanner scanner(Format format) {
    return Formats.reader(format)
        .messages(recipe.options(), services.settings().limits(), Optional.empty())
        .within(services.settings().limits());
  }

  @Override
  public void row(ShapingReader.Accepted record, ByteBuffer json, @Nullable ByteBuffer kept) {
    builder.convertedBy(record.conversion());
    builder.add(origin, record.source().number(), json, record.source().message(), kept);
  }

  @Override
  public void deletion(ShapingReader.Accepted record, String key) {
    builder.addDeletion(origin, record.source().number(), key);
  }

  @Override
  public void failed(ShapingReader.Accepted record, String error) {
    ByteBuffer text = record.original();
    int start = text.arrayOffset() + text.position();
    addReject(
        requireNonNull(record.source().message()),
        MessageScanner.reject(text.array(), start, start + text.remaining(), start, error));
  }

  private void addReject(MessageMetadata message, Reject reject) {
    tally.addReject(MessagePlace.addedTo(reject, message), false);
  }

  /** Makes the rows durable, which need not wait for earlier batches either. */
  void store() {
    RowGroup encoded = rowGroup;
    rowGroup = null;
    if (encoded != null) {
      transaction.append(encoded);
    }
    transaction.store();
  }

  LoadResult commit(Progress.OffsetsAdvanced offsets) {
    Commit.FinishedLoad finished =
        tally.finish(
            origin,
            Load.Change.NEW,
            recipe,
            Optional.empty(),
            services.clock().instant(),
            Optional.empty());
    LoadResult result = LoadResult.of(finished.load(), tally.firstRejects());
    Optional<Commit.FinishedLoad> load =
        tally.records() == 0 ? Optional.empty() : Optional.of(finished);
    transaction.commit(
        List.of(new Conclusion(load, Optional.of(offsets), result, Optional.empty())), true);
    return result;
  }

  @Override
  public void close() {
    if (rowGroup != null) {
      rowGroup.close();
    }
    transaction.close();
  }
}
