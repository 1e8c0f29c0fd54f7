package io.firn.writer;

import static java.util.Objects.requireNonNull;

import io.firn.catalog.NewPartition;
import io.firn.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one partition: in memory while they are few, and in the object store beyond that.
 */
final class PartitionOutput implements AutoCloseable {
  private final ObjectStore store;
  private final Supplier<String> newKey;
  private final long inlineLimit;
  private final ByteWriter held = new ByteWriter();
  private @Nullable String key;
  private ObjectStore.@Nullable Upload upload;

  PartitionOutput(ObjectStore store, Supplier<String> newKey, long inlineLimit) {
    this.store = store;
    this.newKey = newKey;
    this.inlineLimit = inlineLimit;
  }

  void write(ByteBuffer bytes) {
    int length = bytes.remaining();
    if (upload == null && (long) held.size() + length < inlineLimit) {
      int at = held.extend(length);
      bytes.get(held.array(), at, length);
      return;
    }
    upload().write(bytes);
  }

  private ObjectStore.Upload upload() {
    if (upload == null) {
      key = newKey.get();
      upload = store.create(key);
      upload.write(heldBytes());
    }
    return upload;
  }

  NewPartition.Content finish(boolean mayInline) {
    if (upload == null && mayInline) {
      return new NewPartition.Inline(heldBytes());
    }
    upload().finish();
    return new NewPartition.Stored(requireNonNull(key));
  }

  private ByteBuffer heldBytes() {
    return ByteBuffer.wrap(Arrays.copyOf(held.array(), held.size()));
  }

  @Override
  public void close() {
    if (upload != null) {
      upload.close();
    }
  }
}
