package io.firn.storage;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Immutable objects under slash-separated keys. Failures are STORAGE_UNAVAILABLE. */
public interface ObjectStore {
  /** An object being written. It exists only once {@link #finish} has returned. */
  interface Upload extends AutoCloseable {
    /** Appends the buffer's remaining bytes. */
    void write(ByteBuffer bytes);

    /** Makes the object durable. */
    void finish();

    /** Abandons the object unless it was finished. */
    @Override
    void close();
  }

  /** The keys of encryption at rest. An object is encrypted if {@link Keyring#name} named it. */
  default Keyring keyring() {
    return Keyring.NONE;
  }

  /** Whether bytes that are soon replaced cost nothing here but the time to write them. */
  default boolean hasRoomToSpare() {
    return false;
  }

  Upload create(String key);

  /** Writes a whole object. */
  default void put(String key, byte[] content) {
    try (Upload upload = create(key)) {
      upload.write(ByteBuffer.wrap(content));
      upload.finish();
    }
  }

  InputStream read(String key);

  /**
   * At least one byte from {@code offset}, and fewer than {@code length} only at the object's end.
   */
  InputStream read(String key, long offset, long length);

  /** The keys that start with {@code prefix}, unfinished uploads of a crashed writer included. */
  List<String> list(String prefix);

  /** Also ends an unfinished upload that was listed. Does nothing if the object is not there. */
  void delete(String key);
}
